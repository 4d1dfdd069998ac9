import type { Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { inSlices } from "../common/async.js";
import { quote } from "../explain/quote.js";
import type { View } from "../live/view.js";
import type { RankingContext } from "./context.js";
import { strengthOf } from "./model.js";
import type { Entry } from "./order.js";
import type { UserFeatures } from "./seeds.js";

/** How many items are explained before other calls get a turn. */
const SLICE = 50;
const MOST_REASONS = 3;
/** A history item that adds less than this share of what the strongest adds is not worth naming. */
const LEAST_SHARE = 0.2;

type Listed = Result<"recommend">["items"][number];

/** The liked items of the history that lead to this one, the strongest first. */
function causesOf({ seeds, links }: UserFeatures, item: number): number[] {
  const causes: { item: number; share: number }[] = [];
  seeds.forEach((seed, index) => {
    const row = links[index];
    const link = row && seed.liking === 1 ? row.items.indexOf(item) : -1;
    if (row && link >= 0) causes.push({ item: seed.item, share: seed.weight * strengthOf(row, link) });
  });
  causes.sort((a, b) => b.share - a.share);
  return causes
    .filter(({ share }, index) => index < MOST_REASONS && share >= LEAST_SHARE * causes[0].share)
    .map((cause) => cause.item);
}

async function explain(view: View, { profile, user }: RankingContext, entries: Entry[]): Promise<Listed["reason"][]> {
  const items = entries.map(({ item }) => item);
  const causes = items.map((item) => causesOf(user, item));
  const named = user.seeds.map(({ item }) => item).filter((item) => causes.some((own) => own.includes(item)));
  const ratings = entries.map(({ rating }) => rating);
  const [shown, reviews] = await Promise.all([view.catalogue.show(named), quote(view, profile, items, ratings)]);
  const nameOf = (item: number): { id: string; title?: string } => {
    const { id, title } = shown[named.indexOf(item)];
    return title === undefined ? { id } : { id, title };
  };
  return causes.map((own, index) => {
    const review = reviews[index];
    return review ? { items: own.map(nameOf), review } : { items: own.map(nameOf) };
  });
}

async function presentSlice(
  view: View,
  context: RankingContext,
  entries: Entry[],
  explained: boolean,
): Promise<Listed[]> {
  const showing = view.catalogue.show(entries.map(({ item }) => item));
  const [shown, reasons] = explained ? await Promise.all([showing, explain(view, context, entries)]) : [await showing];
  return entries.map(({ score, rating }, index) => {
    const listed: Listed = scored(shown[index], score);
    if (view.rater) listed.rating = rating;
    if (reasons) listed.reason = reasons[index];
    return listed;
  });
}

/** Ranked items as an answer shows them. */
export function present(view: View, context: RankingContext, entries: Entry[], explained: boolean): Promise<Listed[]> {
  return inSlices(entries.length, SLICE, (start, end) =>
    presentSlice(view, context, entries.slice(start, end), explained),
  );
}

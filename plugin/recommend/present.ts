// Turns ranked items into an answer, each with the reason why it is there.

import type { Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { awaitedLater, inSlices } from "../common/async.js";
import { quoteItems } from "../explain/quotes.js";
import type { View } from "../live/view.js";
import { causesOf, type ListedItem, type Reason } from "./causes.js";
import type { RankingContext } from "./context.js";

/** How many items are shown before other calls get a turn. */
const SLICE = 50;

type Listed = Result<"recommend">["items"][number];

/** An item as it is listed. Its rating is NaN where there is no rating model. */
export interface Entry extends ListedItem {
  score: number;
  rating: number;
}

/** The entry of an item that the call pins. */
export function pinnedEntry({ rate }: RankingContext, item: number): Omit<Entry, "score"> {
  return { item, rating: rate(item), kind: "pinned" };
}

interface ListCall {
  explain: boolean;
  user?: string;
  language?: string;
}

async function reasonsOf(view: View, call: ListCall, context: RankingContext, entries: Entry[]): Promise<Reason[]> {
  const causes = await causesOf(context, entries);
  const named: number[] = [];
  for (const { items } of causes) for (const item of items) if (!named.includes(item)) named.push(item);
  const [shown, quotes] = await Promise.all([
    view.catalogue.show(named),
    quoteItems(
      view,
      { user: call.user, language: call.language, profile: context.profile },
      entries.map(({ item }) => item),
    ),
  ]);
  const nameOf = (item: number): Reason["items"][number] => {
    const { id, title } = shown[named.indexOf(item)];
    return title === undefined ? { id } : { id, title };
  };
  return causes.map(({ kind, items: leading }, index) => {
    const items = leading.map(nameOf);
    const quoted = quotes[index];
    return quoted ? { kind, items, review: quoted.review, quote: quoted.quote } : { kind, items };
  });
}

export async function present(
  view: View,
  call: ListCall,
  context: RankingContext,
  entries: Entry[],
): Promise<Listed[]> {
  const items = entries.map(({ item }) => item);
  const reasons = call.explain ? awaitedLater(reasonsOf(view, call, context, entries)) : undefined;
  const shown = await (items.length <= SLICE
    ? view.catalogue.show(items)
    : inSlices(items.length, SLICE, (start, end) => view.catalogue.show(items.slice(start, end))));
  const explained = reasons && (await reasons);
  return entries.map(({ score, rating }, index) => {
    const listed: Listed = scored(shown[index], score);
    if (view.rater) listed.rating = rating;
    if (explained) listed.reason = explained[index];
    return listed;
  });
}

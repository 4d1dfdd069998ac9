// Turns ranked items into an answer, each with the reason why it is there.

import type { Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { inSlices, mapYielding } from "../common/async.js";
import { quoteItems } from "../explain/quotes.js";
import type { View } from "../live/view.js";
import type { RankingContext } from "./context.js";
import { Channel } from "./kernel-constants.js";
import { type ItemLinks, strengthOf } from "./model.js";

/** How many items are shown before other calls get a turn. */
const SLICE = 50;
const MOST_REASONS = 3;
/** A history item that adds less than this share of what the strongest adds is not worth naming. */
const LEAST_SHARE = 0.2;

type Listed = Result<"recommend">["items"][number];
type Reason = NonNullable<Listed["reason"]>;

/** An item as it is listed. Its rating is NaN where there is no rating model. */
export interface Entry {
  item: number;
  score: number;
  rating: number;
  /** Where the list itself is the reason. */
  kind?: Reason["kind"];
}

/** The entry of an item that the call pins. */
export function pinnedEntry({ rate }: RankingContext, item: number): Omit<Entry, "score"> {
  return { item, rating: rate(item), kind: "pinned" };
}

function kindOfLink(links: ItemLinks, link: number): Reason["kind"] {
  const sum = (...channels: Channel[]): number =>
    channels.reduce((all, channel) => all + strengthOf(links, link, channel), 0);
  if (sum(Channel.sameOrder) > 0) return "together";
  const byText = sum(Channel.text, Channel.title, Channel.textHop, Channel.hopText);
  return sum(Channel.ever) > 0 || sum(Channel.secondHop) > byText ? "related" : "similar";
}

/** Why an item is there, and the liked items that lead to it in that way, the strongest first. */
function causeOf({ user, ranker }: RankingContext, { item, kind }: Entry): { kind: Reason["kind"]; items: number[] } {
  if (kind) return { kind, items: [] };
  if (user.entries.some((entry) => entry.item === item)) return { kind: "again", items: [] };
  const byItem = new Map<number, { item: number; share: number; kind: Reason["kind"]; isLiked: boolean }>();
  for (const [index, seed] of user.seeds.entries()) {
    const [links, named] = [user.links[index], seed.standsFor ?? seed.item];
    const link = links?.items.indexOf(item) ?? -1;
    if (!links || link < 0) continue;
    const share = (byItem.get(named)?.share ?? 0) + seed.weight * strengthOf(links, link);
    const kind = named === seed.item ? kindOfLink(links, link) : "similar";
    byItem.set(named, { item: named, share, kind, isLiked: seed.liking === 1 });
  }
  const causes = [...byItem.values()].sort((a, b) => Number(b.isLiked) - Number(a.isLiked) || b.share - a.share);
  const [strongest] = causes;
  if (!strongest) return { kind: ranker.model.features.demand[item] > 0 ? "popular" : "catalogue", items: [] };
  const named = causes.filter(
    ({ kind, share, isLiked }) => isLiked && kind === strongest.kind && share >= LEAST_SHARE * strongest.share,
  );
  return { kind: strongest.kind, items: named.slice(0, MOST_REASONS).map((cause) => cause.item) };
}

interface ListCall {
  explain: boolean;
  user?: string;
  language?: string;
}

async function reasonsOf(view: View, call: ListCall, context: RankingContext, entries: Entry[]): Promise<Reason[]> {
  const causes = await mapYielding(entries, (entry) => causeOf(context, entry));
  const named = [...new Set(causes.flatMap(({ items }) => items))];
  const reader = { user: call.user, language: call.language, profile: context.profile };
  const [shown, quotes] = await Promise.all([
    view.catalogue.show(named),
    quoteItems(
      view,
      reader,
      entries.map(({ item }) => item),
    ),
  ]);
  const nameOf = (item: number): Reason["items"][number] => {
    const { id, title } = shown[named.indexOf(item)];
    return title === undefined ? { id } : { id, title };
  };
  return causes.map(({ kind, items }, index) => ({ kind, items: items.map(nameOf), ...quotes[index] }));
}

export async function present(
  view: View,
  call: ListCall,
  context: RankingContext,
  entries: Entry[],
): Promise<Listed[]> {
  const items = entries.map(({ item }) => item);
  const [shown, reasons] = await Promise.all([
    inSlices(items.length, SLICE, (start, end) => view.catalogue.show(items.slice(start, end))),
    call.explain && reasonsOf(view, call, context, entries),
  ]);
  return entries.map(({ score, rating }, index) => {
    const listed: Listed = scored(shown[index], score);
    if (view.rater) listed.rating = rating;
    if (reasons) listed.reason = reasons[index];
    return listed;
  });
}

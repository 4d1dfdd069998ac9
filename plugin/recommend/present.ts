// Turns ranked items into an answer, each with the reason why it is there.

import type { Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { awaitedLater, inSlices, mapYielding } from "../common/async.js";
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
  const strength = (channel: Channel): number => strengthOf(links, link, channel);
  if (strength(Channel.sameOrder) > 0) return "together";
  if (strength(Channel.ever) > 0) return "related";
  const byText =
    strength(Channel.text) + strength(Channel.title) + strength(Channel.textHop) + strength(Channel.hopText);
  return strength(Channel.secondHop) > byText ? "related" : "similar";
}

/** How one item of the history leads to a listed one. */
interface Lead {
  item: number;
  share: number;
  kind: Reason["kind"];
  isLiked: boolean;
}

/** By item: its place in the list at hand, from 1. All zeros between calls. */
let places = new Int32Array();

/** The leads to each entry. Each seed's links are read once, whatever the length of the list. */
function leadsTo({ user, ranker }: RankingContext, entries: readonly Entry[]): Lead[][] {
  if (places.length < ranker.itemCount) places = new Int32Array(ranker.itemCount);
  const placeOf = places;
  const leads = entries.map((): Lead[] => []);
  for (let index = 0; index < entries.length; index++) placeOf[entries[index].item] = index + 1;
  for (let index = 0; index < user.seeds.length; index++) {
    const links = user.links[index];
    if (!links) continue;
    const { item, standsFor = item, weight, liking } = user.seeds[index];
    for (let link = 0, { items } = links; link < items.length; link++) {
      const place = placeOf[items[link]];
      if (place === 0) continue;
      const share = weight * strengthOf(links, link);
      const earlier = leads[place - 1].find((lead) => lead.item === standsFor);
      if (earlier) {
        earlier.share += share;
      } else {
        const kind = standsFor === item ? kindOfLink(links, link) : "similar";
        leads[place - 1].push({ item: standsFor, share, kind, isLiked: liking === 1 });
      }
    }
  }
  for (const { item } of entries) placeOf[item] = 0;
  return leads;
}

/** Why an item is there, and the liked items that lead to it in that way, the strongest first. */
function causeOf(
  { user, ranker }: RankingContext,
  { item, kind }: Entry,
  leads: Lead[],
): { kind: Reason["kind"]; items: number[] } {
  if (kind) return { kind, items: [] };
  if (user.entries.some((entry) => entry.item === item)) return { kind: "again", items: [] };
  if (leads.length === 0) return { kind: ranker.model.features.demand[item] > 0 ? "popular" : "catalogue", items: [] };
  if (leads.length > 1) leads.sort((a, b) => Number(b.isLiked) - Number(a.isLiked) || b.share - a.share);
  const strongest = leads[0];
  const items: number[] = [];
  for (const lead of leads) {
    const isNamed = lead.isLiked && lead.kind === strongest.kind && lead.share >= LEAST_SHARE * strongest.share;
    if (isNamed && items.length < MOST_REASONS) items.push(lead.item);
  }
  return { kind: strongest.kind, items };
}

interface ListCall {
  explain: boolean;
  user?: string;
  language?: string;
}

async function reasonsOf(view: View, call: ListCall, context: RankingContext, entries: Entry[]): Promise<Reason[]> {
  const leads = leadsTo(context, entries);
  const causes = await mapYielding(entries, (entry, index) => causeOf(context, entry, leads[index]));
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

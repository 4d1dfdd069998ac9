// Tells why each item of a list is there, and which items of the history lead to it.

import type { Result } from "../api/operations.js";
import { mapYielding } from "../common/async.js";
import type { RankingContext } from "./context.js";
import { Channel } from "./kernel-constants.js";
import { type ItemLinks, strengthOf } from "./model.js";

const MOST_REASONS = 3;
/** A history item that adds less than this share of what the strongest adds is not worth naming. */
const LEAST_SHARE = 0.2;

export type Reason = NonNullable<Result<"recommend">["items"][number]["reason"]>;

export interface ListedItem {
  item: number;
  /** Where the list itself is the reason. */
  kind?: Reason["kind"];
}

interface Cause {
  kind: Reason["kind"];
  /** The liked items that lead to it in that way, the strongest first. */
  items: number[];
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
function leadsTo({ user, ranker }: RankingContext, entries: readonly ListedItem[]): Lead[][] {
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
  // A reranked list may hold an item twice.
  const found = entries.map(({ item }, index) => leads[(placeOf[item] ?? index + 1) - 1]);
  for (const { item } of entries) placeOf[item] = 0;
  return found;
}

function causeOf({ user, ranker }: RankingContext, { item, kind }: ListedItem, leads: Lead[]): Cause {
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

export function causesOf(context: RankingContext, entries: readonly ListedItem[]): Promise<Cause[]> {
  const leads = leadsTo(context, entries);
  return mapYielding(entries, (entry, index) => causeOf(context, entry, leads[index]));
}

// Similar items: those whose text is nearest, moved up by how often customers take them with this item. Either source
// is enough alone. Within a domain, only that domain's text counts.

import type { Call, Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { type Hit, OVERALL, spaceOf } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { depthOf, pageOf } from "../merchandising/page.js";
import { ItemSet } from "../numeric/item-set.js";
import { knownItem, loadRanker } from "./context.js";
import { Channel } from "./kernel-constants.js";
import { type ItemLinks, LINKS, strengthOf } from "./model.js";
import { nearestByText } from "./text-neighbours.js";

/** The strength of behaviour, per root of the other item's rows, that counts as half of the most it can. */
const HALF_STRENGTH = 8;
/** With `maxPer`, the search by text widens by this factor until the list is full, up to this many items. */
const WIDENING = { factor: 8, most: 4_000 };

/** How strongly customers link two items. One in the same order completes the other more often than it replaces it. */
function behaviourOf(links: ItemLinks, link: number): number {
  const together = strengthOf(links, link, Channel.ever) + strengthOf(links, link, Channel.sameVisit);
  const isOrdered = strengthOf(links, link, Channel.sameOrder) > 0;
  return together / (isOrdered ? 2 : 1) + Math.sqrt(strengthOf(links, link, Channel.secondHop));
}

/** The allowed items that customers take with this one. Each closes a share of the gap from its cosine to 1. */
async function byBehaviour(view: View, item: number, allowed: ItemSet): Promise<Hit[]> {
  const [links] = await view.generation.read(LINKS, [item]);
  if (!links) return [];
  const { count } = (await view.generation.once(loadRanker)).model.features;
  const shares = new Map<number, number>();
  for (let link = 0; link < links.items.length; link++) {
    const other = links.items[link];
    const strength = behaviourOf(links, link);
    if (strength === 0 || !allowed.has(other)) continue;
    shares.set(other, strength / (strength + HALF_STRENGTH * Math.sqrt(count[other] + 3)));
  }
  if (shares.size === 0) return [];
  const among = new ItemSet(allowed.itemCount).add([...shares.keys()]);
  const cosines = new Map<number, number>();
  for (const hit of (await nearestByText(view, item, { count: shares.size, allowed: among })) ?? [])
    cosines.set(hit.item, Math.max(0, Math.min(1, hit.score)));
  return Array.from(shares, ([other, share]) => {
    const cosine = cosines.get(other) ?? 0;
    return { item: other, score: cosine + (1 - cosine) * share };
  });
}

export async function similar(view: View, call: Call<"similar">): Promise<Result<"similar">> {
  const { catalogue, generation } = view;
  const space = spaceOf(generation.manifest, call.domain);
  const item = knownItem(catalogue, call.item);
  const allowed = await catalogue.passing(call);
  const linking: Promise<Hit[]> | Hit[] = space === OVERALL ? byBehaviour(view, item, allowed) : [];
  for (let count = depthOf(call); ; count = Math.min(WIDENING.most, count * WIDENING.factor)) {
    const [linked, near] = await Promise.all([linking, nearestByText(view, item, { count, allowed }, space)]);
    const hits = linked.concat(near?.filter((hit) => !linked.some((other) => other.item === hit.item)) ?? []);
    hits.sort((a, b) => b.score - a.score || a.item - b.item);
    const page = await pageOf(catalogue, hits, call, (other) => (other === item ? undefined : { item: other }));
    // An item that the search has not reached yet could still beat one that scores below all that it has.
    const isSettled = page.length === call.limit && page[page.length - 1].score >= (near?.at(-1)?.score ?? 0);
    if (!isSettled && call.maxPer && near?.length === count && count < WIDENING.most) continue;
    if (page.length > 0) {
      const shown = await catalogue.show(page.map((hit) => hit.item));
      return { items: page.map(({ score }, index) => scored(shown[index], score)) };
    }
    if (near) return { items: [], note: "No other item with text passes the rules." };
    const lacks =
      space === OVERALL
        ? "no text, and no customers in common with an item that passes the rules"
        : "no text in this domain by which to compare it";
    return { items: [], note: `The item has ${lacks}.` };
  }
}

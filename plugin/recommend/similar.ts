// Similar items: those whose text is nearest, moved up by how often customers take them with this item. Either source
// is enough alone. Within a domain, only that domain's text counts.

import type { Call, Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { type Hit, OVERALL, spaceOf } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { depthOf, pageOf } from "../merchandising/page.js";
import { knownItem, loadRanker } from "./context.js";
import { Channel } from "./kernel-constants.js";
import { LINKS, strengthOf } from "./model.js";
import { nearestByText, storedVectors } from "./text-neighbours.js";

/** The strength of behaviour, per root of the other item's rows, that counts as half of the most it can. */
const HALF_STRENGTH = 8;
/** With `maxPer`, the search by text widens by this factor until the list is full, up to this many items. */
const WIDENING = { factor: 8, most: 4_000 };

/** The allowed items that customers take with this one. Each closes a share of the gap from its cosine to 1. */
async function byBehaviour(view: View, item: number, allowed: Uint8Array): Promise<Hit[]> {
  const [[links], { model }] = await Promise.all([
    view.generation.read(LINKS, [item]),
    view.generation.once(loadRanker),
  ]);
  if (!links) return [];
  const linked = Array.from(links.items, (other, link) => {
    const [ever, visit, hop] = [Channel.ever, Channel.sameVisit, Channel.secondHop].map((channel) =>
      strengthOf(links, link, channel),
    );
    // What goes into the same order completes this item more often than it replaces it.
    const strength = (ever + visit) / (strengthOf(links, link, Channel.sameOrder) > 0 ? 2 : 1) + Math.sqrt(hop);
    return { other, strength: strength / Math.sqrt(model.features.count[other] + 3) };
  }).filter(({ other, strength }) => allowed[other] && strength > 0);
  const [own, ...vectors] = await storedVectors(view, [item, ...linked.map(({ other }) => other)], OVERALL);
  return linked.map(({ other, strength }, index) => {
    const vector = vectors[index];
    const dot = own && vector ? own.reduce((sum, value, at) => sum + value * vector[at], 0) : 0;
    const cosine = Math.max(0, Math.min(1, dot));
    return { item: other, score: cosine + ((1 - cosine) * strength) / (strength + HALF_STRENGTH) };
  });
}

export async function similar(view: View, call: Call<"similar">): Promise<Result<"similar">> {
  const { catalogue, generation } = view;
  const space = spaceOf(generation.manifest, call.domain);
  const item = knownItem(catalogue, call.item);
  const allowed = await catalogue.allowed(call);
  const linked = space === OVERALL ? await byBehaviour(view, item, allowed) : [];
  for (let count = depthOf(call); ; count = Math.min(WIDENING.most, count * WIDENING.factor)) {
    const near = await nearestByText(view, item, { count, allowed }, space);
    const hits = [...new Map([...(near ?? []), ...linked].map((hit) => [hit.item, hit])).values()];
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

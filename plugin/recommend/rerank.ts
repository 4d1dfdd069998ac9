// Reorders the hits of a shop's own search. By default the caller's scores rule, and taste only settles near ties. With
// a `weight`, the two are blended freely.

import type { Call, Result } from "../api/operations.js";
import { inSlices, mapYielding } from "../common/async.js";
import type { View } from "../live/view.js";
import { standardised } from "../numeric/vectors.js";
import { basisOf, loadContext, type RankingContext } from "./context.js";
import { type Entry, present } from "./present.js";

/** Two hits always standardise to ±1, so at equal weights they tie. The user's taste then decides, not rounding. */
const TIE_BREAK = 1 + 1e-9;
/** By default, the hit that suits the user best gains this share of its score. */
const MOST_LIFT = 0.1;
/** Without scores, the hit of rank r, from 0, scores 1 / (r + this). The first then keeps its place. */
const RANK_OFFSET = 9;
/** How many hits are scored before other calls get a turn. */
const SCORED_AT_ONCE = 512;

/** Standardised over the hits. One that the model does not know is average, and a disliked one below all others. */
async function personalScores({ ranker, user }: RankingContext, modelled: number[], hits: Entry[]): Promise<number[]> {
  const scores = standardised(
    await inSlices(modelled.length, SCORED_AT_ONCE, (start, end) => ranker.score(user, modelled.slice(start, end))),
  );
  const byItem = new Map(modelled.map((item, index) => [item, scores[index]]));
  const drop = 1 + Math.max(0, ...scores) - Math.min(0, ...scores);
  return hits.map(
    ({ item, rating }) => (byItem.get(item) ?? 0) - (item >= 0 && rating < ranker.model.middle ? drop : 0),
  );
}

/** Unless every hit has a score, their order stands in for the scores. */
function callerScores(hits: Call<"rerank">["items"], ofRank: (rank: number) => number): number[] {
  const isScored = hits.every(({ score }) => typeof score === "number");
  return hits.map(({ score }, rank) => (isScored ? (score as number) : ofRank(rank)));
}

function blended(hits: Call<"rerank">["items"], personal: number[], weight: number): number[] {
  const own = standardised(callerScores(hits, (rank) => -rank));
  return personal.map((score, index) => weight * own[index] + (1 - weight) * TIE_BREAK * score);
}

/** The caller's scores, each raised by up to `MOST_LIFT` of itself. */
function lifted(hits: Call<"rerank">["items"], personal: number[]): number[] {
  const [least, most] = [Math.min(...personal), Math.max(...personal)];
  return callerScores(hits, (rank) => 1 / (rank + RANK_OFFSET)).map((score, index) => {
    const lift = (MOST_LIFT * (personal[index] - least)) / (most - least || 1);
    return Math.min(Number.MAX_VALUE, score + lift * Math.abs(score));
  });
}

/** Keeps every hit, listed or not, but those of deleted items. */
export async function rerank(view: View, call: Call<"rerank">): Promise<Result<"rerank">> {
  const { weight, explain } = call;
  const hits = call.items.filter(({ id }) => !view.catalogue.wasDeleted(id));
  const context = await loadContext(view, await view.profileOf(call));
  const entries = await mapYielding(hits, ({ id }) => {
    const item = view.catalogue.numberOf(id);
    return { id, item, score: 0, rating: context.rate(item) };
  });
  const modelled = [...new Set(entries.map(({ item }) => item))].filter(
    (item) => item >= 0 && item < context.ranker.itemCount,
  );
  const basis = basisOf(view, call, context, modelled);
  const keepsOrder = weight === undefined && basis === "popular";
  const personal = keepsOrder ? hits.map(() => 0) : await personalScores(context, modelled, entries);
  const scores = weight === undefined ? lifted(hits, personal) : blended(hits, personal, weight);
  const order = [...entries.keys()];
  // A query that only filters scores every hit 0, which no lift changes.
  if (!keepsOrder)
    order.sort((a, b) => scores[b] - scores[a] || (weight === undefined ? personal[b] - personal[a] : 0));
  const ranked = order.map((index) => ({ ...entries[index], score: scores[index] }));

  const listed = await present(
    view,
    call,
    context,
    ranked.filter(({ item }) => item >= 0),
  );
  let next = 0;
  const items = ranked.map(({ id, item, score }) =>
    item >= 0 ? listed[next++] : { id, score, ...(explain && { reason: { kind: "catalogue" as const, items: [] } }) },
  );
  return { basis, items };
}

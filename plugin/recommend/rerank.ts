import type { Call, Result } from "../api/operations.js";
import { inSlices, mapYielding } from "../common/async.js";
import type { View } from "../live/view.js";
import { standardised } from "../numeric/vectors.js";
import { basisOf, loadContext, type RankingContext } from "./context.js";
import { type Entry, present } from "./present.js";

/** Two hits always standardise to ±1, so at equal weights they tie. The user's taste then decides, not rounding. */
const TIE_BREAK = 1 + 1e-9;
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

/** Standardised over the hits. Unless every hit has a score, their order stands in for the scores. */
function callerScores(hits: Call<"rerank">["items"]): Float64Array {
  const isScored = hits.every(({ score }) => score !== undefined);
  return standardised(hits.map(({ score }, index) => (isScored ? (score as number) : -index)));
}

/** Keeps every hit, listed or not, but those of deleted items. */
export async function rerank(view: View, call: Call<"rerank">): Promise<Result<"rerank">> {
  const { weight = 0.5, explain } = call;
  const hits = call.items.filter(({ id }) => !view.catalogue.wasDeleted(id));
  const context = await loadContext(view, await view.profileOf(call));
  const entries = await mapYielding(hits, ({ id }) => {
    const item = view.catalogue.numberOf(id);
    return { id, item, score: 0, rating: context.rate(item) };
  });
  const modelled = [...new Set(entries.map(({ item }) => item))].filter(
    (item) => item >= 0 && item < context.ranker.itemCount,
  );
  const [own, personal] = [callerScores(hits), await personalScores(context, modelled, entries)];
  for (const [index, entry] of entries.entries())
    entry.score = weight * own[index] + (1 - weight) * TIE_BREAK * personal[index];
  entries.sort((a, b) => b.score - a.score);

  const listed = await present(
    view,
    call,
    context,
    entries.filter(({ item }) => item >= 0),
  );
  let next = 0;
  const items = entries.map(({ id, item, score }) =>
    item >= 0 ? listed[next++] : { id, score, ...(explain && { reason: { kind: "catalogue" as const, items: [] } }) },
  );
  return { basis: basisOf(view, call, context.user, modelled), items };
}

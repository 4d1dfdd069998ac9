import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { giveWay } from "../slices.js";
import type { View } from "../view.js";
import { basisOf, type Consultation, consult } from "./consult.js";
import { present } from "./present.js";
import { standardised } from "./standardise.js";

/** Two hits always standardise to ±1, so at equal weights they tie. The asker's taste then decides, not rounding. */
const TIE_BREAK = 1 + 1e-9;
/** A request with more gives way to others between its steps. */
const MANY_HITS = 200;

/** Standardised over the hits. One that the model does not know is average, and a disliked one below all others. */
function personalScores({ ranker, evidence, dislikes }: Consultation, modelled: Int32Array, hits: number[]): number[] {
  const scores = standardised(ranker.score(evidence, modelled));
  const byItem = new Map(Array.from(modelled, (item, place) => [item, scores[place]]));
  const drop = 1 + Math.max(0, ...scores) - Math.min(0, ...scores);
  return hits.map((item) => (byItem.get(item) ?? 0) - (item >= 0 && dislikes(item) ? drop : 0));
}

/** Standardised over the hits. Unless every hit has a score, their order stands in for the scores. */
function callerScores(hits: Request<"rerank">["items"]): Float64Array {
  const scores = hits.flatMap(({ score }) => score ?? []);
  return standardised(scores.length === hits.length ? scores : hits.map((_, place) => -place));
}

/** Keeps every hit, listed or not, but those of deleted items. */
export async function rerank(view: View, request: Request<"rerank">): Promise<Result<"rerank">> {
  const { weight, explain } = request;
  const isLarge = request.items.length > MANY_HITS;
  if (isLarge) await giveWay();
  const hits = request.items.filter(({ id }) => !view.catalogue.wasDeleted(id));
  const consultation = await consult(view, (await view.profileOf(request)).profile);
  const numbers = hits.map(({ id }) => view.catalogue.numberOf(id));
  const modelled = Int32Array.from(
    new Set(numbers.filter((item) => item >= 0 && item < consultation.ranker.itemCount)),
  );
  if (isLarge) await giveWay();
  const [own, personal] = [callerScores(hits), personalScores(consultation, modelled, numbers)];
  const scores = personal.map((score, place) => weight * own[place] + (1 - weight) * TIE_BREAK * score);
  const order = [...hits.keys()].sort((a, b) => scores[b] - scores[a]);

  const known = order.filter((place) => numbers[place] >= 0);
  const ranked = { items: known.map((place) => numbers[place]), scores: known.map((place) => scores[place]) };
  const listed = await present(view, consultation, ranked, explain);
  let next = 0;
  const items = order.map((place) =>
    numbers[place] >= 0
      ? listed[next++]
      : { id: hits[place].id, score: scores[place], ...(explain && { reason: { items: [] } }) },
  );
  return { basis: basisOf(view, request, consultation.evidence, modelled), items };
}

import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { inSlices, mapPaced } from "../slices.js";
import type { View } from "../view.js";
import { basisOf, type Consultation, consult } from "./consult.js";
import type { Entry } from "./order.js";
import { present } from "./present.js";
import { standardised } from "./standardise.js";

/** Two hits always standardise to ±1, so at equal weights they tie. The asker's taste then decides, not rounding. */
const TIE_BREAK = 1 + 1e-9;
/** How many hits are scored before other requests get a turn. */
const SCORED_AT_ONCE = 512;

/** Standardised over the hits. One that the model does not know is average, and a disliked one below all others. */
async function personalScores(
  { ranker, evidence, middle }: Consultation,
  modelled: number[],
  hits: Entry[],
): Promise<number[]> {
  const scores = standardised(
    await inSlices(modelled.length, SCORED_AT_ONCE, (start, end) => ranker.score(evidence, modelled.slice(start, end))),
  );
  const byItem = new Map(modelled.map((item, place) => [item, scores[place]]));
  const drop = 1 + Math.max(0, ...scores) - Math.min(0, ...scores);
  return hits.map(({ item, rating }) => (byItem.get(item) ?? 0) - (item >= 0 && rating < middle ? drop : 0));
}

/** Standardised over the hits. Unless every hit has a score, their order stands in for the scores. */
function callerScores(hits: Request<"rerank">["items"]): Float64Array {
  const isScored = hits.every(({ score }) => score !== undefined);
  return standardised(hits.map(({ score }, place) => (isScored ? (score as number) : -place)));
}

/** Keeps every hit, listed or not, but those of deleted items. */
export async function rerank(view: View, request: Request<"rerank">): Promise<Result<"rerank">> {
  const { weight, explain } = request;
  const hits = request.items.filter(({ id }) => !view.catalogue.wasDeleted(id));
  const consultation = await consult(view, await view.profileOf(request));
  const entries = await mapPaced(hits, ({ id }) => {
    const item = view.catalogue.numberOf(id);
    return { id, item, score: 0, rating: consultation.rate(item) };
  });
  const modelled = [...new Set(entries.map(({ item }) => item))].filter(
    (item) => item >= 0 && item < consultation.ranker.itemCount,
  );
  const [own, personal] = [callerScores(hits), await personalScores(consultation, modelled, entries)];
  for (const [place, entry] of entries.entries())
    entry.score = weight * own[place] + (1 - weight) * TIE_BREAK * personal[place];
  entries.sort((a, b) => b.score - a.score);

  const listed = await present(
    view,
    consultation,
    entries.filter(({ item }) => item >= 0),
    explain,
  );
  let next = 0;
  const items = entries.map(({ id, item, score }) =>
    item >= 0 ? listed[next++] : { id, score, ...(explain && { reason: { items: [] } }) },
  );
  return { basis: basisOf(view, request, consultation.evidence, modelled), items };
}

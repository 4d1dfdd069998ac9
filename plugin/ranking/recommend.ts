import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { topPlaces } from "../top.js";
import type { View } from "../view.js";
import { basisOf, type Consultation, consult } from "./consult.js";
import { present } from "./present.js";
import { quota } from "./quota.js";
import { POOL } from "./ranker.js";

type Scored = [item: number, score: number];

/**
 * Every item that passes, in one order that no page size changes: the pool by the network's chances, which sum to 1,
 * then the other items by their rough score, then those that came through live writes.
 */
function* byChance(
  { ranker, evidence }: Consultation,
  pool: Int32Array,
  passes: (item: number) => boolean,
  catalogueSize: number,
): Generator<Scored> {
  const scores = ranker.score(evidence, pool);
  const order = topPlaces(scores, pool.length);
  const best = scores[order[0]];
  let total = 0;
  for (const score of scores) total += Math.exp(score - best);
  let chance = 1;
  for (const place of order) {
    chance = Math.exp(scores[place] - best) / total;
    yield [pool[place], chance];
  }
  let rank = pool.length;
  const fading = (): number => (chance * (pool.length + 1)) / (++rank + 1);
  const pooled = new Set(pool);
  const isLeft = (item: number): boolean => passes(item) && !pooled.has(item);
  for (const item of ranker.candidates(evidence, isLeft, ranker.itemCount)) yield [item, fading()];
  for (let item = ranker.itemCount; item < catalogueSize; item++) if (passes(item)) yield [item, fading()];
}

/** Moves the items that are predicted to be disliked to the end, and their scores below zero. */
function* dislikedLast(ranked: Iterable<Scored>, dislikes: (item: number) => boolean): Generator<Scored> {
  const disliked: Scored[] = [];
  for (const [item, score] of ranked) {
    if (dislikes(item)) disliked.push([item, score - 1]);
    else yield [item, score];
  }
  yield* disliked;
}

export async function recommend(view: View, request: Request<"recommend">): Promise<Result<"recommend">> {
  const { catalogue } = view;
  const [consultation, allowed, admits] = await Promise.all([
    view.profileOf(request).then(({ profile }) => consult(view, profile)),
    catalogue.allowed(request),
    request.maxPer && quota(catalogue, request.maxPer),
  ]);
  const { profile, ranker, evidence, dislikes } = consultation;
  const seen = new Set(request.includeSeen ? [] : Array.from(profile.items));
  const passes = (item: number): boolean => allowed[item] === 1 && !seen.has(item);
  const pool = ranker.candidates(evidence, passes, POOL);

  const page = { items: [] as number[], scores: [] as number[] };
  let skipped = 0;
  for (const [item, score] of dislikedLast(byChance(consultation, pool, passes, allowed.length), dislikes)) {
    if ((admits && !admits(item)) || skipped++ < request.offset) continue;
    page.scores.push(score);
    if (page.items.push(item) === request.limit) break;
  }
  const basis = basisOf(view, request, evidence, pool);
  return { basis, items: await present(view, consultation, page, request.explain) };
}

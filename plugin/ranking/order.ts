import { topPlaces } from "../top.js";
import type { Rules } from "./candidates.js";
import type { Consultation } from "./consult.js";
import { softmax } from "./network.js";

type Scored = [item: number, score: number];

/** Most lists end within this many items, so the rest of the pool is sorted only when it is reached. */
const FIRST_SORTED = 16;

/** The items outside the pool: other linked ones, then bestsellers, then those that came through live writes. */
function* remainder({ ranker, evidence }: Consultation, pool: Int32Array, rules: Rules): Generator<number> {
  const done = new Set([...pool, ...Array.from(rules.excluded)]);
  for (const item of ranker.candidates.all(evidence, rules)) {
    if (done.has(item)) continue;
    done.add(item);
    yield item;
  }
  const isLeft = (item: number): boolean => rules.allowed[item] === 1 && !done.has(item);
  for (const item of ranker.model.bestsellers) if (isLeft(item)) yield item;
  for (let item = ranker.itemCount; item < rules.allowed.length; item++) if (isLeft(item)) yield item;
}

/** The pool by the network's chances, which sum to 1, and then the remainder with chances that fade. */
function* byChance(consultation: Consultation, pool: Int32Array, rules: Rules): Generator<Scored> {
  const chances = softmax(consultation.ranker.score(consultation.evidence, pool));
  let rank = 0;
  let lowest = 1;
  for (const count of [FIRST_SORTED, pool.length]) {
    for (const order = topPlaces(chances, count); rank < order.length; rank++) {
      lowest = chances[order[rank]];
      yield [pool[order[rank]], lowest];
    }
  }
  for (const item of remainder(consultation, pool, rules)) yield [item, (lowest * (pool.length + 1)) / (++rank + 1)];
}

/**
 * Every item that the rules pass, in one order that no page size changes, worked out only as far as it is read.
 * Items that are predicted to be disliked come last, with scores below zero.
 */
export function* inOrder(consultation: Consultation, pool: Int32Array, rules: Rules): Generator<Scored> {
  const disliked: Scored[] = [];
  for (const scored of byChance(consultation, pool, rules)) {
    if (consultation.dislikes(scored[0])) disliked.push(scored);
    else yield scored;
  }
  for (const [item, chance] of disliked) yield [item, chance - 1];
}

// From the network's scores to chances, and their order.

import { float, setInt } from "../wasm/arrays.as";
import { exp2, sumLanes } from "../wasm/lanes.as";
import { scores } from "./network.as";

/** The places of the scores, the highest first. */
export let order: usize = 0;

/** Turns the first scores into chances that sum to 1, and sets those up to the next multiple of four to almost 0. */
export function softmax(count: i32): void {
  const start = scores;
  const end = start + 4 * count;
  v128.store(end, f32x4.splat(-Infinity));
  let best = v128.load(start);
  for (let at = start; at < end; at += 16) best = f32x4.pmax(best, v128.load(at));
  best = f32x4.pmax(best, v128.shuffle<f32>(best, best, 2, 3, 0, 1));
  best = f32x4.pmax(best, v128.shuffle<f32>(best, best, 1, 0, 3, 2));
  let total = f32x4.splat(0);
  for (let at = start; at < end; at += 16) {
    const odds = inline.always(exp2(f32x4.mul(f32x4.sub(v128.load(at), best), f32x4.splat(Mathf.LOG2E))));
    v128.store(at, odds);
    total = f32x4.add(total, odds);
  }
  total = f32x4.splat(sumLanes(total));
  for (let at = start; at < end; at += 16) v128.store(at, f32x4.div(v128.load(at), total));
}

/** After `softmax`: each chance's rank is how many beat it, which takes no branch. Of equal ones the earlier wins. */
export function sort(count: i32): void {
  const chances = scores;
  for (let first = 0; first < count; first += 4) {
    // Positive floats sort as their bits do.
    const own = v128.load(chances + 4 * first);
    const lowered = i32x4.sub(own, i32x4.splat(1));
    const indexes = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
    const end = min(count, first + 4);
    let ranks = i32x4.splat(0);
    let other = 0;
    for (; other < first; other++) ranks = beaten(ranks, other, lowered);
    for (; other < end; other++) ranks = beaten(ranks, other, i32x4.add(own, i32x4.gt_s(indexes, i32x4.splat(other))));
    for (; other < count; other++) ranks = beaten(ranks, other, own);
    setInt(order, i32x4.extract_lane(ranks, 0), first);
    if (first + 1 < count) setInt(order, i32x4.extract_lane(ranks, 1), first + 1);
    if (first + 2 < count) setInt(order, i32x4.extract_lane(ranks, 2), first + 2);
    if (first + 3 < count) setInt(order, i32x4.extract_lane(ranks, 3), first + 3);
  }
}

function beaten(ranks: v128, other: i32, bars: v128): v128 {
  return i32x4.sub(ranks, i32x4.gt_s(f32x4.splat(float(scores, other)), bars));
}

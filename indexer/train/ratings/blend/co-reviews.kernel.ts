// The items that are most often reviewed with an item, for the rating blend. The arrays are those of `Timelines`.

import { keepStrongest } from "../../../../plugin/numeric/minifloat.as";
import { FULL_STRENGTH, NEIGHBOURS } from "../../../../plugin/ratings/kernel-constants";
import { float, int, setFloat, setInt } from "../../../../plugin/wasm/arrays.as";
import { walkWindows } from "../../shared/co-occurrences.as";

export { tallies } from "../../../../plugin/numeric/minifloat.as";
export { days, itemRows, itemStarts, items, userStarts, users } from "../../shared/co-occurrences.as";

/** Two reviews are linked when at most this many steps apart in their author's history. */
const WINDOW = 12;
/** Reviews that are this many days apart have lost half of their closeness. */
const HALF_CLOSE: f32 = 10;
/** The weight of a link between reviews that are far apart in time, or undated. */
const DISTANT: f32 = 0.25;

/** By item: 1 / √reviews, and a sum that is 0 between calls. */
export let norms: usize = 0;
export let sums: usize = 0;
/** Room for every item: those met, and the candidates with their cosines. */
export let met: usize = 0;
export let cosines: usize = 0;
export let chosen: usize = 0;
/** As in `CoReviewed`. */
export let linkItems: usize = 0;
export let linkStrengths: usize = 0;

/** The number of items met, and the weight of the review whose window is being walked. */
let size = 0;
let share: f32 = 0;

class CoReviewCounter {
  start(_row: i32, historyLength: i32): void {
    share = 1 / sqrt<f32>(<f32>historyLength);
  }

  pair(target: i32, _steps: i32, gap: f32): void {
    const closeness = HALF_CLOSE / (HALF_CLOSE + gap);
    setInt(met, size, target);
    size += <i32>(int(sums, target) === 0);
    setFloat(sums, target, float(sums, target) + share * (DISTANT + select<f32>(closeness, 0, closeness > 0)));
  }
}

function cosineOf(item: i32, other: i32): f32 {
  return float(sums, other) * float(norms, other) * float(norms, item);
}

/**
 * Writes an item's nearest by cosine over shared reviewers, who count more when close in time and less when prolific.
 * Its links start at `next`, and their end is returned.
 */
export function link(item: i32, next: i32): i32 {
  size = 0;
  walkWindows<CoReviewCounter>(item, WINDOW);
  let count = 0;
  for (let index = 0; index < size; index++) {
    const other = int(met, index);
    setInt(chosen, count, other);
    setFloat(cosines, count, cosineOf(item, other));
    count += <i32>(other !== item);
  }
  const kept = keepStrongest(chosen, cosines, count, NEIGHBOURS);
  for (let index = 0; index < kept; index++, next++) {
    const other = int(chosen, index);
    const cosine = min<f32>(1, cosineOf(item, other));
    setInt(linkItems, next, other);
    store<u16>(linkStrengths + 2 * next, <u16>ceil(cosine * <f32>FULL_STRENGTH));
  }
  for (let index = 0; index < size; index++) setInt(sums, int(met, index), 0);
  return next;
}

// The leading items up to a day. Each of the seven channels after the first counts rows that fade at a rate of its own.
import { float, int } from "../../../plugin/wasm/arrays.as";
import { exp2, mulAdd, sumLanes } from "../../../plugin/wasm/lanes.as";
import { choose, meet, metCount, rowItems, sumsAt, writeRow } from "./link-rows.as";

export { tallies } from "../../../plugin/numeric/minifloat.as";
export { addresses, blends, chosen, met, rowItems, rowStrengths, sums } from "./link-rows.as";

/** Eight floats for each item: the day on which it was last counted, and its counts then. */
export let counts: usize = 0;
/** The items and weights of the rows, day after day. */
export let items: usize = 0;
export let weights: usize = 0;

function count(item: i32, today: f32, added: f32): void {
  const own = counts + item * 32;
  const ago = f32x4.splat(-abs(today - load<f32>(own)));
  // By half-lives in days.
  const soon = mulAdd(v128.load(own), exp2(f32x4.div(ago, f32x4(1, 0.3, 1, 3))), f32x4.splat(added));
  const late = mulAdd(v128.load(own, 16), exp2(f32x4.div(ago, f32x4(8, 20, 60, 180))), f32x4.splat(added));
  v128.store(own, f32x4.replace_lane(soon, 0, today));
  v128.store(own, late, 16);
  const sums = meet(item);
  v128.store(sums, soon);
  v128.store(sums, late, 16);
}

/**
 * Writes the row of a day, whose rows are those from `first` up to `end`, and returns its length. An item can only
 * rise by a row, so the day's leaders are among its own items and the `leaders` of the row before.
 */
export function trend(today: f32, first: i32, end: i32, leaders: i32, width: i32): i32 {
  for (let row = first; row < end; row++) count(int(items, row), today, 2 * float(weights, row));
  for (let link = 0; link < leaders; link++) count(int(rowItems, link), today, 0);
  let candidates = 0;
  for (let index = 0; index < metCount(); index++) {
    const own = sumsAt(index);
    const blend: f32 = 0.25 * float(own, 2) + sumLanes(f32x4.mul(v128.load(own, 16), f32x4(0.1, 0, 0.02, 0)));
    candidates = choose(index, blend, true, candidates);
  }
  return writeRow(candidates, width);
}

// Sums strengths by item and channel, for one row of links at a time.

import { keepStrongest, pack } from "../../../plugin/numeric/minifloat.as";
import { CHANNELS } from "../../../plugin/recommend/kernel-constants";
import { int, setFloat, setInt } from "../../../plugin/wasm/arrays.as";

/** `CHANNELS` floats for each item. The first is 1 while the item is met, until `choose` writes the blend there. */
export let sums: usize = 0;
/** The items met so far, and room for as many candidates and their blends. */
export let met: usize = 0;
export let chosen: usize = 0;
export let blends: usize = 0;
/** The row last written. */
export let rowItems: usize = 0;
export let rowStrengths: usize = 0;

export function sumsOf(item: i32): usize {
  return sums + item * (4 * CHANNELS);
}

/** Notes an item among the `size` that were met, and returns their new number. */
export function meet(item: i32, size: i32): i32 {
  const own = sumsOf(item);
  const isNew = <i32>(load<i32>(own) === 0);
  setInt(met, size, item);
  store<f32>(own, 1);
  return size + isNew;
}

/** Less than the lowest strength that a byte can stand for. */
const FAINT: f32 = 1.0625 / 65536;

/** Gives a met item its blend, and makes it the next of `count` candidates unless that is faint. Returns their number. */
export function choose(item: i32, blend: f32, isPreferred: bool, count: i32): i32 {
  store<f32>(sumsOf(item), blend);
  setInt(chosen, count, item);
  setFloat(blends, count, select<f32>(blend, 0, isPreferred));
  return count + <i32>(blend >= FAINT);
}

/**
 * Writes the strongest `width` of the candidates as a row, and returns its length. One that is not preferred only gets
 * room that is left over. The tally is then empty.
 */
export function writeRow(size: i32, count: i32, width: i32): i32 {
  const kept = keepStrongest(chosen, blends, count, width);
  for (let link = 0; link < kept; link++) {
    const own = sumsOf(int(chosen, link));
    setInt(rowItems, link, int(chosen, link));
    for (let at = 0; at < CHANNELS; at += 8) {
      const bytes = inline.always(pack(v128.load(own + 4 * at), v128.load(own + 4 * at, 16)));
      v128.store64_lane(rowStrengths + link * CHANNELS + at, bytes, 0);
    }
  }
  for (let index = 0; index < size; index++) {
    const own = sumsOf(int(met, index));
    for (let at = 0; at < 4 * CHANNELS; at += 16) v128.store(own + at, f32x4.splat(0));
  }
  return kept;
}

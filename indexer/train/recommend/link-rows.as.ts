// Sums strengths by item and channel, for one row of links at a time.

import { keepStrongest, pack } from "../../../plugin/numeric/minifloat.as";
import { CHANNELS } from "../../../plugin/recommend/kernel-constants";
import { int, setFloat, setInt } from "../../../plugin/wasm/arrays.as";

/** `CHANNELS` floats for each item that was met, back to back so that they stay in the processor's cache. */
export let sums: usize = 0;
/** By item: the address of its sums, or 0 until it is met. */
export let addresses: usize = 0;
/** The items met so far, and room for as many candidates and their blends. */
export let met: usize = 0;
export let chosen: usize = 0;
export let blends: usize = 0;
/** The row last written. */
export let rowItems: usize = 0;
export let rowStrengths: usize = 0;

let size = 0;

export function metCount(): i32 {
  return size;
}

/** The sums of the item that stands at this index of `met`. */
export function sumsAt(index: i32): usize {
  return sums + index * (4 * CHANNELS);
}

/** The address of an item's sums. No branch on whether it is new: the processor could not predict it. */
export function meet(item: i32): usize {
  const known = <usize>int(addresses, item);
  const own = select(known, sumsAt(size), known);
  setInt(addresses, item, <i32>own);
  setInt(met, size, item);
  size += <i32>(known === 0);
  return own;
}

/** Less than the lowest strength that a byte can stand for. */
const FAINT: f32 = 1.0625 / 65536;

/** Gives the item at this index of `met` its blend, and makes it the next of `count` candidates unless that is faint. Returns their number. */
export function choose(index: i32, blend: f32, isPreferred: bool, count: i32): i32 {
  store<f32>(sumsAt(index), blend);
  setInt(chosen, count, index);
  setFloat(blends, count, select<f32>(blend, 0, isPreferred));
  return count + <i32>(blend >= FAINT);
}

/**
 * Writes the strongest `width` of the candidates as a row, and returns its length. One that is not preferred only gets
 * room that is left over. The tally is then empty.
 */
export function writeRow(count: i32, width: i32): i32 {
  const kept = keepStrongest(chosen, blends, count, width);
  for (let link = 0; link < kept; link++) {
    const own = sumsAt(int(chosen, link));
    setInt(rowItems, link, int(met, int(chosen, link)));
    for (let at = 0; at < CHANNELS; at += 8) {
      const bytes = inline.always(pack(v128.load(own + 4 * at), v128.load(own + 4 * at, 16)));
      v128.store64_lane(rowStrengths + link * CHANNELS + at, bytes, 0);
    }
  }
  for (let index = 0; index < size; index++) setInt(addresses, int(met, index), 0);
  memory.fill(sums, 0, size * (4 * CHANNELS));
  size = 0;
  return kept;
}

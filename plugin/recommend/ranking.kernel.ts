// The loops that a profile of ranking shows: picking candidates, and filling their rows of features.
// A source is a row of links, a seed item's or the trend's, with room for `MOST_LINKS`.

import { keepStrongest, strengthAt, unpack } from "../numeric/minifloat.as";
import { float, int, setFloat, setInt } from "../wasm/arrays.as";
import { addTo } from "../wasm/lanes.as";
import { CHANNELS, MOST_LINKS } from "./kernel-constants";
import { rows } from "./network.as";

export { tallies } from "../numeric/minifloat.as";
export { columnOffsets, forward, hidden, rowOffsets, rows, scores, weights } from "./network.as";

/** How many bestsellers compete for the pool. */
const BESTSELLERS = 24;

/** By source: its length, its weight in picking candidates, its weightings, and its links. */
export let linkCounts: usize = 0;
export let sourceWeights: usize = 0;
export let weightings: usize = 0;
export let linkItems: usize = 0;
export let linkStrengths: usize = 0;
export let bestsellers: usize = 0;
/** By item: its freshness, a byte that is 1 where it is allowed, and its sum, which is −∞ where it is excluded or else 0. */
export let freshness: usize = 0;
export let allowed: usize = 0;
export let sums: usize = 0;
/** The items found, and their rough scores. */
export let found: usize = 0;
export let rough: usize = 0;
/** By item: the address of its row of features while that is being written, and else 0. */
export let rowOf: usize = 0;
/** The items whose rows are written, what every row starts as, and each item's own features. */
export let rowItems: usize = 0;
export let template: usize = 0;
export let itemFeatures: usize = 0;
/** Room for two addresses for each link of a source. */
export let hits: usize = 0;

function follow(source: i32, channel: i32, size: i32): i32 {
  const totals = sums;
  const list = found;
  const weight = float(sourceWeights, source);
  let strength = linkStrengths + source * (MOST_LINKS * CHANNELS);
  let link = linkItems + source * (MOST_LINKS * 4);
  for (const end = link + 4 * int(linkCounts, source); link < end; link += 4, strength += CHANNELS) {
    const item = load<i32>(link);
    const sum = int(totals, item);
    // No branch on whether the item is new: the processor could not predict it.
    setInt(list, size, item);
    size += <i32>(sum === 0);
    setFloat(
      totals,
      item,
      reinterpret<f32>(sum) + weight * (strengthAt(strength) + 4 * strengthAt(strength + channel)),
    );
  }
  return size;
}

/**
 * Finds every allowed item that the sources or the bestsellers lead to, and returns how many there are. An item's
 * rough score is the sum of its links, blended and in one more channel, times its freshness.
 */
export function findAll(sourceCount: i32, itemCount: i32, channel: i32): i32 {
  let size = 0;
  for (let source = 0; source < sourceCount; source++) size = follow(source, channel, size);
  for (let index = 0, rank = 0; index < itemCount && rank < BESTSELLERS; index++) {
    const item = int(bestsellers, index);
    const sum = float(sums, item);
    if (!load<bool>(allowed + item) || sum < 0) continue;
    setInt(found, size, item);
    size += <i32>(sum === 0);
    setFloat(sums, item, sum + 20 / (<f32>rank + 5));
    rank++;
  }
  let kept = 0;
  for (let index = 0; index < size; index++) {
    const item = int(found, index);
    setInt(found, kept, item);
    setFloat(rough, kept, float(sums, item) * float(freshness, item));
    setInt(sums, item, 0);
    kept += load<u8>(allowed + item);
  }
  return kept;
}

/** After `findAll`: leaves at most `count` items, those with the highest rough scores, in no order. */
export function keepPool(size: i32, count: i32): i32 {
  return keepStrongest(found, rough, size, count);
}

/** Starts each item's row as the template, with the item's own features from `itemColumn` on. */
export function startRows(count: i32, width: i32, itemColumn: i32, itemWidth: i32): void {
  for (let index = 0, row = rows; index < count; index++, row += 4 * width) {
    const item = int(rowItems, index);
    setInt(rowOf, item, <i32>row);
    // The last lanes run into the next row, which is written after this one.
    for (let at = 0; at < 4 * width; at += 16) v128.store(row + at, v128.load(template + at));
    for (let at = 0; at < itemWidth; at++) setInt(row, itemColumn + at, int(itemFeatures, item * itemWidth + at));
  }
}

/**
 * Adds a source's strengths to the rows from `column` on, times each of its weightings in turn: all channels under the
 * first `whole` weightings, and then the first half of the channels under `half` more. A source has room
 * for `ways` weightings.
 */
export function gather(source: i32, column: i32, whole: i32, half: i32, ways: i32): void {
  const open = rowOf;
  let hit = hits;
  let strength = linkStrengths + source * (MOST_LINKS * CHANNELS);
  let link = linkItems + source * (MOST_LINKS * 4);
  // First the links that lead to a candidate, without a branch.
  for (const end = link + 4 * int(linkCounts, source); link < end; link += 4, strength += CHANNELS) {
    const row = int(open, load<i32>(link));
    store<i32>(hit, row);
    store<usize>(hit, strength, 4);
    hit += (<i32>(row !== 0)) << 3;
  }
  const first = weightings + 4 * source * ways;
  for (let at = hits; at < hit; at += 8) {
    const low = v128.load8x8_u(load<usize>(at, 4));
    const high = v128.load8x8_u(load<usize>(at, 4), 8);
    const a = unpack(i32x4.extend_low_i16x8_u(low));
    const b = unpack(i32x4.extend_high_i16x8_u(low));
    const c = unpack(i32x4.extend_low_i16x8_u(high));
    const d = unpack(i32x4.extend_high_i16x8_u(high));
    let cell = load<usize>(at) + 4 * column;
    let weight = first;
    for (const end = weight + 4 * whole; weight < end; weight += 4, cell += 4 * CHANNELS) {
      if (load<i32>(weight) === 0) continue;
      inline.always(addWeighted(cell, weight, a, b));
      inline.always(addWeighted(cell + 32, weight, c, d));
    }
    for (const end = weight + 4 * half; weight < end; weight += 4, cell += 2 * CHANNELS)
      if (load<i32>(weight) !== 0) inline.always(addWeighted(cell, weight, a, b));
  }
}

function addWeighted(cells: usize, weight: usize, low: v128, high: v128): void {
  const factor = v128.load32_splat(weight);
  addTo(cells, f32x4.mul(factor, low));
  addTo(cells + 16, f32x4.mul(factor, high));
}

/** x ← log₂(1 + x), linear between powers of two, for every feature. */
export function finishRows(count: i32, width: i32): void {
  for (let index = 0; index < count; index++) setInt(rowOf, int(rowItems, index), 0);
  const one = f32x4.splat(1);
  for (let at = rows, end = at + 4 * count * width; at < end; at += 16) {
    const bits = i32x4.sub(f32x4.add(v128.load(at), one), one);
    v128.store(at, f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 8388608)));
  }
}

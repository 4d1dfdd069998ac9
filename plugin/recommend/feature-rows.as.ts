// Writes the features that depend on both the user and the candidate, a row for each candidate.

import { unpack } from "../numeric/minifloat.as";
import { float, int, setFloat, setInt } from "../wasm/arrays.as";
import { addTo, sumLanes } from "../wasm/lanes.as";
import { linkCounts, linkItems, linkStrengths, marks } from "./candidates.as";
import { CHANNELS, MOST_LINKS, SAMPLED_DAYS } from "./kernel-constants";

/** The candidates, and their rows. */
export let rowItems: usize = 0;
export let rows: usize = 0;
/** By source: the weight of its links under each weighting. */
export let weightings: usize = 0;
/** Room for two addresses for each link of a source. */
export let hits: usize = 0;
/** By item: a sample of the days of its rows, and how many rows it has. */
export let sampledDays: usize = 0;
export let rowCounts: usize = 0;

/** Marks each candidate with its row. The rows lie `stride` floats apart, and hold zeros. */
export function startRows(count: i32, stride: i32): void {
  for (let index = 0; index < count; index++) setInt(marks, int(rowItems, index), <i32>rows + 4 * index * stride);
}

export function finishRows(count: i32): void {
  for (let index = 0; index < count; index++) setInt(marks, int(rowItems, index), 0);
}

/**
 * Adds a source's strengths to the rows from `column` on, times each of its weightings in turn: all channels under the
 * first `whole` weightings, and then the first half of the channels under `half` more. A source has room
 * for `ways` weightings.
 */
export function gather(source: i32, column: i32, whole: i32, half: i32, ways: i32): void {
  const open = marks;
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

/** Writes into a column `scale` times the candidate's rows up to `day`, where one that is `halfAge` days old counts half. */
export function countUpTo(count: i32, stride: i32, column: i32, day: f32, halfAge: f32, scale: f32): void {
  const today = f32x4.splat(day);
  const square = f32x4.splat(halfAge * halfAge);
  for (let index = 0; index < count; index++) {
    const item = int(rowItems, index);
    let sum = f32x4.splat(0);
    for (let at = sampledDays + 4 * SAMPLED_DAYS * item, end = at + 4 * SAMPLED_DAYS; at < end; at += 16) {
      const days = v128.load(at);
      const age = f32x4.sub(today, days);
      const share = f32x4.div(square, f32x4.add(square, f32x4.mul(age, age)));
      sum = f32x4.add(sum, v128.and(share, f32x4.le(days, today)));
    }
    const sampled = f32x4.pmax(f32x4.splat(1), f32x4.splat(float(rowCounts, item) * (1 / <f32>SAMPLED_DAYS)));
    setFloat(rows, index * stride + column, scale * inline.always(sumLanes(f32x4.mul(sum, sampled))));
  }
}

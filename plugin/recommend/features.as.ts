// Writes a row of signals for each candidate.

import { unpack } from "../numeric/minifloat.as";
import { float, int, setFloat, setInt } from "../wasm/arrays.as";
import { addTo, sumLanes } from "../wasm/lanes.as";
import { found, linkItems, linkStrengths, sources } from "./candidates.as";
import {
  ASKER,
  CHANNELS,
  ITEM_FEATURES,
  ITEM_STATISTICS,
  LATELY,
  LINKED,
  MOST_LINKS,
  OWN,
  RANKING_FEATURES,
  SOURCE,
  TRENDING,
  WEIGHTINGS,
} from "./kernel-constants";
import { rows } from "./network.as";

export let portraits: usize = 0;
/** The signals from ASKER on. */
export let asker: usize = 0;
/** By item: the address of its row while that is being written, and else 0. */
export let rowOf: usize = 0;
/** Room for two addresses for each link of a row. */
export let hits: usize = 0;

/** Adds the strengths of a source's links, times each of its weightings in turn, to the candidates' rows. */
function gather(source: i32, column: i32, weightings: i32): void {
  const open = rowOf;
  let hit = hits;
  let strength = linkStrengths + source * (MOST_LINKS * CHANNELS);
  let link = linkItems + source * (MOST_LINKS * 4);
  // First the links that lead to a candidate, without a branch.
  for (const end = link + 4 * <i32>float(sources, source * SOURCE); link < end; link += 4, strength += CHANNELS) {
    const row = int(open, load<i32>(link));
    store<i32>(hit, row);
    store<usize>(hit, strength, 4);
    hit += (<i32>(row !== 0)) << 3;
  }
  const weights = sources + 4 * (source * SOURCE + 2);
  for (let at = hits; at < hit; at += 8) {
    const row = load<usize>(at) + 4 * column;
    const bytes = v128.load8x8_u(load<usize>(at, 4));
    const low = unpack(i32x4.extend_low_i16x8_u(bytes));
    const high = unpack(i32x4.extend_high_i16x8_u(bytes));
    inline.always(addWeighted(row, weights, low, high));
    if (weightings === 1) continue;
    inline.always(addWeighted(row + 32, weights + 4, low, high));
    inline.always(addWeighted(row + 64, weights + 8, low, high));
    inline.always(addWeighted(row + 96, weights + 12, low, high));
  }
}

function addWeighted(sums: usize, weight: usize, low: v128, high: v128): void {
  const factor = v128.load32_splat(weight);
  addTo(sums, f32x4.mul(factor, low));
  addTo(sums + 16, f32x4.mul(factor, high));
}

/** Writes an item's traits, four figures on its reviews up to `day`, and the signals of the asker. */
function portray(portrait: usize, day: f32, row: usize): void {
  const one = f32x4.splat(1);
  const tenDays = f32x4.splat(10 * 10);
  const twoMonths = f32x4.splat(60 * 60);
  let near = f32x4.splat(0);
  let far = near;
  let ever = near;
  let sampled = near;
  for (let at = 4 * ITEM_STATISTICS; at < 4 * ITEM_FEATURES; at += 16) {
    const ages = f32x4.sub(f32x4.splat(day), v128.load(portrait + at));
    const squares = f32x4.mul(ages, ages);
    const past = f32x4.ge(ages, f32x4.splat(0));
    near = f32x4.add(near, v128.and(past, f32x4.div(tenDays, f32x4.add(tenDays, squares))));
    far = f32x4.add(far, v128.and(past, f32x4.div(twoMonths, f32x4.add(twoMonths, squares))));
    ever = f32x4.add(ever, v128.and(past, one));
    sampled = f32x4.add(sampled, v128.and(f32x4.gt(ages, f32x4.splat(-Infinity)), one));
  }
  const reviewsEach: f32 = load<f32>(portrait) / sumLanes(sampled);
  const each = select<f32>(reviewsEach, 0, reviewsEach < Infinity);
  const age = (day - float(portrait, ITEM_STATISTICS)) / 10;
  const lately = f32x4(4 * each * sumLanes(near), 2 * each * sumLanes(far), each * sumLanes(ever), age);
  v128.store(row, v128.load(portrait), 4 * OWN);
  v128.store(row, v128.load(portrait, 16), 4 * OWN + 16);
  v128.store(row, f32x4.pmax(f32x4.splat(0), lately), 4 * LATELY);
  v128.store(row, v128.load(asker), 4 * ASKER);
  v128.store(row, v128.load(asker, 16), 4 * ASKER + 16);
  // The seventh of the asker's signals, and of the traits, is how much such reviewers write.
  const ownLength = float(portrait, 6) + 1;
  const usualLength = float(asker, 6);
  setFloat(row, ASKER + 6, (4 * abs(ownLength - usualLength)) / (ownLength + usualLength));
}

/** x ← log₂(1 + x), linear between powers of two. */
function compress(row: usize): void {
  const one = f32x4.splat(1);
  for (let at = row, end = row + 4 * ASKER; at < end; at += 16) {
    const bits = i32x4.sub(f32x4.add(v128.load(at), one), one);
    v128.store(at, f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 8388608)));
  }
}

/** Writes the rows of the first `count` items found, which are distinct. The trend follows the anchors' sources. */
export function describe(count: i32, anchors: i32, day: f32): void {
  memory.fill(rows, 0, count * (4 * RANKING_FEATURES));
  // Touching the portraits in so short a loop lets the waits for memory overlap.
  let touched = 0;
  for (let index = 0; index < count; index++) {
    const item = int(found, index);
    setInt(rowOf, item, <i32>rows + index * (4 * RANKING_FEATURES));
    touched += int(portraits, item * ITEM_FEATURES) + int(portraits, item * ITEM_FEATURES + 16);
  }
  store<i32>(hits, touched);
  for (let index = 0; index < count; index++) {
    inline.always(
      portray(portraits + int(found, index) * (4 * ITEM_FEATURES), day, rows + index * (4 * RANKING_FEATURES)),
    );
  }
  for (let source = 0; source < anchors; source++) inline.always(gather(source, LINKED, WEIGHTINGS));
  inline.always(gather(anchors, TRENDING, 1));
  for (let index = 0; index < count; index++) {
    setInt(rowOf, int(found, index), 0);
    inline.always(compress(rows + index * (4 * RANKING_FEATURES)));
  }
}

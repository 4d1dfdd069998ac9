// The ranking network and its signals. Pointers are byte offsets; plugin/ranking/signals.ts lays the rows out.

import { mulAdd, sumLanes } from "./simd/lanes";

/** Four strengths from their bytes: the inverse of `packStrength`. */
function unpack(bytes: v128): v128 {
  return i32x4.add(i32x4.shl(bytes, 20), i32x4.splat(111 << 23));
}

/** Adds the eight strengths of each link, times each weight in turn, to the row of signals that `rowOf` names for it. */
export function gather(
  items: usize,
  strengths: usize,
  count: i32,
  rowOf: usize,
  column: usize,
  weights: usize,
  weightCount: i32,
): void {
  for (let link = 0; link < count; link++, items += 4, strengths += 8) {
    const row = load<usize>(rowOf + (load<usize>(items) << 2));
    if (!row) continue;
    const bytes = v128.load8x8_u(strengths);
    const low = unpack(i32x4.extend_low_i16x8_u(bytes));
    const high = unpack(i32x4.extend_high_i16x8_u(bytes));
    for (let place = 0, at = row + column; place < weightCount; place++, at += 32) {
      const weight = v128.load32_splat(weights + (place << 2));
      v128.store(at, mulAdd(weight, low, v128.load(at)));
      v128.store(at, mulAdd(weight, high, v128.load(at, 16)), 16);
    }
  }
}

/** In bytes: an item's eight traits, and those with its 24 sampled review days. */
const TRAITS = 32;
const PORTRAIT = 128;

/** Writes for each item its traits, four figures on its reviews up to `day`, and the eight signals of the asker. */
export function portray(
  items: usize,
  count: i32,
  portraits: usize,
  day: f32,
  asker: usize,
  rows: usize,
  width: i32,
): void {
  const one = f32x4.splat(1);
  const tenDays = f32x4.splat(10 * 10);
  const twoMonths = f32x4.splat(60 * 60);
  for (let place = 0; place < count; place++, items += 4, rows += width << 2) {
    const portrait = portraits + load<usize>(items) * PORTRAIT;
    let near = f32x4.splat(0);
    let far = near;
    let ever = near;
    let sampled = near;
    for (let at = TRAITS; at < PORTRAIT; at += 16) {
      const ages = f32x4.sub(f32x4.splat(day), v128.load(portrait + at));
      const squares = f32x4.mul(ages, ages);
      const past = f32x4.ge(ages, f32x4.splat(0));
      near = f32x4.add(near, v128.and(past, f32x4.div(tenDays, f32x4.add(tenDays, squares))));
      far = f32x4.add(far, v128.and(past, f32x4.div(twoMonths, f32x4.add(twoMonths, squares))));
      ever = f32x4.add(ever, v128.and(past, one));
      sampled = f32x4.add(sampled, v128.and(f32x4.gt(ages, f32x4.splat(-Infinity)), one));
    }
    const reviewsEach: f32 = load<f32>(portrait) / max<f32>(1, sumLanes(sampled));
    v128.store(rows, v128.load(portrait));
    v128.store(rows, v128.load(portrait, 16), 16);
    store<f32>(rows, 4 * reviewsEach * sumLanes(near), TRAITS);
    store<f32>(rows, 2 * reviewsEach * sumLanes(far), TRAITS + 4);
    store<f32>(rows, reviewsEach * sumLanes(ever), TRAITS + 8);
    store<f32>(rows, max<f32>(0, day - load<f32>(portrait, TRAITS)) / 10, TRAITS + 12);
    v128.store(rows, v128.load(asker), TRAITS + 16);
    v128.store(rows, v128.load(asker, 16), TRAITS + 32);
    const ownLength: f32 = load<f32>(portrait, 24) + 1;
    const usualLength = load<f32>(asker, 24);
    store<f32>(rows, (4 * abs(ownLength - usualLength)) / (ownLength + usualLength), TRAITS + 40);
  }
}

/** x ← log₂(1 + x), linear between powers of two, for the first `columns` of each row. */
export function compress(rows: usize, count: i32, width: i32, columns: i32): void {
  const one = f32x4.splat(1);
  for (let row = 0; row < count; row++, rows += width << 2) {
    for (let at = rows, end = rows + (columns << 2); at < end; at += 16) {
      const bits = i32x4.sub(f32x4.add(v128.load(at), one), one);
      v128.store(at, f32x4.mul(f32x4.convert_i32x4_s(bits), f32x4.splat(1.0 / 8388608)));
    }
  }
}

/** The bytes in a row of the hidden layer, which has 16 units. */
const LAYER = 64;

/** out += a × b, where b and out have a column for each unit, and a is read with the given steps in bytes. */
function multiply(a: usize, rowStep: usize, innerStep: usize, rows: i32, inner: i32, b: usize, out: usize): void {
  for (let row = 0; row < rows; row++, a += rowStep, out += LAYER) {
    let first = v128.load(out);
    let second = v128.load(out, 16);
    let third = v128.load(out, 32);
    let fourth = v128.load(out, 48);
    for (let left = a, right = b, end = b + LAYER * inner; right < end; left += innerStep, right += LAYER) {
      const factor = v128.load32_splat(left);
      first = mulAdd(factor, v128.load(right), first);
      second = mulAdd(factor, v128.load(right, 16), second);
      third = mulAdd(factor, v128.load(right, 32), third);
      fourth = mulAdd(factor, v128.load(right, 48), fourth);
    }
    v128.store(out, first);
    v128.store(out, second, 16);
    v128.store(out, third, 32);
    v128.store(out, fourth, 48);
  }
}

/** Which of four units pass their input on: those above zero, and always the very first, which is linear. */
function passing(inputs: v128, at: i32): v128 {
  return v128.or(f32x4.gt(inputs, f32x4.splat(0)), i32x4.replace_lane(i32x4.splat(0), 0, at ? 0 : -1));
}

/** scores = relu(rows × W) · v, where `weights` holds W and then v. Leaves rows × W in `hidden`. */
export function forward(
  rows: usize,
  count: i32,
  width: i32,
  weights: usize,

  hidden: usize,
  scores: usize,
): void {
  memory.fill(hidden, 0, count * LAYER);
  multiply(rows, width << 2, 4, count, width, weights, hidden);
  const outputs = weights + width * LAYER;
  for (let row = 0; row < count; row++, hidden += LAYER, scores += 4) {
    let sum = f32x4.splat(0);
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(hidden + at);
      sum = mulAdd(v128.and(inputs, passing(inputs, at)), v128.load(outputs + at), sum);
    }
    store<f32>(scores, sumLanes(sum));
  }
}

/** After `forward`: adds to `gradient` that of the weights, given the loss's slope at each score. */
export function backward(
  rows: usize,
  count: i32,
  width: i32,
  weights: usize,

  hidden: usize,
  slopes: usize,
  gradient: usize,
): void {
  const outputs = width * LAYER;
  for (let row = 0, own = hidden; row < count; row++, own += LAYER, slopes += 4) {
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(own + at);
      const slope = v128.and(v128.load32_splat(slopes), passing(inputs, at));
      const sum = gradient + outputs + at;
      v128.store(sum, mulAdd(slope, inputs, v128.load(sum)));
      v128.store(own + at, f32x4.mul(slope, v128.load(weights + outputs + at)));
    }
  }
  multiply(rows, 4, width << 2, width, count, hidden, gradient);
}

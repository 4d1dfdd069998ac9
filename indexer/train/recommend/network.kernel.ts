// Trains the ranking network: scores = relu(rows × W) · v, where `weights` holds v and then W, in floats.
// Both matrix products round their operands to 16 bits, which makes them twice as fast.

import { float, int, setFloat } from "../../../plugin/wasm/arrays.as";
import { addTo, exp2, mulAdd, sumLanes } from "../../../plugin/wasm/lanes.as";
import { interleave, LAYER, multiply } from "./products.as";

/** Each laid out alike: the weights, what they decay to, their gradient, and Adam's two moments. */
export let weights: usize = 0;
export let prior: usize = 0;
export let gradient: usize = 0;
export let firstMoments: usize = 0;
export let secondMoments: usize = 0;
/** Rows of all features as bytes, and the columns of those that are read. */
export let wideRows: usize = 0;
export let columns: usize = 0;
/** For each example: its offsets and its targets as floats, and then its rows of the features that are read. */
export let examples: usize = 0;
/** By feature, in 16 bits: what to take from its byte. */
export let means: usize = 0;
/** In 16 bits: the centred rows, and the same with every two rows interleaved. */
export let rows: usize = 0;
export let pairedRows: usize = 0;
/** In 16 bits, with every two rows interleaved: W, and the loss's slope by each hidden unit. */
export let pairedWeights: usize = 0;
export let pairedSlopes: usize = 0;
export let hidden: usize = 0;
export let scores: usize = 0;

/** How many features are read, the same rounded up to a multiple of 8, and what one step of their bytes is worth. */
let features = 0;
let width = 0;
let byteStep: f32 = 0;
/** What one step of `pairedWeights` is worth. */
let weightStep: f32 = 0;

export function configure(featureCount: i32, paddedCount: i32, step: f32): void {
  features = featureCount;
  width = paddedCount;
  byteStep = step;
}

/** Copies the features that are read from `count` of the wide rows to so far into `examples`. */
export function narrow(count: i32, wideWidth: i32, start: usize): void {
  const read = columns;
  for (let row = 0, from = wideRows, to = examples + start; row < count; row++, from += wideWidth, to += width) {
    for (let feature = 0, end = features; feature < end; feature++)
      store<u8>(to + feature, load<u8>(from + int(read, feature)));
  }
}

/** To be called after the weights were written. */
export function roundWeights(): void {
  weightStep = interleave(weights + LAYER, width / 2, pairedWeights);
}

function decode(bytes: usize, count: i32): void {
  const stride = 2 * width;
  for (let row = 0; row < count; row += 2, bytes += 2 * width) {
    const plain = rows + row * stride;
    const paired = pairedRows + row * stride;
    for (let feature = 0, end = width; feature < end; feature += 8) {
      const mean = v128.load(means + 2 * feature);
      const upper = i16x8.sub(v128.load8x8_u(bytes + feature), mean);
      const lower = i16x8.sub(v128.load8x8_u(bytes + feature + end), mean);
      v128.store(plain + 2 * feature, upper);
      v128.store(plain + 2 * feature + stride, lower);
      v128.store(paired + 4 * feature, v128.shuffle<i16>(upper, lower, 0, 8, 1, 9, 2, 10, 3, 11));
      v128.store(paired + 4 * feature, v128.shuffle<i16>(upper, lower, 4, 12, 5, 13, 6, 14, 7, 15), 16);
    }
  }
}

/** Which of four units pass their input on: those above zero, and always the very first, which is linear. */
function passing(inputs: v128, at: i32): v128 {
  return v128.or(f32x4.gt(inputs, f32x4.splat(0)), i32x4.replace_lane(i32x4.splat(0), 0, at ? 0 : -1));
}

/** Scores the rows of bytes that start so far into `examples`. Leaves rows × W in `hidden`. */
export function forward(start: usize, count: i32): void {
  decode(examples + start, count);
  memory.fill(hidden, 0, (count + 1) * LAYER);
  for (let at = 0; at < LAYER; at += 64)
    multiply(rows, byteStep * weightStep, 2 * width, count, 4, width / 2, pairedWeights + at, hidden + at);
  for (let row = 0, own = hidden; row < count; row++, own += LAYER) {
    let sum = f32x4.splat(0);
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(own + at);
      sum = mulAdd(v128.and(inputs, inline.always(passing(inputs, at))), v128.load(weights + at), sum);
    }
    setFloat(scores, row, sumLanes(sum));
  }
}

/** Replaces each score by the slope there of −Σ targets × log softmax(scores + offsets). */
function softmaxSlopes(offsets: usize, targets: usize, count: i32): void {
  let best: f32 = f32.NEGATIVE_INFINITY;
  for (let row = 0; row < count; row++) {
    setFloat(scores, row, float(scores, row) + float(offsets, row));
    best = max(best, float(scores, row));
  }
  for (let at = scores; at < scores + 4 * count; at += 16)
    v128.store(at, exp2(f32x4.mul(f32x4.sub(v128.load(at), f32x4.splat(best)), f32x4.splat(Mathf.LOG2E))));
  let odds: f32 = 0;
  let total: f32 = 0;
  for (let row = 0; row < count; row++) {
    odds += float(scores, row);
    total += float(targets, row);
  }
  for (let row = 0; row < count; row++)
    setFloat(scores, row, float(scores, row) * (total / odds) - float(targets, row));
}

/** Adds the gradient of the loss of the example that starts so far into `examples`. */
export function addGradient(start: usize, count: i32): void {
  forward(start + 8 * count, count);
  softmaxSlopes(examples + start, examples + start + 4 * count, count);
  for (let row = 0, own = hidden; row < count; row++, own += LAYER) {
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(own + at);
      const slope = v128.and(f32x4.splat(float(scores, row)), inline.always(passing(inputs, at)));
      addTo(gradient + at, f32x4.mul(slope, inputs));
      v128.store(own + at, f32x4.mul(slope, v128.load(weights + at)));
    }
  }
  // The spare row has no slope.
  memory.fill(hidden + count * LAYER, 0, LAYER);
  const rowPairs = (count + 1) >> 1;
  const step = byteStep * interleave(hidden, rowPairs, pairedSlopes);
  for (let at = 0; at < LAYER; at += 64)
    multiply(pairedRows, step, 4, width, 4 * width, rowPairs, pairedSlopes + at, gradient + LAYER + at);
}

/** Arithmetic on subnormal numbers is slow, and what has no gradient would decay into them. */
function withoutTiny(values: v128): v128 {
  return v128.and(values, f32x4.gt(f32x4.abs(values), f32x4.splat(1e-12)));
}

/** One step of Adam on `share` of the gradient, which is then zero, and on the weight decay. */
export function adam(rate: f32, share: f32, decay: f32, firstRate: f32, secondRate: f32): void {
  for (let at = 0; at < (width + 1) * LAYER; at += 16) {
    const weight = v128.load(weights + at);
    const pull = f32x4.mul(f32x4.sub(weight, v128.load(prior + at)), f32x4.splat(decay));
    const slope = mulAdd(v128.load(gradient + at), f32x4.splat(share), pull);
    let first = v128.load(firstMoments + at);
    let second = v128.load(secondMoments + at);
    first = inline.always(withoutTiny(mulAdd(f32x4.sub(slope, first), f32x4.splat(firstRate), first)));
    second = mulAdd(f32x4.sub(mulAdd(slope, slope, f32x4.splat(1e-8)), second), f32x4.splat(secondRate), second);
    const step = f32x4.div(f32x4.mul(first, f32x4.splat(rate)), f32x4.sqrt(second));
    v128.store(weights + at, inline.always(withoutTiny(f32x4.sub(weight, step))));
    v128.store(firstMoments + at, first);
    v128.store(secondMoments + at, second);
    v128.store(gradient + at, f32x4.splat(0));
  }
  roundWeights();
}

import { solve } from "ml-matrix";
import { type Dense, symmetricProduct } from "../../numeric/matrices.js";

/** One request: the signals of some items, item after item, of which the first `answers` were its answers. */
export interface SearchExample {
  signals: Float32Array;
  /** The log of how many items each stands for, where they were sampled. */
  offsets: Float32Array;
  answers: number;
}

/** Weights are drawn towards `centre` and never go below `lowest`. */
export interface Bounds {
  centre: readonly number[];
  lowest: readonly number[];
  /** The L2 penalty of each weight. */
  penalties: readonly number[];
}

/** An answer that is far less likely than this is taken for noise, and stops moving the weights. */
const EPSILON = 0.002;
/** An item that is less likely than this is left out of the Hessian. */
const NEGLIGIBLE = 0.0004;
const MAX_STEPS = 12;

/** All examples as one matrix. Those of example e are the rows from `starts[e]` up to `starts[e + 1]`. */
interface Packed extends Dense {
  offsets: Float32Array;
  starts: number[];
  answers: number[];
}

/** The signals that are not zero throughout. Many are, since they stand for domains that the data lacks. */
function usedSignals(examples: readonly SearchExample[], width: number): number[] {
  const isUsed = (signals: Float32Array, signal: number): boolean => {
    for (let at = signal; at < signals.length; at += width) if (signals[at] !== 0) return true;
    return false;
  };
  return [...new Array(width).keys()].filter((signal) => examples.some(({ signals }) => isUsed(signals, signal)));
}

function pack(examples: readonly SearchExample[], width: number, used: readonly number[]): Packed {
  const starts = [0];
  for (const { offsets } of examples) starts.push(starts[starts.length - 1] + offsets.length);
  const offsets = new Float32Array(starts[examples.length]);
  const values = new Float32Array(offsets.length * used.length);
  examples.forEach(({ signals, offsets: own }, example) => {
    offsets.set(own, starts[example]);
    for (let from = 0, to = starts[example] * used.length; from < signals.length; from += width)
      for (let column = 0; column < used.length; column++) values[to++] = signals[from + used[column]];
  });
  return { width: used.length, values, offsets, starts, answers: examples.map(({ answers }) => answers) };
}

/** Writes the probabilities of one example's rows. */
function softmax(packed: Packed, start: number, end: number, weights: Float64Array, out: Float64Array): void {
  const { width, values, offsets } = packed;
  let highest = Number.NEGATIVE_INFINITY;
  for (let row = start; row < end; row++) {
    let score = offsets[row];
    for (let column = 0; column < width; column++) score += weights[column] * values[row * width + column];
    out[row] = score;
    if (score > highest) highest = score;
  }
  let total = 0;
  for (let row = start; row < end; row++) {
    out[row] = Math.exp(out[row] - highest);
    total += out[row];
  }
  for (let row = start; row < end; row++) out[row] /= total;
}

interface Point {
  weights: number[];
  /** By row. */
  probabilities: Float64Array;
  loss: number;
}

/** loss = −Σ mean over answers of log(P(answer) + ε) + Σ penalty/2 × (weight − centre)² */
function pointAt(packed: Packed, weights: number[], { centre, penalties }: Bounds): Point {
  const { starts, answers } = packed;
  const typed = Float64Array.from(weights);
  const probabilities = new Float64Array(packed.offsets.length);
  let loss = weights.reduce((sum, weight, signal) => sum + (penalties[signal] / 2) * (weight - centre[signal]) ** 2, 0);
  answers.forEach((count, example) => {
    const start = starts[example];
    softmax(packed, start, starts[example + 1], typed, probabilities);
    for (let row = start; row < start + count; row++) loss -= Math.log(probabilities[row] + EPSILON) / count;
  });
  return { weights, probabilities, loss };
}

/** sum += factor × row */
function addRow({ width, values }: Dense, row: number, factor: number, sum: Float64Array): void {
  for (let column = 0; column < width; column++) sum[column] += factor * values[row * width + column];
}

/** Writes factor × (row − mean) from `at` on. */
function writeCentred(
  { width, values }: Dense,
  row: number,
  factor: number,
  mean: Float64Array,
  out: Float32Array,
  at: number,
): void {
  for (let column = 0; column < width; column++)
    out[at + column] = factor * (values[row * width + column] - mean[column]);
}

/**
 * The gradient of the loss, and the softmax's Hessian with each example weighted by how far its answers are above ε.
 * `spread` is room for as many values as `packed` has.
 */
function derivatives(
  packed: Packed,
  { weights, probabilities }: Point,
  { centre, penalties }: Bounds,
  spread: Float32Array,
): [Float64Array, number[][]] {
  const { width, starts, answers } = packed;
  const gradient = Float64Array.from(weights, (weight, signal) => penalties[signal] * (weight - centre[signal]));
  const mean = new Float64Array(width);
  let used = 0;
  answers.forEach((count, example) => {
    const start = starts[example];
    const end = starts[example + 1];
    mean.fill(0);
    for (let row = start; row < end; row++) addRow(packed, row, probabilities[row], mean);
    let weight = 0;
    for (let row = start; row < start + count; row++) {
      const share = probabilities[row] / (probabilities[row] + EPSILON) / count;
      addRow(packed, row, -share, gradient);
      weight += share;
    }
    for (let signal = 0; signal < width; signal++) gradient[signal] += weight * mean[signal];
    for (let row = start; row < end; row++) {
      if (weight * probabilities[row] < NEGLIGIBLE) continue;
      writeCentred(packed, row, Math.sqrt(weight * probabilities[row]), mean, spread, used);
      used += width;
    }
  });
  const rows = { width, values: spread.subarray(0, used) };
  const hessian = symmetricProduct(rows, rows);
  for (let signal = 0; signal < width; signal++) hessian[signal][signal] += penalties[signal];
  return [gradient, hessian];
}

function projectedNewton(packed: Packed, start: number[], bounds: Bounds): number[] {
  const { lowest } = bounds;
  const spread = new Float32Array(packed.values.length);
  let point = pointAt(packed, start, bounds);
  for (let step = 0; step < MAX_STEPS; step++) {
    const { weights, loss } = point;
    const [gradient, hessian] = derivatives(packed, point, bounds, spread);
    const held = weights.map((weight, signal) => weight < lowest[signal] + 0.01 && gradient[signal] > 0);
    const system = hessian.map((row, a) => row.map((value, b) => (a !== b && (held[a] || held[b]) ? 0 : value)));
    const newton = solve(
      system,
      Array.from(gradient, (slope) => [slope]),
    ).to1DArray();
    for (let stride = 1; stride > 0.01 && point.loss >= loss; stride /= 2) {
      const moved = weights.map((weight, signal) => Math.max(lowest[signal], weight - stride * newton[signal]));
      const next = pointAt(packed, moved, bounds);
      if (next.loss < loss) point = next;
    }
    if (loss - point.loss < 1e-4 * packed.answers.length) break;
  }
  return point.weights;
}

/**
 * The linear weights under which a softmax over each example's items best finds its answers. A signal that is always
 * zero keeps its weight.
 */
export function fitSoftmax(examples: readonly SearchExample[], start: number[], bounds: Bounds): number[] {
  const used = usedSignals(examples, start.length);
  if (used.length === 0) return start;
  const pick = (values: readonly number[]): number[] => used.map((signal) => values[signal]);
  const own = { centre: pick(bounds.centre), lowest: pick(bounds.lowest), penalties: pick(bounds.penalties) };
  const fitted = projectedNewton(pack(examples, start.length, used), pick(start), own);
  return start.map((weight, signal) => fitted[used.indexOf(signal)] ?? weight);
}

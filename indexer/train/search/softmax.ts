import { solve } from "ml-matrix";
import { symmetricProduct } from "../../numeric/matrices.js";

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

const signalsUsed = new WeakMap<SearchExample, Int32Array>();

/** The signals that are not zero throughout an example. Most are, since they stand for domains that the data lacks. */
function usedIn(example: SearchExample): Int32Array {
  const { signals, offsets } = example;
  let used = signalsUsed.get(example);
  if (used) return used;
  const width = signals.length / offsets.length;
  used = Int32Array.from({ length: width }, (_, signal) => signal).filter((signal) => {
    for (let at = signal; at < signals.length; at += width) if (signals[at] !== 0) return true;
    return false;
  });
  signalsUsed.set(example, used);
  return used;
}

function softmax({ signals, offsets }: SearchExample, weights: Float64Array, used: Int32Array): Float64Array {
  const probabilities = new Float64Array(offsets.length);
  let highest = Number.NEGATIVE_INFINITY;
  for (let item = 0, at = 0; item < probabilities.length; item++, at += weights.length) {
    let score = offsets[item];
    for (let index = 0; index < used.length; index++) score += weights[used[index]] * signals[at + used[index]];
    probabilities[item] = score;
    highest = Math.max(highest, score);
  }
  let total = 0;
  for (let item = 0; item < probabilities.length; item++) {
    probabilities[item] = Math.exp(probabilities[item] - highest);
    total += probabilities[item];
  }
  for (let item = 0; item < probabilities.length; item++) probabilities[item] /= total;
  return probabilities;
}

interface Point {
  weights: number[];
  probabilities: Float64Array[];
  loss: number;
}

/** loss = −Σ mean over answers of log(P(answer) + ε) + Σ penalty/2 × (weight − centre)² */
function pointAt(examples: readonly SearchExample[], weights: number[], { centre, penalties }: Bounds): Point {
  const packed = Float64Array.from(weights);
  const probabilities = examples.map((example) => softmax(example, packed, usedIn(example)));
  let loss = weights.reduce((sum, weight, signal) => sum + (penalties[signal] / 2) * (weight - centre[signal]) ** 2, 0);
  examples.forEach(({ answers }, example) => {
    for (let item = 0; item < answers; item++) loss -= Math.log(probabilities[example][item] + EPSILON) / answers;
  });
  return { weights, probabilities, loss };
}

/** The gradient of the loss, and the softmax's Hessian with each example weighted by how far its answers are above ε. */
function derivatives(
  examples: readonly SearchExample[],
  point: Point,
  { centre, penalties }: Bounds,
): [number[], number[][]] {
  const width = point.weights.length;
  const gradient = point.weights.map((weight, signal) => penalties[signal] * (weight - centre[signal]));
  const likely = point.probabilities.reduce(
    (sum, probabilities) => sum + probabilities.reduce((n, probability) => n + +(probability >= NEGLIGIBLE), 0),
    0,
  );
  const spread = new Float32Array(likely * width);
  const mean = new Float64Array(width);
  let used = 0;
  examples.forEach(({ signals, answers }, example) => {
    const probabilities = point.probabilities[example];
    const present = usedIn(examples[example]);
    mean.fill(0);
    for (const signal of present) {
      let sum = 0;
      for (let item = 0; item < probabilities.length; item++)
        sum += probabilities[item] * signals[item * width + signal];
      mean[signal] = sum;
    }
    let reach = 0;
    for (let item = 0; item < answers; item++) {
      const pull = probabilities[item] / (probabilities[item] + EPSILON) / answers;
      for (let signal = 0; signal < width; signal++)
        gradient[signal] += pull * (mean[signal] - signals[item * width + signal]);
      reach += pull;
    }
    for (let item = 0; item < probabilities.length; item++) {
      if (Math.min(1, reach) * probabilities[item] < NEGLIGIBLE) continue;
      const root = Math.sqrt(reach * probabilities[item]);
      for (let index = 0; index < present.length; index++) {
        const signal = present[index];
        spread[used + signal] = root * (signals[item * width + signal] - mean[signal]);
      }
      used += width;
    }
  });
  const rows = { width, values: spread.subarray(0, used) };
  const hessian = symmetricProduct(rows, rows);
  for (let signal = 0; signal < width; signal++) hessian[signal][signal] += penalties[signal];
  return [gradient, hessian];
}

/** The linear weights under which a softmax over each example's items best finds its answers, by projected Newton. */
export function fitSoftmax(examples: readonly SearchExample[], start: number[], bounds: Bounds): number[] {
  const { lowest } = bounds;
  let point = pointAt(examples, start, bounds);
  for (let step = 0; step < MAX_STEPS; step++) {
    const { weights, loss } = point;
    const [gradient, hessian] = derivatives(examples, point, bounds);
    const held = weights.map((weight, signal) => weight < lowest[signal] + 0.01 && gradient[signal] > 0);
    const system = hessian.map((row, a) => row.map((value, b) => (a !== b && (held[a] || held[b]) ? 0 : value)));
    const newton = solve(
      system,
      gradient.map((slope) => [slope]),
    ).to1DArray();
    for (let stride = 1; stride > 0.01 && point.loss >= loss; stride /= 2) {
      const moved = weights.map((weight, signal) => Math.max(lowest[signal], weight - stride * newton[signal]));
      const next = pointAt(examples, moved, bounds);
      if (next.loss < loss) point = next;
    }
    if (loss - point.loss < 1e-4 * examples.length) break;
  }
  return point.weights;
}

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
}

const PULL = 0.3;
/** An answer that is far less likely than this is out of reach, and stops pulling at the weights. */
const HOPELESS = 0.002;
/** An item that is less likely than this is left out of the curvature. */
const FAINT = 0.0004;
const MAX_STEPS = 12;

const signalsUsed = new WeakMap<SearchExample, Int32Array>();

/** The signals that are not zero throughout a lesson. Most are, since they stand for domains that the data lacks. */
function usedIn(lesson: SearchExample): Int32Array {
  const { signals, offsets } = lesson;
  let used = signalsUsed.get(lesson);
  if (used) return used;
  const width = signals.length / offsets.length;
  used = Int32Array.from({ length: width }, (_, signal) => signal).filter((signal) => {
    for (let at = signal; at < signals.length; at += width) if (signals[at] !== 0) return true;
    return false;
  });
  signalsUsed.set(lesson, used);
  return used;
}

function softmax({ signals, offsets }: SearchExample, weights: Float64Array, used: Int32Array): Float64Array {
  const chances = new Float64Array(offsets.length);
  let highest = Number.NEGATIVE_INFINITY;
  for (let item = 0, at = 0; item < chances.length; item++, at += weights.length) {
    let score = offsets[item];
    for (let index = 0; index < used.length; index++) score += weights[used[index]] * signals[at + used[index]];
    chances[item] = score;
    highest = Math.max(highest, score);
  }
  let total = 0;
  for (let item = 0; item < chances.length; item++) {
    chances[item] = Math.exp(chances[item] - highest);
    total += chances[item];
  }
  for (let item = 0; item < chances.length; item++) chances[item] /= total;
  return chances;
}

interface Point {
  weights: number[];
  chances: Float64Array[];
  loss: number;
}

/** loss = −Σ mean over answers of log(P(answer) + ε) + pull/2 × ‖weights − centre‖² */
function pointAt(lessons: readonly SearchExample[], weights: number[], { centre }: Bounds): Point {
  const packed = Float64Array.from(weights);
  const chances = lessons.map((lesson) => softmax(lesson, packed, usedIn(lesson)));
  let loss = weights.reduce((sum, weight, signal) => sum + (PULL / 2) * (weight - centre[signal]) ** 2, 0);
  lessons.forEach(({ answers }, lesson) => {
    for (let item = 0; item < answers; item++) loss -= Math.log(chances[lesson][item] + HOPELESS) / answers;
  });
  return { weights, chances, loss };
}

/** The gradient of the loss, and the softmax's curvature with each lesson weighted by how far it is within reach. */
function derivatives(lessons: readonly SearchExample[], point: Point, { centre }: Bounds): [number[], number[][]] {
  const width = point.weights.length;
  const gradient = point.weights.map((weight, signal) => PULL * (weight - centre[signal]));
  const likely = point.chances.reduce(
    (sum, chances) => sum + chances.reduce((n, chance) => n + +(chance >= FAINT), 0),
    0,
  );
  const spread = new Float32Array(likely * width);
  const mean = new Float64Array(width);
  let used = 0;
  lessons.forEach(({ signals, answers }, lesson) => {
    const chances = point.chances[lesson];
    const present = usedIn(lessons[lesson]);
    mean.fill(0);
    for (const signal of present) {
      let sum = 0;
      for (let item = 0; item < chances.length; item++) sum += chances[item] * signals[item * width + signal];
      mean[signal] = sum;
    }
    let reach = 0;
    for (let item = 0; item < answers; item++) {
      const pull = chances[item] / (chances[item] + HOPELESS) / answers;
      for (let signal = 0; signal < width; signal++)
        gradient[signal] += pull * (mean[signal] - signals[item * width + signal]);
      reach += pull;
    }
    for (let item = 0; item < chances.length; item++) {
      if (Math.min(1, reach) * chances[item] < FAINT) continue;
      const root = Math.sqrt(reach * chances[item]);
      for (let index = 0; index < present.length; index++) {
        const signal = present[index];
        spread[used + signal] = root * (signals[item * width + signal] - mean[signal]);
      }
      used += width;
    }
  });
  const rows = { width, values: spread.subarray(0, used) };
  const curvature = symmetricProduct(rows, rows);
  for (let signal = 0; signal < width; signal++) curvature[signal][signal] += PULL;
  return [gradient, curvature];
}

/** The linear weights under which a softmax over each lesson's items best finds its answers, by projected Newton. */
export function fitSoftmax(lessons: readonly SearchExample[], start: number[], bounds: Bounds): number[] {
  const { lowest } = bounds;
  let point = pointAt(lessons, start, bounds);
  for (let step = 0; step < MAX_STEPS; step++) {
    const { weights, loss } = point;
    const [gradient, curvature] = derivatives(lessons, point, bounds);
    const held = weights.map((weight, signal) => weight < lowest[signal] + 0.01 && gradient[signal] > 0);
    const system = curvature.map((row, a) => row.map((value, b) => (a !== b && (held[a] || held[b]) ? 0 : value)));
    const newton = solve(
      system,
      gradient.map((slope) => [slope]),
    ).to1DArray();
    for (let stride = 1; stride > 0.01 && point.loss >= loss; stride /= 2) {
      const moved = weights.map((weight, signal) => Math.max(lowest[signal], weight - stride * newton[signal]));
      const next = pointAt(lessons, moved, bounds);
      if (next.loss < loss) point = next;
    }
    if (loss - point.loss < 1e-4 * lessons.length) break;
  }
  return point.weights;
}

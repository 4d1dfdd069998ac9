import { CHANNELS } from "../../plugin/ranking/model.js";
import { openNetwork, UNITS } from "../../plugin/ranking/network.js";
import { POOL } from "../../plugin/ranking/ranker.js";
import { LINKED, OWN, SIGNALS } from "../../plugin/ranking/signals.js";
import { topPlaces } from "../../plugin/top.js";
import { permutation, seededRandom } from "../random.js";
import { ndcgAtTen } from "../statistics.js";
import type { Exam, Lesson } from "./lessons.js";

const WEIGHTS = (SIGNALS + 1) * UNITS;
const OUTPUTS = SIGNALS * UNITS;
const EPOCHS = 4;
const BATCH = 16;
const RATE = 0.01;
const DECAY = 10;

/** The weights that data has to argue against: a linear mix of the blended links and of popularity. */
function prior(): Float32Array {
  const weights = new Float32Array(WEIGHTS);
  for (const signal of [LINKED, LINKED + CHANNELS, LINKED + 3 * CHANNELS]) weights[signal * UNITS] = 0.3;
  weights[OWN * UNITS] = 0.05;
  weights[(OWN + 3) * UNITS] = 0.1;
  weights[OUTPUTS] = 1;
  return weights;
}

function meanRow(lessons: Lesson[]): Float64Array {
  const sums = new Float64Array(SIGNALS);
  for (const { rows } of lessons.slice(0, 2000))
    for (let at = 0; at < rows.length; at++) sums[at % SIGNALS] += rows[at];
  return sums.map((sum, signal) => (signal < SIGNALS - 1 ? sum / sums[SIGNALS - 1] : 0));
}

/** Fits the network by softmax loss with Adam, and marks it on the exams. */
export function learn({ lessons, exams, seed }: { lessons: Lesson[]; exams: Exam[]; seed: number }): {
  weights: Float32Array;
  marks: number[];
} {
  const { kernel, areas } = openNetwork({
    weights: WEIGHTS,
    gradient: WEIGHTS,
    rows: POOL * SIGNALS,
    hidden: POOL * UNITS,
    scores: POOL,
  });
  const { weights, gradient, rows, hidden, scores } = areas;
  const forward = (lesson: Lesson): Float32Array => {
    const count = lesson.rows.length / SIGNALS;
    rows.set(lesson.rows);
    kernel.forward(rows.byteOffset, count, SIGNALS, weights.byteOffset, UNITS, hidden.byteOffset, scores.byteOffset);
    return scores.subarray(0, count);
  };
  const start = prior();
  weights.set(start);
  if (lessons.length > 0) {
    const random = seededRandom(seed);
    const means = meanRow(lessons);
    for (const lesson of lessons)
      for (let at = 0; at < lesson.rows.length; at += SIGNALS)
        for (let signal = 0; signal < SIGNALS; signal++) lesson.rows[at + signal] -= means[signal];
    for (let at = 0; at < OUTPUTS; at++) if (at % UNITS) weights[at] = 0.3 * (random() - 0.5);
    const [drift, energy] = [new Float32Array(WEIGHTS), new Float32Array(WEIGHTS)];
    const steps = Math.ceil((EPOCHS * lessons.length) / BATCH);
    let order: Int32Array = new Int32Array();
    for (let step = 1, next = 0; step <= steps; step++) {
      for (let taken = 0; taken < BATCH; taken++, next++) {
        if (next % lessons.length === 0) order = permutation(lessons.length, random);
        const lesson = lessons[order[next % lessons.length]];
        const slopes = forward(lesson);
        const best = Math.max(...slopes);
        let total = 0;
        for (let place = 0; place < slopes.length; place++) total += slopes[place] = Math.exp(slopes[place] - best);
        const share = 1 / Math.sqrt(lesson.wanted);
        for (let place = 0; place < slopes.length; place++) slopes[place] *= (share * lesson.targets.length) / total;
        for (const target of lesson.targets) slopes[target] -= share;
        kernel.backward(
          rows.byteOffset,
          slopes.length,
          SIGNALS,
          weights.byteOffset,
          UNITS,
          hidden.byteOffset,
          scores.byteOffset,
          gradient.byteOffset,
        );
      }
      const rate = (RATE * (1 - (step - 1) / steps) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
      for (let at = 0; at < WEIGHTS; at++) {
        const slope = gradient[at] / BATCH + (DECAY / lessons.length) * (weights[at] - start[at]);
        drift[at] = 0.9 * drift[at] + 0.1 * slope;
        energy[at] = 0.99 * energy[at] + 0.01 * slope * slope;
        weights[at] -= (rate * drift[at]) / (Math.sqrt(energy[at]) + 1e-4);
      }
      gradient.fill(0);
    }
    for (let at = 0; at < OUTPUTS; at++)
      weights[OUTPUTS - UNITS + (at % UNITS)] -= weights[at] * means[Math.floor(at / UNITS)];
  }
  const marks = exams.map((exam) => {
    const missed = new Array<number>(exam.wanted - exam.targets.length).fill(-1);
    return ndcgAtTen(Array.from(topPlaces(forward(exam), 10)), [...exam.targets, ...missed]);
  });
  return { weights: weights.slice(), marks };
}

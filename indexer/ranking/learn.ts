import { CHANNELS, TRAIT } from "../../plugin/ranking/model.js";
import { Network, softmax, UNITS, WEIGHTS } from "../../plugin/ranking/network.js";
import { LINKED, OWN, SIGNALS } from "../../plugin/ranking/signals.js";
import { topPlaces } from "../../plugin/top.js";
import { permutation, type Random } from "../random.js";
import { ndcgAtTen } from "../statistics.js";
import type { Lesson } from "./lessons.js";

/** Where the units' weights in the score start, and those of the constant signal. */
const OUTPUTS = SIGNALS * UNITS;
const BIASES = OUTPUTS - UNITS;

const EPOCHS = 6;
const BATCH = 16;
const RATE = 0.02;
/** With fewer lessons than this, the rate falls in proportion, and the weights stay near the prior. */
const AMPLE_LESSONS = 1_000;
/** The pull towards the prior, against the loss summed over all lessons. */
const DECAY = 10;

/** The weights that the data has to argue against: a linear mix of the blended links and of popularity. */
function prior(): Float32Array {
  const weights = new Float32Array(WEIGHTS);
  for (const weighting of [0, 1, 3]) weights[(LINKED + weighting * CHANNELS) * UNITS] = 0.3;
  weights[(OWN + TRAIT.demand) * UNITS] = 0.15;
  weights[OUTPUTS] = 1;
  return weights;
}

/** Subtracts from each signal but the constant its mean, in place, and returns the means. */
function centre(lessons: Lesson[]): Float64Array {
  const sums = new Float64Array(SIGNALS);
  const add = (rows: Float32Array): void => {
    for (let at = 0; at < rows.length; at += SIGNALS)
      for (let signal = 0; signal < SIGNALS; signal++) sums[signal] += rows[at + signal];
  };
  for (const { rows } of lessons) add(rows);
  const means = sums.map((sum, signal) => (signal < SIGNALS - 1 ? sum / sums[SIGNALS - 1] : 0));
  const subtract = (rows: Float32Array): void => {
    for (let at = 0; at < rows.length; at += SIGNALS)
      for (let signal = 0; signal < SIGNALS; signal++) rows[at + signal] -= means[signal];
  };
  for (const { rows } of lessons) subtract(rows);
  return means;
}

function scoresOf(network: Network, { rows }: Lesson): Float32Array {
  network.rows.set(rows);
  return network.forward(rows.length / SIGNALS);
}

/** Adds the gradient of −weight × Σ log softmax(scores)[target]. */
export function addGradient(network: Network, lesson: Lesson): void {
  const slopes = softmax(scoresOf(network, lesson));
  for (let place = 0; place < slopes.length; place++) slopes[place] *= lesson.weight * lesson.targets.length;
  for (const target of lesson.targets) slopes[target] -= lesson.weight;
  network.backward(slopes.length);
}

/** Adam, with a rate that falls evenly to zero. */
function descend(network: Network, lessons: Lesson[], start: Float32Array, random: Random): void {
  const { weights, gradient } = network;
  const [drift, energy] = [new Float32Array(WEIGHTS), new Float32Array(WEIGHTS)];
  const order = Array.from({ length: EPOCHS }, () => [...permutation(lessons.length, random)]).flat();
  const steps = Math.ceil(order.length / BATCH);
  const [fullRate, decay] = [RATE * Math.min(1, lessons.length / AMPLE_LESSONS), DECAY / lessons.length];
  for (let step = 1; step <= steps; step++) {
    gradient.fill(0);
    for (const lesson of order.slice((step - 1) * BATCH, step * BATCH)) addGradient(network, lessons[lesson]);
    const rate = (fullRate * (1 - (step - 1) / steps) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
    for (let at = 0; at < WEIGHTS; at++) {
      const slope = gradient[at] / BATCH + decay * (weights[at] - start[at]);
      drift[at] = 0.9 * drift[at] + 0.1 * slope;
      // The small term keeps an unused weight's figures out of the slow subnormal range.
      energy[at] = 0.99 * energy[at] + 0.01 * slope * slope + 1e-10;
      weights[at] -= (rate * drift[at]) / Math.sqrt(energy[at]);
    }
  }
}

/** Fits the network to the lessons, whose rows it changes. With none, it is the prior. */
export function learn(lessons: Lesson[], random: Random): Network {
  const network = new Network();
  const { weights } = network;
  weights.set(prior());
  if (lessons.length === 0) return network;
  const means = centre(lessons);
  for (let at = 0; at < OUTPUTS; at++) if (at % UNITS > 0) weights[at] = 0.3 * (random() - 0.5);
  descend(network, lessons, prior(), random);
  // Serving does not centre its rows, so the biases take the means in.
  for (let at = 0; at < BIASES; at++) weights[BIASES + (at % UNITS)] -= weights[at] * means[Math.floor(at / UNITS)];
  return network;
}

/** NDCG@10 of the network's order, for a lesson with one hidden item. */
export function mark(network: Network, lesson: Lesson): number {
  return lesson.targets.length ? ndcgAtTen(Array.from(topPlaces(scoresOf(network, lesson), 10)), lesson.targets) : 0;
}

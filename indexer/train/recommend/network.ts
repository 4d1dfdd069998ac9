import { CHANNELS, LINKED, OWN, RANKING_FEATURES, UNITS, WEIGHTS } from "../../../plugin/recommend/kernel-constants.js";
import { NETWORK, type NetworkKernel, TRAIT } from "../../../plugin/recommend/model.js";
import { type ArraySpec, type KernelInstance, loadKernelWith } from "../../../plugin/wasm/load.js";
import { permutation, type Random } from "../../numeric/random.js";
import { ndcgAtTen } from "../../numeric/statistics.js";
import type { RankingExample } from "./examples.js";

/** Where the units' weights in the score start, and those of the constant signal. */
const OUTPUTS = RANKING_FEATURES * UNITS;
const BIASES = OUTPUTS - UNITS;

const EPOCHS = 6;
const BATCH = 16;
const RATE = 0.02;
/** With fewer lessons than this, the rate falls in proportion, and the weights stay near the prior. */
const AMPLE_LESSONS = 1_000;
/** The pull towards the prior, against the loss summed over all lessons. */
const DECAY = 10;
/** The signals' means are taken from about this many lessons. */
const AVERAGED = 500;

const LEARNER = {
  ...NETWORK,
  means: [Float32Array, RANKING_FEATURES],
  gradient: [Float32Array, WEIGHTS],
  drift: [Float32Array, WEIGHTS],
  energy: [Float32Array, WEIGHTS],
  prior: [Float32Array, WEIGHTS],
} satisfies Record<string, ArraySpec>;

type Network = KernelInstance<NetworkKernel, typeof LEARNER>;

/** The weights that the data has to argue against: a linear mix of the blended links and of popularity. */
function prior(): Float32Array {
  const weights = new Float32Array(WEIGHTS);
  for (const weighting of [0, 1, 3]) weights[(LINKED + weighting * CHANNELS) * UNITS] = 0.3;
  weights[(OWN + TRAIT.demand) * UNITS] = 0.15;
  weights[OUTPUTS] = 1;
  return weights;
}

/** Of each signal but the constant. */
function meansOf(lessons: RankingExample[]): Float64Array {
  const sums = new Float64Array(RANKING_FEATURES);
  for (let lesson = 0; lesson < lessons.length; lesson += Math.ceil(lessons.length / AVERAGED)) {
    const { rows } = lessons[lesson];
    for (let at = 0; at < rows.length; at += RANKING_FEATURES)
      for (let signal = 0; signal < RANKING_FEATURES; signal++) sums[signal] += rows[at + signal];
  }
  return sums.map((sum, signal) => (signal < RANKING_FEATURES - 1 ? sum / sums[RANKING_FEATURES - 1] : 0));
}

/** Leaves the chance of each of the lesson's candidates in `scores`, and returns how many there are. */
function weigh({ run, arrays }: Network, { rows }: RankingExample): number {
  const count = rows.length / RANKING_FEATURES;
  arrays.rows.set(rows);
  run.centre(count);
  run.forward(count);
  run.softmax(count);
  return count;
}

/** Adds the gradient of −weight × Σ log softmax(scores)[target]. */
export function addGradient(network: Network, lesson: RankingExample): void {
  const count = weigh(network, lesson);
  const slopes = network.arrays.scores;
  for (let index = 0; index < count; index++) slopes[index] *= lesson.weight * lesson.targets.length;
  for (const target of lesson.targets) slopes[target] -= lesson.weight;
  network.run.backward(count);
}

/** Adam, with a rate that falls evenly to zero. */
function descend(network: Network, lessons: RankingExample[], random: Random): void {
  const order = Array.from({ length: EPOCHS }, () => [...permutation(lessons.length, random)]).flat();
  const steps = Math.ceil(order.length / BATCH);
  const fullRate = RATE * Math.min(1, lessons.length / AMPLE_LESSONS);
  for (let step = 1; step <= steps; step++) {
    for (const lesson of order.slice((step - 1) * BATCH, step * BATCH)) addGradient(network, lessons[lesson]);
    const rate = (fullRate * (1 - (step - 1) / steps) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
    network.run.step(rate, 1 / BATCH, DECAY / lessons.length);
  }
}

/** Fits the network to the lessons. With none, it is the prior. */
export function learn(lessons: RankingExample[], random: Random): Network {
  const network = loadKernelWith<NetworkKernel>("network")(LEARNER);
  const { weights, means } = network.arrays;
  weights.set(prior());
  if (lessons.length === 0) return network;
  network.arrays.prior.set(weights);
  means.set(meansOf(lessons));
  for (let at = 0; at < OUTPUTS; at++) if (at % UNITS > 0) weights[at] = 0.3 * (random() - 0.5);
  descend(network, lessons, random);
  // Serving does not centre its rows, so the biases take the means in.
  for (let at = 0; at < BIASES; at++) weights[BIASES + (at % UNITS)] -= weights[at] * means[Math.floor(at / UNITS)];
  means.fill(0);
  return network;
}

/** NDCG@10 of the network's order, for a lesson with one hidden item. */
export function mark(network: Network, lesson: RankingExample): number {
  if (lesson.targets.length === 0) return 0;
  const count = weigh(network, lesson);
  network.run.sort(count);
  return ndcgAtTen(Array.from(network.arrays.order.subarray(0, Math.min(10, count))), lesson.targets);
}

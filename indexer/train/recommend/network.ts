// Trains the ranking network with Adam, on the softmax loss of each example's hidden items among its candidates.

import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { UNITS } from "../../../plugin/recommend/kernel-constants.js";
import { type NetworkWeights, networkArrays, packWeights, softmax } from "../../../plugin/recommend/network.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import { permutation, type Random } from "../../numeric/random.js";
import { ndcgAtTen } from "../../numeric/statistics.js";
import type { RankingExample } from "./examples.js";

const EPOCHS = 6;
const BATCH = 16;
const RATE = 0.02;
/** With fewer examples than this, the rate falls in proportion, and the weights stay near the prior. */
const AMPLE_EXAMPLES = 1_000;
/** The weight decay towards the prior, against the loss summed over all examples. */
const DECAY = 10;
/** The features' means are taken from about this many examples. */
const AVERAGED = 500;

/** The weights that training starts from and decays to: a linear mix of the blended links and of popularity. */
const PRIOR: NetworkWeights = {
  inputs: {
    "links.blend.byRecency": Float32Array.of(0.3),
    "links.blend.byAge": Float32Array.of(0.3),
    "links.blend.evenly": Float32Array.of(0.3),
    "item.demand": Float32Array.of(0.15),
  },
  output: Float32Array.of(1),
};

export class Network {
  readonly arrays: Record<"weights" | "rows" | "scores" | "gradient", Float32Array>;
  private readonly run: Record<"forward" | "backward", (count: number, width: number) => void>;
  private readonly width: number;

  /** The last of the features is the constant 1. */
  constructor(private readonly names: string[]) {
    this.width = names.length;
    const { run, arrays } = loadKernelWith<Network["run"]>("network")({
      ...networkArrays(this.width),
      weights: packWeights(PRIOR, names),
      gradient: [Float32Array, (this.width + 2) * UNITS],
    });
    [this.run, this.arrays] = [run, arrays];
  }

  /** Centres the examples' rows in place. Without examples, the weights stay the prior. */
  fit(examples: RankingExample[], random: Random): void {
    if (examples.length === 0) return;
    const { weights } = this.arrays;
    const [prior, means, biases] = [weights.slice(), this.centre(examples), this.width * UNITS];
    for (let at = UNITS; at < weights.length; at++) if (at % UNITS > 0) weights[at] = 0.3 * (random() - 0.5);
    this.descend(examples, prior, random);
    // Serving does not centre its rows, so the biases take the means in.
    for (let at = UNITS; at < biases; at++)
      weights[biases + (at % UNITS)] -= weights[at] * means[Math.floor(at / UNITS) - 1];
  }

  weights(): NetworkWeights {
    const row = (index: number): Float32Array => this.arrays.weights.slice(index * UNITS, (index + 1) * UNITS);
    return { inputs: Object.fromEntries(this.names.map((name, column) => [name, row(column + 1)])), output: row(0) };
  }

  ndcgOf({ rows, targets }: RankingExample): number {
    return targets.length === 0 ? 0 : ndcgAtTen([...topIndexes(this.score(rows), 10)], targets);
  }

  /** Adds the gradient of −weight × Σ log softmax(scores)[target]. */
  addGradient({ rows, targets, weight }: RankingExample): void {
    const slopes = softmax(this.score(rows));
    for (let index = 0; index < slopes.length; index++) slopes[index] *= weight * targets.length;
    for (const target of targets) slopes[target] -= weight;
    this.run.backward(slopes.length, this.width);
  }

  private score(rows: Float32Array): Float32Array {
    this.arrays.rows.set(rows);
    this.run.forward(rows.length / this.width, this.width);
    return this.arrays.scores.subarray(0, rows.length / this.width);
  }

  /** Subtracts the mean from each feature but the constant, and returns the means. */
  private centre(examples: RankingExample[]): Float64Array {
    const { width } = this;
    const sums = new Float64Array(width);
    for (let index = 0; index < examples.length; index += Math.ceil(examples.length / AVERAGED))
      for (const [cell, value] of examples[index].rows.entries()) sums[cell % width] += value;
    const means = sums.map((sum, column) => (column < width - 1 ? sum / sums[width - 1] : 0));
    for (const { rows } of examples) {
      for (let cell = 0; cell < rows.length; ) for (let column = 0; column < width; ) rows[cell++] -= means[column++];
    }
    return means;
  }

  /** Adam, with a rate that falls evenly to zero. */
  private descend(examples: RankingExample[], prior: Float32Array, random: Random): void {
    const { weights, gradient } = this.arrays;
    const [first, second] = [new Float64Array(weights.length), new Float64Array(weights.length)];
    const order = Array.from({ length: EPOCHS }, () => [...permutation(examples.length, random)]).flat();
    const steps = Math.ceil(order.length / BATCH);
    const fullRate = RATE * Math.min(1, examples.length / AMPLE_EXAMPLES);
    for (let step = 1; step <= steps; step++) {
      for (const index of order.slice((step - 1) * BATCH, step * BATCH)) this.addGradient(examples[index]);
      const rate = (fullRate * (1 - (step - 1) / steps) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
      for (let at = 0; at < weights.length; at++) {
        const slope = gradient[at] / BATCH + (DECAY / examples.length) * (weights[at] - prior[at]);
        first[at] = 0.9 * first[at] + 0.1 * slope;
        second[at] = 0.99 * second[at] + 0.01 * slope * slope + 1e-10;
        weights[at] -= (rate * first[at]) / Math.sqrt(second[at]);
      }
      gradient.fill(0);
    }
  }
}

// Trains a ranking network with Adam, on the softmax loss of each example's hidden items among its candidates.

import { UNITS } from "../../../plugin/recommend/kernel-constants.js";
import type { ItemModel, ListName } from "../../../plugin/recommend/model.js";
import {
  MOST_ROWS,
  type NetworkWeights,
  networkArrays,
  packWeights,
  softmax,
} from "../../../plugin/recommend/network.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import { permutation, type Random } from "../../numeric/random.js";

const EPOCHS = 10;
const BATCH = 32;
const RATE = 0.004;
/** The weight decay towards the prior, against the loss summed over all examples. */
const DECAY = 3;
/** With fewer examples than this, the rate falls in proportion, and the weights stay near the prior. */
const AMPLE_EXAMPLES = 1_000;
/** The features' means are taken from about this many examples. */
const AVERAGED = 1_000;

/** An example holds each feature as a byte, in steps of one over this. */
export const STEPS = 16;

/** The candidates of one case. */
export interface RankingExample {
  /** A row of features for each. */
  rows: Uint8Array;
  /** What is added to each score: the logarithm of how many candidates it stands for. */
  offsets: number[];
  /** Of each in the loss. 0 unless it is a hidden item. */
  weights: number[];
}

/** The weights that training starts from and decays to: a linear mix of links, popularity and the user's own items. */
export function priorWeights(list: ListName, { repeatShare }: ItemModel): NetworkWeights {
  const links =
    list === "cart"
      ? { "links.blend.evenly": 0.5, "links.orderRegression.evenly": 0.5 }
      : { "links.blend.byRecency": 0.35, "links.blend.byAge": 0.2, "links.blend.evenly": 0.35 };
  const mix = { ...links, "item.demand": 0.15, "repeat.count": Math.min(2.5, 12 * repeatShare), bias: 0 };
  const inputs = Object.fromEntries(Object.entries(mix).map(([name, weight]) => [name, Float32Array.of(weight)]));
  return { inputs, output: Float32Array.of(1) };
}

interface NetworkKernel {
  decode(count: number, width: number, step: number): void;
  forward(count: number, columns: number): void;
  backward(count: number, columns: number): void;
}

/** Each feature's mean, and whether it has more than one value. */
function survey(examples: RankingExample[], width: number): { means: Float64Array; varies: Uint8Array } {
  const [sums, varies] = [new Float64Array(width), new Uint8Array(width)];
  let count = 0;
  for (let index = 0; index < examples.length; index += Math.ceil(examples.length / AVERAGED)) {
    const [{ rows }, { rows: first }] = [examples[index], examples[0]];
    for (let cell = 0; cell < rows.length; count++) {
      for (let column = 0; column < width; column++, cell++) {
        sums[column] += rows[cell];
        varies[column] |= Number(rows[cell] !== first[column]);
      }
    }
  }
  return { means: sums.map((sum) => sum / STEPS / count || 0), varies };
}

export class Network {
  readonly arrays: Record<"weights" | "scores" | "gradient" | "shifts", Float32Array> & { bytes: Uint8Array };
  private readonly run: NetworkKernel;
  /** The features that it reads: those of the prior, and those that vary in this shop. The constant 1 is the last. */
  private readonly used: string[];
  private readonly width: number;

  constructor(
    private readonly names: string[],
    prior: NetworkWeights,
    private readonly examples: RankingExample[],
  ) {
    const width = names.length;
    const { means, varies } = survey(examples, width);
    this.used = names.filter((name, column) => varies[column] || prior.inputs[name]);
    const inputs = Object.fromEntries(this.used.map((name) => [name, prior.inputs[name] ?? new Float32Array()]));
    const { run, arrays } = loadKernelWith<NetworkKernel>("network")({
      ...networkArrays(width),
      ...packWeights({ inputs, output: prior.output }, names),
      gradient: [Float32Array, (this.used.length + 2) * UNITS],
      bytes: [Uint8Array, MOST_ROWS * width],
      // Centred features train faster.
      shifts: Float32Array.from(means, (mean, column) => (column < width - 1 ? -mean : 0)),
    });
    [this.run, this.arrays, this.width] = [run, arrays, width];
  }

  /** Adam, with a rate that falls evenly to zero. Without examples, the weights stay the prior. */
  fit(random: Random): void {
    const { examples } = this;
    if (examples.length === 0) return;
    const { weights, gradient } = this.arrays;
    const prior = weights.slice();
    for (let at = UNITS; at < weights.length; at++) if (at % UNITS > 0) weights[at] = 0.2 * (random() - 0.5);
    const [first, second] = [new Float64Array(weights.length), new Float64Array(weights.length)];
    const order = Array.from({ length: EPOCHS }, () => [...permutation(examples.length, random)]).flat();
    const steps = Math.ceil(order.length / BATCH);
    const fullRate = RATE * Math.min(1, examples.length / AMPLE_EXAMPLES);
    const decay = DECAY / examples.length;
    for (let step = 1; step <= steps; step++) {
      for (const index of order.slice((step - 1) * BATCH, step * BATCH)) this.addGradient(examples[index]);
      const rate = (fullRate * (1 - (step - 1) / steps) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
      for (let at = 0; at < weights.length; at++) {
        const slope = gradient[at] / BATCH + decay * (weights[at] - prior[at]);
        first[at] = 0.9 * first[at] + 0.1 * slope;
        second[at] = 0.99 * second[at] + 0.01 * slope * slope + 1e-10;
        weights[at] -= (rate * first[at]) / Math.sqrt(second[at]);
        // Arithmetic on subnormal numbers is slow, and an unused weight would decay into them.
        if (Math.abs(weights[at]) < 1e-12) weights[at] = 0;
      }
      gradient.fill(0);
    }
  }

  /** Serving does not centre its rows, so the bias takes the means in. */
  weights(): NetworkWeights {
    const { weights, shifts } = this.arrays;
    const row = (index: number): Float32Array => weights.slice(index * UNITS, (index + 1) * UNITS);
    const inputs = Object.fromEntries(this.used.map((name, index) => [name, row(index + 1)]));
    for (const name of this.used) {
      const shift = shifts[this.names.indexOf(name)];
      for (let unit = 0; unit < UNITS; unit++) inputs.bias[unit] += shift * inputs[name][unit];
    }
    return { inputs, output: row(0) };
  }

  /** Adds the gradient of −Σ weights × log softmax(scores + offsets). */
  addGradient({ rows, offsets, weights }: RankingExample): void {
    const slopes = this.score(rows);
    let total = 0;
    for (let index = 0; index < slopes.length; index++) {
      slopes[index] += offsets[index];
      total += weights[index];
    }
    softmax(slopes);
    for (let index = 0; index < slopes.length; index++) slopes[index] = total * slopes[index] - weights[index];
    this.run.backward(slopes.length, this.used.length);
  }

  /** The next call overwrites the scores. */
  score(rows: Uint8Array): Float32Array {
    const count = rows.length / this.width;
    this.arrays.bytes.set(rows);
    this.run.decode(count, this.width, 1 / STEPS);
    this.run.forward(count, this.used.length);
    return this.arrays.scores.subarray(0, count);
  }
}

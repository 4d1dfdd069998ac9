// Trains a ranking network with Adam, on the softmax loss of each example's hidden items among its candidates.

import { UNITS } from "../../../plugin/recommend/kernel-constants.js";
import type { ItemModel, ListName } from "../../../plugin/recommend/model.js";
import { MOST_ROWS, type NetworkWeights } from "../../../plugin/recommend/network.js";
import { type ArraySpec, loadKernelWith } from "../../../plugin/wasm/load.js";
import { permutation, type Random } from "../../numeric/random.js";
import { HEADER_BYTES, type PackedExample, STEPS, survey } from "./packed-examples.js";

const EPOCHS = 10;
const BATCH = 32;
const RATE = 0.004;
/** How fast Adam forgets the slope, and its square. */
const MOMENT_RATES = [0.1, 0.01] as const;
/** The weight decay towards the prior, against the loss summed over all examples. */
const DECAY = 3;
/** With fewer examples than this, the rate falls in proportion, and the weights stay near the prior. */
const AMPLE_EXAMPLES = 1_000;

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
  configure(features: number, width: number, step: number): void;
  narrow(count: number, wideWidth: number, start: number): void;
  roundWeights(): void;
  forward(start: number, count: number): void;
  addGradient(start: number, count: number): void;
  adam(rate: number, share: number, decay: number, firstRate: number, secondRate: number): void;
}

/** `width` is the number of `columns` rounded up to a multiple of 8. */
function loadNetwork(columns: number[], width: number, wideWidth: number, exampleBytes: number) {
  const parameters: ArraySpec<Float32Array> = [Float32Array, (width + 1) * UNITS];
  const kernel = loadKernelWith<NetworkKernel>("network")({
    weights: parameters,
    prior: parameters,
    gradient: parameters,
    firstMoments: parameters,
    secondMoments: parameters,
    wideRows: [Uint8Array, MOST_ROWS * wideWidth],
    columns: Int32Array.from(columns),
    examples: [Uint8Array, exampleBytes + (MOST_ROWS + 1) * width],
    means: [Uint16Array, width],
    rows: [Uint16Array, MOST_ROWS * width],
    pairedRows: [Uint16Array, MOST_ROWS * width],
    pairedWeights: [Uint16Array, width * UNITS],
    pairedSlopes: [Uint16Array, MOST_ROWS * UNITS],
    hidden: [Float32Array, (MOST_ROWS + 1) * UNITS],
    scores: [Float32Array, MOST_ROWS],
  });
  kernel.run.configure(columns.length, width, 1 / STEPS);
  return kernel;
}

export class Network {
  readonly run: NetworkKernel;
  readonly arrays: ReturnType<typeof loadNetwork>["arrays"];
  /** The features that it reads, which are those of the prior and those that vary in this shop, with their weights. */
  private readonly inputs: { name: string; mean: number; weights: Float32Array }[];
  /** By example: its number of rows, and where it starts in the kernel. The rows of `score` follow the last. */
  private readonly counts: Int32Array;
  private readonly starts: Uint32Array;

  /** The last of the `names` is the constant 1. */
  constructor(
    private readonly names: string[],
    prior: NetworkWeights,
    examples: PackedExample[],
  ) {
    const { means, varies } = survey(examples, names.length);
    // Centred features train faster.
    means[names.length - 1] = 0;
    const columns = [...names.keys()].filter((column) => varies[column] || prior.inputs[names[column]]);
    const width = 8 * Math.ceil(columns.length / 8);
    const counts = Int32Array.from(examples, ({ length }) => length / (HEADER_BYTES + names.length));
    const starts = new Uint32Array(counts.length + 1);
    for (const [index, count] of counts.entries()) starts[index + 1] = starts[index] + count * (HEADER_BYTES + width);
    const { run, arrays } = loadNetwork(columns, width, names.length, starts[counts.length]);
    [this.run, this.arrays, this.counts, this.starts] = [run, arrays, counts, starts];
    for (const [index, example] of examples.entries()) {
      const header = HEADER_BYTES * counts[index];
      arrays.examples.set(example.subarray(0, header), starts[index]);
      this.loadRows(example.subarray(header), starts[index] + header);
    }
    this.inputs = columns.map((column, index) => ({
      name: names[column],
      mean: means[column] / STEPS,
      weights: arrays.weights.subarray((index + 1) * UNITS, (index + 2) * UNITS),
    }));
    arrays.means.set(columns.map((column) => means[column]));
    arrays.weights.set(prior.output);
    for (const { name, weights } of this.inputs) weights.set(prior.inputs[name] ?? []);
    arrays.prior.set(arrays.weights);
    run.roundWeights();
  }

  /** Adam, with a rate that falls evenly to zero. Without examples, the weights stay the prior. */
  fit(random: Random): void {
    const { run, counts, starts } = this;
    const examples = counts.length;
    if (examples === 0) return;
    for (const { weights } of this.inputs)
      for (let unit = 1; unit < UNITS; unit++) weights[unit] = 0.2 * (random() - 0.5);
    run.roundWeights();
    const order = new Int32Array(EPOCHS * examples);
    for (let epoch = 0; epoch < EPOCHS; epoch++) order.set(permutation(examples, random), epoch * examples);
    const steps = Math.ceil(order.length / BATCH);
    const fullRate = RATE * Math.min(1, examples / AMPLE_EXAMPLES);
    for (let step = 1; step <= steps; step++) {
      for (const index of order.subarray((step - 1) * BATCH, step * BATCH))
        run.addGradient(starts[index], counts[index]);
      const [first, second] = MOMENT_RATES.map((rate) => 1 - (1 - rate) ** step);
      const rate = (fullRate * (1 - (step - 1) / steps) * Math.sqrt(second)) / first;
      run.adam(rate, 1 / BATCH, DECAY / examples, ...MOMENT_RATES);
    }
  }

  /** Serving does not centre its rows, so the bias takes the means in. */
  weights(): NetworkWeights {
    const inputs = Object.fromEntries(this.inputs.map(({ name, weights }) => [name, weights.slice()]));
    for (const { mean, weights } of this.inputs)
      for (let unit = 0; unit < UNITS; unit++) inputs.bias[unit] -= mean * weights[unit];
    return { inputs, output: this.arrays.weights.slice(0, UNITS) };
  }

  /** The next call overwrites the scores. */
  score(rows: Uint8Array): Float32Array {
    const [start, count] = [this.starts[this.counts.length], rows.length / this.names.length];
    this.loadRows(rows, start);
    this.run.forward(start, count);
    return this.arrays.scores.subarray(0, count);
  }

  private loadRows(rows: Uint8Array, start: number): void {
    this.arrays.wideRows.set(rows);
    this.run.narrow(rows.length / this.names.length, this.names.length, start);
  }
}

// An instance of ranking.kernel.ts for one model: where its inputs lie, and the copying of the model and of a user's
// links into it.

import { loadKernelWith } from "../wasm/load.js";
import { featureParts, TYPE_WEIGHTINGS, WEIGHTINGS } from "./features.js";
import { CHANNELS, INPUT_BITS, MOST_LINKS, SAMPLED_DAYS, UNITS } from "./kernel-constants.js";
import { type ItemLinks, LISTS, type RankingModel } from "./model.js";
import { MOST_ROWS, packWeights } from "./network.js";
import { MOST_SEEDS, type UserFeatures } from "./seeds.js";

/** The seed items, and the trend. */
const MOST_SOURCES = MOST_SEEDS + 1;
const WAYS = [...Object.values(WEIGHTINGS), ...Object.values(TYPE_WEIGHTINGS)];

interface Exports {
  setUp(ofRow: number, ofItem: number, ofCandidate: number, ofUser: number): void;
  findAll(sourceCount: number, bestsellerCount: number, channel: number): number;
  keepPool(size: number, count: number): number;
  startRows(count: number, stride: number): void;
  gather(source: number, column: number, whole: number, half: number, ways: number): void;
  countUpTo(count: number, stride: number, column: number, day: number, halfAge: number, scale: number): void;
  finishRows(count: number): void;
  writeInputs(count: number): void;
  score(count: number, network: number): void;
  sortByScore(count: number): void;
  toInputs(features: number, count: number, inputs: number): void;
  toBytes(inputs: number, count: number, steps: number, at: number): void;
}

/** The names of the inputs in each part, with empty ones up to the lengths that the kernel wants. */
function layOut(model: RankingModel): Record<"row" | "item" | "candidate" | "user", string[]> {
  const padded = (names: string[], multiple: number): string[] =>
    Array.from({ length: multiple * Math.ceil(names.length / multiple) }, (_, at) => names[at] ?? "");
  const parts = featureParts(model);
  const [row, item] = [padded(parts.row, 8), padded(parts.item, 8)];
  return { row, item, candidate: padded([...row, ...item], 32), user: padded(parts.user, 32) };
}

function instantiate(model: RankingModel) {
  const count = model.bestsellers.length;
  const { row, item, candidate, user } = layOut(model);
  const names = [...candidate, ...user];
  const { run, arrays } = loadKernelWith<Exports>("ranking")({
    linkCounts: [Int32Array, MOST_SOURCES],
    sourceWeights: [Float32Array, MOST_SOURCES],
    weightings: [Float32Array, MOST_SOURCES * WAYS.length],
    linkItems: [Int32Array, MOST_SOURCES * MOST_LINKS],
    linkStrengths: [Uint8Array, MOST_SOURCES * MOST_LINKS * CHANNELS],
    tallies: [Int32Array, 256],
    hits: [Int32Array, 2 * MOST_LINKS],
    rowItems: [Int32Array, MOST_ROWS],
    rows: [Float32Array, MOST_ROWS * row.length],
    userFeatures: [Float32Array, user.length],
    userInputs: [Int16Array, user.length],
    inputs: [Int16Array, MOST_ROWS * candidate.length],
    inputBytes: [Uint8Array, MOST_ROWS * names.length],
    weights: [Int16Array, LISTS.length * names.length * UNITS],
    outputs: [Float32Array, LISTS.length * UNITS],
    hidden: [Int32Array, (1 + MOST_ROWS) * UNITS],
    scores: [Float32Array, MOST_ROWS],
    order: [Int32Array, MOST_ROWS],
    itemInputs: [Int16Array, count * item.length],
    rowCounts: [Float32Array, count],
    sampledDays: [Float32Array, count * SAMPLED_DAYS],
    freshness: [Float32Array, count],
    allowed: [Int32Array, Math.ceil(count / 32)],
    bestsellers: [Int32Array, count],
    marks: [Float32Array, count],
    rough: [Float32Array, count],
    found: [Int32Array, count],
  });
  run.setUp(row.length, item.length, candidate.length, user.length);
  for (const [index, list] of LISTS.entries()) {
    const network = model.networks[list];
    if (!network) continue;
    const { weights, output } = packWeights(network, names);
    arrays.weights.set(weights, index * weights.length);
    arrays.outputs.set(output, index * UNITS);
  }
  return { run, arrays, stride: row.length };
}

export class RankingKernel {
  readonly run: Exports;
  readonly arrays: ReturnType<typeof instantiate>["arrays"];
  /** How many floats apart the candidates' rows lie. */
  readonly stride: number;
  /** How many features each part really has. */
  private readonly widths: Record<"row" | "item" | "user", number>;
  private user?: UserFeatures;

  /** `copyItems` has yet to be called for all items. */
  constructor(model: RankingModel) {
    ({ run: this.run, arrays: this.arrays, stride: this.stride } = instantiate(model));
    const { row, item, user } = featureParts(model);
    this.widths = { row: row.length, item: item.length, user: user.length };
  }

  /** Takes in the model's figures of up to `MOST_ROWS` items. */
  copyItems({ features, freshness, sampledDays }: RankingModel, start: number, end: number): void {
    const { run, arrays } = this;
    const { rows, itemInputs } = arrays;
    const width = itemInputs.length / freshness.length;
    for (const [column, values] of Object.values(features).entries())
      for (let item = start; item < end; item++) rows[(item - start) * width + column] = values[item];
    run.toInputs(rows.byteOffset, (end - start) * width, itemInputs.byteOffset + 2 * start * width);
    arrays.rowCounts.set(features.count.subarray(start, end), start);
    arrays.freshness.set(freshness.subarray(start, end), start);
    arrays.sampledDays.set(sampledDays.subarray(start * SAMPLED_DAYS, end * SAMPLED_DAYS), start * SAMPLED_DAYS);
  }

  /** One candidate's inputs, in the order of `featureNames`. */
  inputsOf(index: number): number[] {
    const { inputs, userInputs } = this.arrays;
    const { row, item, user } = this.widths;
    const own = inputs.subarray((index * inputs.length) / MOST_ROWS);
    const parts = [own.subarray(0, row), own.subarray(this.stride, this.stride + item), userInputs.subarray(0, user)];
    return parts.flatMap((part) => Array.from(part, (input) => input / 2 ** INPUT_BITS));
  }

  /** The same for several, as bytes in steps of one over `steps`. */
  bytesOf(indexes: readonly number[], steps: number): Uint8Array {
    const { inputs, userInputs, inputBytes } = this.arrays;
    const { row, item, user } = this.widths;
    let at = 0;
    for (const index of indexes) {
      const own = inputs.byteOffset + (index * inputs.byteLength) / MOST_ROWS;
      this.run.toBytes(own, row, steps, at);
      this.run.toBytes(own + 2 * this.stride, item, steps, at + row);
      this.run.toBytes(userInputs.byteOffset, user, steps, at + row + item);
      at += row + item + user;
    }
    return inputBytes.slice(0, at);
  }

  /** Makes the sources those of this user: the links of each seed item, and then the trend. */
  load(user: UserFeatures): void {
    if (user === this.user) return;
    this.user = user;
    const { seeds, links } = user;
    const { weightings, sourceWeights } = this.arrays;
    for (let source = 0; source < seeds.length; source++) this.loadLinks(source, links[source]);
    this.loadLinks(seeds.length, user.trend);
    for (let source = 0; source < seeds.length; source++) {
      sourceWeights[source] = seeds[source].weight;
      for (let way = 0; way < WAYS.length; way++) weightings[source * WAYS.length + way] = WAYS[way](seeds[source]);
    }
    sourceWeights[seeds.length] = weightings[seeds.length * WAYS.length] = 1;
  }

  private loadLinks(source: number, links: ItemLinks | undefined): void {
    const { linkCounts, linkItems, linkStrengths } = this.arrays;
    linkCounts[source] = links ? links.items.length : 0;
    if (!links) return;
    linkItems.set(links.items, source * MOST_LINKS);
    linkStrengths.set(links.strengths, source * MOST_LINKS * CHANNELS);
  }
}

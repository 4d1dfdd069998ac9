// An instance of ranking.kernel.ts for one model, and the copying of a user's links into it.

import { loadKernelWith } from "../wasm/load.js";
import { featureParts, TYPE_WEIGHTINGS, WEIGHTINGS } from "./features.js";
import { CHANNELS, MOST_LINKS, UNITS } from "./kernel-constants.js";
import { type ItemLinks, LISTS, type RankingModel } from "./model.js";
import { MOST_ROWS } from "./network.js";
import { MOST_SEEDS, type UserFeatures } from "./seeds.js";

/** The seed items, and the trend. */
const MOST_SOURCES = MOST_SEEDS + 1;
/** For how many items the first layer's sums are kept: 2 MiB. */
const MOST_SLOTS = 2 ** 14;
const WAYS = [...Object.values(WEIGHTINGS), ...Object.values(TYPE_WEIGHTINGS)];

interface Exports {
  setUp(stride: number, rowWidth: number, itemWidth: number, userWidth: number, items: number, slots: number): void;
  findAll(sourceCount: number, bestsellerCount: number, channel: number): number;
  keepPool(size: number, count: number): number;
  startRows(count: number, stride: number): void;
  gather(source: number, column: number, whole: number, half: number, ways: number): void;
  countUpTo(count: number, stride: number, column: number, day: number, halfAge: number, scale: number): void;
  finishRows(count: number): void;
  score(count: number, network: number): void;
  sortByScore(count: number): void;
  writeInputs(index: number): void;
  writeInputBytes(index: number, row: number, steps: number): void;
}

/** The weights of each list's network, in the order of `names`. A feature without weights gets zeros. */
function packNetworks({ networks }: RankingModel, names: string[]): Float32Array {
  const packed = new Float32Array(LISTS.length * (1 + names.length) * UNITS);
  for (const [index, list] of LISTS.entries()) {
    const rows = [networks[list]?.output, ...names.map((name) => networks[list]?.inputs[name])];
    for (const [row, weights = []] of rows.entries()) packed.set(weights, (index * rows.length + row) * UNITS);
  }
  return packed;
}

function instantiate(model: RankingModel) {
  const { bestsellers, freshness, sampledDays, features } = model;
  const [count, columns] = [bestsellers.length, Object.values(features)];
  const { row, item, user } = featureParts(model);
  const names = [...row, ...item, ...user];
  const stride = 16 * Math.ceil(row.length / 16);
  const slots = Math.min(MOST_SLOTS, 2 ** Math.ceil(Math.log2(1 + LISTS.length * count)));
  const { run, arrays } = loadKernelWith<Exports>("ranking")({
    linkCounts: [Int32Array, MOST_SOURCES],
    sourceWeights: [Float32Array, MOST_SOURCES],
    weightings: [Float32Array, MOST_SOURCES * WAYS.length],
    linkItems: [Int32Array, MOST_SOURCES * MOST_LINKS],
    linkStrengths: [Uint8Array, MOST_SOURCES * MOST_LINKS * CHANNELS],
    tallies: [Int32Array, 256],
    hits: [Int32Array, 2 * MOST_LINKS],
    rowItems: [Int32Array, MOST_ROWS],
    rows: [Float32Array, MOST_ROWS * stride],
    userFeatures: [Float32Array, user.length],
    networks: packNetworks(model, names),
    userUnits: [Float32Array, UNITS],
    hidden: [Float32Array, MOST_ROWS * UNITS],
    scores: [Float32Array, MOST_ROWS],
    order: [Int32Array, MOST_ROWS],
    inputs: [Float32Array, names.length],
    inputBytes: [Uint8Array, MOST_ROWS * names.length],
    itemUnits: [Float32Array, slots * UNITS],
    slotKeys: [Int32Array, slots],
    itemFeatures: [Float32Array, count * columns.length],
    rowCounts: features.count,
    sampledDays,
    freshness,
    allowed: [Int32Array, Math.ceil(count / 32)],
    bestsellers: [Int32Array, count],
    marks: [Float32Array, count],
    rough: [Float32Array, count],
    found: [Int32Array, count],
  });
  run.setUp(stride, row.length, item.length, user.length, count, slots);
  const { itemFeatures } = arrays;
  for (const [column, values] of columns.entries())
    for (let at = 0; at < count; at++) itemFeatures[at * columns.length + column] = values[at];
  return { run, arrays, stride };
}

export class RankingKernel {
  readonly run: Exports;
  readonly arrays: ReturnType<typeof instantiate>["arrays"];
  /** How many floats apart the candidates' rows lie. */
  readonly stride: number;
  private user?: UserFeatures;

  constructor(model: RankingModel) {
    ({ run: this.run, arrays: this.arrays, stride: this.stride } = instantiate(model));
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

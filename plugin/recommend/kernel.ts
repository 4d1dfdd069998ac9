// An instance of ranking.kernel.ts for one model, and the copying of a user's links into it.

import { loadKernelWith } from "../wasm/load.js";
import { TYPE_WEIGHTINGS, WEIGHTINGS } from "./features.js";
import { CHANNELS, MOST_LINKS } from "./kernel-constants.js";
import type { ItemLinks, ItemModel } from "./model.js";
import { MOST_ROWS, networkArrays } from "./network.js";
import { MOST_SEEDS, type UserFeatures } from "./seeds.js";

/** The seed items, and the trend. */
const MOST_SOURCES = MOST_SEEDS + 1;
const WAYS = [...Object.values(WEIGHTINGS), ...Object.values(TYPE_WEIGHTINGS)];

interface Exports {
  findAll(sourceCount: number, itemCount: number, channel: number): number;
  keepPool(size: number, count: number): number;
  startRows(count: number, width: number, itemColumn: number, itemWidth: number): void;
  gather(source: number, column: number, whole: number, half: number, ways: number): void;
  finishRows(count: number, width: number): void;
  forward(count: number, columns: number): void;
}

function instantiate({ bestsellers, freshness, features }: ItemModel, width: number) {
  const [count, columns] = [bestsellers.length, Object.values(features)];
  const kernel = loadKernelWith<Exports>("ranking")({
    ...networkArrays(width),
    tallies: [Int32Array, 256],
    linkCounts: [Int32Array, MOST_SOURCES],
    sourceWeights: [Float32Array, MOST_SOURCES],
    weightings: [Float32Array, MOST_SOURCES * WAYS.length],
    linkItems: [Int32Array, MOST_SOURCES * MOST_LINKS],
    linkStrengths: [Uint8Array, MOST_SOURCES * MOST_LINKS * CHANNELS],
    hits: [Int32Array, 2 * MOST_LINKS],
    rowItems: [Int32Array, MOST_ROWS],
    template: [Float32Array, width],
    itemFeatures: [Float32Array, count * columns.length],
    bestsellers,
    freshness,
    allowed: [Uint8Array, count],
    sums: [Float32Array, count],
    rough: [Float32Array, count],
    found: [Int32Array, count],
    rowOf: [Int32Array, count],
  });
  const { itemFeatures } = kernel.arrays;
  for (const [column, values] of columns.entries())
    for (let item = 0; item < count; item++) itemFeatures[item * columns.length + column] = values[item];
  return kernel;
}

export class RankingKernel {
  readonly run: Exports;
  readonly arrays: ReturnType<typeof instantiate>["arrays"];
  private user?: UserFeatures;

  /** `width` is the number of features in a row. */
  constructor(model: ItemModel, width: number) {
    ({ run: this.run, arrays: this.arrays } = instantiate(model, width));
  }

  /** Makes the sources those of this user: the links of each seed item, and then the trend. */
  load(user: UserFeatures): void {
    if (user === this.user) return;
    this.user = user;
    const { weightings } = this.arrays;
    for (const [source, seed] of user.seeds.entries()) {
      this.loadSource(source, user.links[source], seed.weight);
      for (let way = 0; way < WAYS.length; way++) weightings[source * WAYS.length + way] = WAYS[way](seed);
    }
    this.loadSource(user.seeds.length, user.trend, 1);
    weightings[user.seeds.length * WAYS.length] = 1;
  }

  private loadSource(source: number, links: ItemLinks | undefined, weight: number): void {
    const { linkCounts, sourceWeights, linkItems, linkStrengths } = this.arrays;
    linkCounts[source] = links?.items.length ?? 0;
    if (!links) return;
    sourceWeights[source] = weight;
    linkItems.set(links.items, source * MOST_LINKS);
    linkStrengths.set(links.strengths, source * MOST_LINKS * CHANNELS);
  }
}

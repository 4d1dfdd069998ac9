import { topIndexes } from "../numeric/top-k.js";
import { loadKernelWith } from "../wasm/load.js";
import {
  featureNames,
  PAIR_FEATURES,
  REPEAT_FEATURES,
  TYPE_WEIGHTINGS,
  USER_FEATURES,
  WEIGHTINGS,
} from "./features.js";
import { CHANNELS, Channel, MOST_LINKS } from "./kernel-constants.js";
import type { ItemLinks, ListName, RankingModel } from "./model.js";
import { MOST_ROWS, networkArrays, type PackedWeights, packWeights, softmax } from "./network.js";
import { MOST_SEEDS, type UserFeatures } from "./seeds.js";

/** How many candidates the network scores for a list: those that links lead to, and those of the user's own history. */
const POOL = 100;
const OWN_POOL = 100;
/** With fewer repeats than this, a shop's customers do not come back for the same item. */
export const FEW_REPEATS = 0.01;
/** The seed items, and the trend. */
const MOST_SOURCES = MOST_SEEDS + 1;

const [WHOLE, HALF] = [Object.values(WEIGHTINGS), Object.values(TYPE_WEIGHTINGS)];
const WAYS = [...WHOLE, ...HALF];
const TREND_COLUMN = (WHOLE.length + HALF.length / 2) * CHANNELS;
const [REPEATS, PAIRS, USERS] = [
  Object.values(REPEAT_FEATURES),
  Object.values(PAIR_FEATURES),
  Object.values(USER_FEATURES),
];

/** Which items may be listed: those with a 1 in `allowed` that are not in `excluded`. */
export interface Eligibility {
  allowed: Uint8Array;
  excluded: ArrayLike<number>;
}

export interface Ranked {
  items: Int32Array;
  scores: number[];
}

interface RankingKernel {
  findAll(sourceCount: number, itemCount: number, channel: number): number;
  keepPool(size: number, count: number): number;
  gather(source: number, column: number, firstWeighting: number, whole: number, half: number): void;
  compress(cells: number): void;
  forward(count: number, columns: number): void;
}

function loadKernel({ bestsellers, freshness }: RankingModel, width: number) {
  return loadKernelWith<RankingKernel>("ranking")({
    ...networkArrays(width),
    tallies: [Int32Array, 256],
    linkCounts: [Int32Array, MOST_SOURCES],
    sourceWeights: [Float32Array, MOST_SOURCES],
    weightings: [Float32Array, MOST_SOURCES * WAYS.length],
    linkItems: [Int32Array, MOST_SOURCES * MOST_LINKS],
    linkStrengths: [Uint8Array, MOST_SOURCES * MOST_LINKS * CHANNELS],
    hits: [Int32Array, 2 * MOST_LINKS],
    bestsellers,
    freshness,
    allowed: [Uint8Array, bestsellers.length],
    sums: [Float32Array, bestsellers.length],
    rough: [Float32Array, bestsellers.length],
    found: [Int32Array, bestsellers.length],
    rowOf: [Int32Array, bestsellers.length],
  });
}

/** Picks and scores candidates. Training and serving both go through it. */
export class Ranker {
  readonly itemCount: number;
  readonly names: string[];
  private readonly kernel: ReturnType<typeof loadKernel>;
  private readonly networks: Partial<Record<ListName, PackedWeights>> = {};
  /** What the kernel holds copies of. */
  private network?: PackedWeights;
  private user?: UserFeatures;
  private allowed?: Uint8Array;

  constructor(readonly model: RankingModel) {
    this.itemCount = model.bestsellers.length;
    this.names = featureNames(model);
    this.kernel = loadKernel(model, this.names.length);
    for (const [list, weights] of Object.entries(model.networks))
      this.networks[list as ListName] = packWeights(weights, this.names);
  }

  /** The most promising candidates, in no order. The next call overwrites them. */
  pool(user: UserFeatures, rules: Eligibility): Int32Array {
    const { run, arrays } = this.kernel;
    const own = this.ownItems(user, rules);
    this.exclude(own, Number.NEGATIVE_INFINITY);
    const size = run.keepPool(this.find(user, rules), POOL);
    this.exclude(own, 0);
    arrays.found.set(own, size);
    return arrays.found.subarray(0, size + own.length);
  }

  /** The pool, the likeliest first, with chances that sum to 1. */
  rank(user: UserFeatures, rules: Eligibility): Ranked {
    const pool = this.pool(user, rules);
    const chances = softmax(this.scoreBatch(user, pool));
    const order = topIndexes(chances, pool.length);
    return { items: order.map((index) => pool[index]), scores: Array.from(order, (index) => chances[index]) };
  }

  /** Every candidate, the most promising first. */
  candidates(user: UserFeatures, rules: Eligibility): Int32Array {
    const { found, rough } = this.kernel.arrays;
    const indexes = new Int32Array(this.find(user, rules)).map((_, index) => index);
    return indexes.sort((a, b) => rough[b] - rough[a]).map((index) => found[index]);
  }

  /** A row of features, in the order of `names`, for up to `MOST_ROWS` distinct items. The next call overwrites them. */
  features(user: UserFeatures, items: ArrayLike<number>): Float32Array {
    const { model, kernel, names } = this;
    const [{ rowOf }, width, count] = [kernel.arrays, names.length, items.length];
    const rows = kernel.arrays.rows.subarray(0, count * width).fill(0);
    this.load(user);
    for (let row = 0; row < count; row++) rowOf[items[row]] = rows.byteOffset + 4 * row * width;
    const trend = user.seeds.length;
    for (let source = 0; source < trend; source++)
      kernel.run.gather(source, 0, source * WAYS.length, WHOLE.length, HALF.length);
    kernel.run.gather(trend, TREND_COLUMN, trend * WAYS.length, 0, 1);
    let column = TREND_COLUMN + CHANNELS / 2;
    for (const entry of user.entries) {
      if (!rowOf[entry.item]) continue;
      const first = (rowOf[entry.item] - rows.byteOffset) / 4 + column;
      for (let index = 0; index < REPEATS.length; index++) rows[first + index] += REPEATS[index](entry, user.entries);
    }
    for (let row = 0; row < count; row++) rowOf[items[row]] = 0;

    column += REPEATS.length;
    for (const values of Object.values(model.features)) {
      for (let row = 0, cell = column++; row < count; row++, cell += width) rows[cell] = values[items[row]];
    }
    for (const feature of PAIRS) {
      const featureOf = feature(user, model);
      for (let row = 0, cell = column++; row < count; row++, cell += width) rows[cell] = featureOf(items[row]);
    }
    for (const value of [...USERS.map((feature) => feature(user, model)), 1]) {
      for (let cell = column++; cell < rows.length; cell += width) rows[cell] = value;
    }
    kernel.run.compress(rows.length);
    return rows;
  }

  /** The logarithm, up to a constant, of the chance that each of these distinct items is the user's next. */
  score(user: UserFeatures, items: readonly number[]): number[] {
    const scores: number[] = [];
    for (let start = 0; start < items.length; start += MOST_ROWS)
      scores.push(...this.scoreBatch(user, items.slice(start, start + MOST_ROWS)));
    return scores;
  }

  /** The rows that the last call of `features` or `score` wrote. */
  get rows(): Float32Array {
    return this.kernel.arrays.rows;
  }

  /** As `score`, for up to `MOST_ROWS` items. The next call overwrites them. */
  scoreBatch(user: UserFeatures, items: ArrayLike<number>): Float32Array {
    // The network learned from users with a history, and has nothing to say of others.
    if (user.seeds.length === 0)
      return Float32Array.from(items, (item) => Math.log1p(this.model.features.demand[item]));
    const { run, arrays } = this.kernel;
    const network = this.networks[user.list] as PackedWeights;
    if (network !== this.network) {
      arrays.weights.set(network.weights);
      arrays.columnOffsets.set(network.columnOffsets);
      this.network = network;
    }
    this.features(user, items);
    run.forward(items.length, network.columnOffsets.length);
    return arrays.scores.subarray(0, items.length);
  }

  /** The eligible items of the history that were taken most often and most lately. */
  private ownItems({ entries }: UserFeatures, { allowed, excluded }: Eligibility): number[] {
    if (this.model.repeatShare < FEW_REPEATS) return [];
    const { sums } = this.kernel.arrays;
    const own: number[] = [];
    this.exclude(excluded, Number.NEGATIVE_INFINITY);
    for (const { item, steps } of entries) {
      if (sums[item] === 0 && allowed[item]) own.push(item);
      sums[item] += 1 / (1 + steps / 200);
    }
    const kept = own.length > OWN_POOL ? own.toSorted((a, b) => sums[b] - sums[a]).slice(0, OWN_POOL) : own;
    for (const { item } of entries) sums[item] = 0;
    this.exclude(excluded, 0);
    return kept;
  }

  private find(user: UserFeatures, { allowed, excluded }: Eligibility): number {
    const { run, arrays } = this.kernel;
    this.load(user);
    if (allowed !== this.allowed) arrays.allowed.set(allowed.subarray(0, this.itemCount));
    this.allowed = allowed;
    this.exclude(excluded, Number.NEGATIVE_INFINITY);
    const channel = user.list === "cart" ? Channel.orderRegression : Channel.lastWeeks;
    const size = run.findAll(user.seeds.length && user.seeds.length + 1, this.itemCount, channel);
    this.exclude(excluded, 0);
    return size;
  }

  /** A typed array ignores a write past its end, which is where an item that came after the reindex falls. */
  private exclude(items: ArrayLike<number>, sum: number): void {
    const { sums } = this.kernel.arrays;
    for (let index = 0; index < items.length; index++) sums[items[index]] = sum;
  }

  /** Copies the user's rows of links into the kernel. */
  private load(user: UserFeatures): void {
    if (user === this.user) return;
    this.user = user;
    const { weightings } = this.kernel.arrays;
    for (const [source, seed] of user.seeds.entries()) {
      this.loadSource(source, user.links[source], seed.weight);
      for (let way = 0; way < WAYS.length; way++) weightings[source * WAYS.length + way] = WAYS[way](seed);
    }
    this.loadSource(user.seeds.length, user.trend, 1);
    weightings[user.seeds.length * WAYS.length] = 1;
  }

  private loadSource(source: number, links: ItemLinks | undefined, weight: number): void {
    const { linkCounts, sourceWeights, linkItems, linkStrengths } = this.kernel.arrays;
    linkCounts[source] = links?.items.length ?? 0;
    if (!links) return;
    sourceWeights[source] = weight;
    linkItems.set(links.items, source * MOST_LINKS);
    linkStrengths.set(links.strengths, source * MOST_LINKS * CHANNELS);
  }
}

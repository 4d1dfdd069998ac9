import { topIndexes } from "../numeric/top-k.js";
import { loadKernelWith } from "../wasm/load.js";
import { featureNames, PAIR_FEATURES, USER_FEATURES, WEIGHTINGS } from "./features.js";
import { CHANNELS, MOST_LINKS } from "./kernel-constants.js";
import type { ItemLinks, RankingModel } from "./model.js";
import { MOST_ROWS, networkArrays, packWeights, softmax } from "./network.js";
import { MOST_SEEDS, type UserFeatures } from "./seeds.js";

/** How many candidates the network scores for a list. */
const POOL = 80;
/** The seed items, and the trend. */
const MOST_SOURCES = MOST_SEEDS + 1;
const [WAYS, PAIRS, USERS] = [Object.values(WEIGHTINGS), Object.values(PAIR_FEATURES), Object.values(USER_FEATURES)];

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
  findAll(sourceCount: number, itemCount: number): number;
  keepPool(size: number, count: number): number;
  gather(source: number, column: number, firstWeighting: number, count: number): void;
  compress(cells: number): void;
  forward(count: number, width: number): void;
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
  /** What the kernel holds copies of. */
  private user?: UserFeatures;
  private allowed?: Uint8Array;

  constructor(readonly model: RankingModel) {
    this.itemCount = model.bestsellers.length;
    this.names = featureNames(model);
    this.kernel = loadKernel(model, this.names.length);
    this.kernel.arrays.weights.set(packWeights(model.network, this.names));
  }

  /** The most promising candidates, in no order. The next call overwrites them. */
  pool(user: UserFeatures, rules: Eligibility): Int32Array {
    return this.kernel.arrays.found.subarray(0, this.kernel.run.keepPool(this.find(user, rules), POOL));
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
    for (let source = 0; source < trend; source++) kernel.run.gather(source, 0, source * WAYS.length, WAYS.length);
    kernel.run.gather(trend, WAYS.length * CHANNELS, trend * WAYS.length, 1);
    for (let row = 0; row < count; row++) rowOf[items[row]] = 0;

    let column = (WAYS.length + 1) * CHANNELS;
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

  private scoreBatch(user: UserFeatures, items: ArrayLike<number>): Float32Array {
    // The network learned from users with a history, and has nothing to say of others.
    if (user.seeds.length === 0)
      return Float32Array.from(items, (item) => Math.log1p(this.model.features.demand[item]));
    this.features(user, items);
    this.kernel.run.forward(items.length, this.names.length);
    return this.kernel.arrays.scores.subarray(0, items.length);
  }

  private find(user: UserFeatures, { allowed, excluded }: Eligibility): number {
    const { run, arrays } = this.kernel;
    this.load(user);
    if (allowed !== this.allowed) arrays.allowed.set(allowed.subarray(0, this.itemCount));
    this.allowed = allowed;
    // A typed array ignores a write past its end, which is where an item that came after the reindex falls.
    for (let index = 0; index < excluded.length; index++) arrays.sums[excluded[index]] = Number.NEGATIVE_INFINITY;
    const size = run.findAll(user.seeds.length && user.seeds.length + 1, this.itemCount);
    for (let index = 0; index < excluded.length; index++) arrays.sums[excluded[index]] = 0;
    return size;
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

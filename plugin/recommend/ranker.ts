import { topIndexes } from "../numeric/top-k.js";
import { featureNames, type RowWriter, rowWriter } from "./feature-rows.js";
import { RankingKernel } from "./kernel.js";
import { Channel } from "./kernel-constants.js";
import type { ListName, RankingModel } from "./model.js";
import { MOST_ROWS, type PackedWeights, packWeights, softmax } from "./network.js";
import type { UserFeatures } from "./seeds.js";

/** How many candidates the network scores for a list: those that links lead to, and those of the user's own history. */
const POOL = 100;
const OWN_POOL = 100;
/** With fewer repeats than this, a shop's customers do not come back for the same item. */
export const FEW_REPEATS = 0.01;

/** Which items may be listed: those with a 1 in `allowed` that are not in `excluded`. */
export interface Eligibility {
  allowed: Uint8Array;
  excluded: ArrayLike<number>;
}

export interface Ranked {
  items: Int32Array;
  scores: number[];
}

/** Picks and scores candidates. Training and serving both go through it. */
export class Ranker {
  readonly itemCount: number;
  readonly names: string[];
  /** The features of these items, in the order of `names`. */
  readonly features: RowWriter;
  private readonly kernel: RankingKernel;
  private readonly networks: Partial<Record<ListName, PackedWeights>> = {};
  /** What the kernel holds copies of. */
  private network?: PackedWeights;
  private allowed?: Uint8Array;

  /** Training asks for `allFeatures`. Serving works out only those that its networks read. */
  constructor(
    readonly model: RankingModel,
    { allFeatures = false } = {},
  ) {
    this.itemCount = model.bestsellers.length;
    this.names = featureNames(model);
    this.kernel = new RankingKernel(model, this.names.length);
    const isRead = (name: string): boolean =>
      allFeatures || Object.values(model.networks).some(({ inputs }) => inputs[name]);
    this.features = rowWriter(this.kernel, model, isRead);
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
    const scores: number[] = [];
    for (let rank = 0; rank < order.length; rank++) {
      scores.push(chances[order[rank]]);
      order[rank] = pool[order[rank]];
    }
    return { items: order, scores };
  }

  /** Every candidate, the most promising first. */
  candidates(user: UserFeatures, rules: Eligibility): Int32Array {
    const { found, rough } = this.kernel.arrays;
    const indexes = new Int32Array(this.find(user, rules)).map((_, index) => index);
    return indexes.sort((a, b) => rough[b] - rough[a]).map((index) => found[index]);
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
    this.kernel.load(user);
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
}

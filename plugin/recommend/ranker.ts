import { mapYielding } from "../common/async.js";
import { slicesOf } from "../numeric/groups.js";
import { ItemOrder } from "../numeric/item-order.js";
import type { ItemSet } from "../numeric/item-set.js";
import { featureNames, type RowWriter, rowWriter } from "./feature-rows.js";
import { RankingKernel } from "./kernel.js";
import { BESTSELLERS, Channel } from "./kernel-constants.js";
import { LISTS, type RankingModel } from "./model.js";
import { MOST_ROWS, softmax } from "./network.js";
import type { UserFeatures } from "./seeds.js";

/** How many candidates the network scores for a list: those that links lead to, and those of the user's own history. */
const POOL = 100;
const OWN_POOL = 100;
/** With fewer repeats than this, a shop's customers do not come back for the same item. */
export const FEW_REPEATS = 0.01;

/** Which items may be listed: those in `allowed` that are not in `excluded`. */
export interface Eligibility {
  allowed: ItemSet;
  excluded: ArrayLike<number>;
}

export interface Ranked {
  items: number[];
  scores: number[];
}

/** Picks and scores candidates. Training and serving both go through it. */
export class Ranker {
  readonly model: RankingModel;
  readonly itemCount: number;
  readonly names: string[];
  readonly byPopularity: ItemOrder;
  private readonly kernel: RankingKernel;
  private readonly writeRows: RowWriter;
  /** The set that the kernel has a copy of. Its first `asked` items were sought, and the kernel has `found` of them. */
  private loaded?: { allowed: ItemSet; asked: number; found: number };

  /** Training asks for `allFeatures`. Serving works out only those that its networks read. `isEmpty` is for `load`. */
  constructor(model: RankingModel, { allFeatures = false, isEmpty = false } = {}) {
    this.itemCount = model.bestsellers.length;
    this.names = featureNames(model);
    this.byPopularity = new ItemOrder(model.bestsellers);
    this.kernel = new RankingKernel(model);
    const { sampledDays, freshness } = this.kernel.arrays;
    // With the kernel's copies, so that the first ones can be freed.
    this.model = { ...model, sampledDays, freshness };
    const { networks } = model;
    const isRead = (name: string): boolean => allFeatures || Object.values(networks).some(({ inputs }) => inputs[name]);
    this.writeRows = rowWriter(this.kernel, this.model, isRead);
    if (!isEmpty)
      for (const [start, end] of slicesOf(this.itemCount, MOST_ROWS)) this.kernel.copyItems(model, start, end);
  }

  /** As the constructor, but other calls are answered meanwhile. */
  static async load(model: RankingModel): Promise<Ranker> {
    const ranker = new Ranker(model, { isEmpty: true });
    await mapYielding(slicesOf(ranker.itemCount, MOST_ROWS), ([start, end]) =>
      ranker.kernel.copyItems(model, start, end),
    );
    return ranker;
  }

  /** The most promising candidates, in no order. The next call overwrites them. */
  pool(user: UserFeatures, rules: Eligibility): Int32Array {
    const { run, arrays } = this.kernel;
    const own = this.ownItems(user, rules);
    this.exclude(own, Number.NEGATIVE_INFINITY);
    const size = run.keepPool(this.find(user, rules, own.length), POOL);
    this.exclude(own, 0);
    for (let index = 0; index < own.length; index++) arrays.found[size + index] = own[index];
    return arrays.found.subarray(0, size + own.length);
  }

  /** The pool, the likeliest first, with chances that sum to 1. */
  rank(user: UserFeatures, rules: Eligibility): Ranked {
    const pool = this.pool(user, rules);
    const chances = this.scoreBatch(user, pool);
    this.kernel.run.sortByScore(pool.length);
    softmax(chances);
    const { order } = this.kernel.arrays;
    const ranked: Ranked = { items: [], scores: [] };
    for (let rank = 0; rank < pool.length; rank++) {
      ranked.items.push(pool[order[rank]]);
      ranked.scores.push(chances[order[rank]]);
    }
    return ranked;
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
    for (const [start, end] of slicesOf(items.length, MOST_ROWS))
      scores.push(...this.scoreBatch(user, items.slice(start, end)));
    return scores;
  }

  /** As `score`, for up to `MOST_ROWS` items. The next call overwrites them. */
  scoreBatch(user: UserFeatures, items: ArrayLike<number>): Float32Array {
    const { run, arrays } = this.kernel;
    if (user.seeds.length > 0) {
      this.features(user, items);
      run.score(items.length, LISTS.indexOf(user.list));
    } else {
      // The network learned from users with a history, and has nothing to say of others.
      const { demand } = this.model.features;
      for (let index = 0; index < items.length; index++) arrays.scores[index] = Math.log1p(demand[items[index]]);
    }
    return arrays.scores.subarray(0, items.length);
  }

  /** Works out the features of up to `MOST_ROWS` distinct items, as `scoreBatch` does too. */
  features(user: UserFeatures, items: ArrayLike<number>): void {
    this.kernel.arrays.rowItems.set(items);
    this.writeRows(user, items.length);
  }

  /** Of one of those items, by its index: the network's inputs, in the order of `names`. */
  inputs(index: number): number[] {
    return this.kernel.inputsOf(index);
  }

  /** The inputs of several, each as a byte in steps of one over `steps`, which is below 32. */
  inputBytes(indexes: readonly number[], steps: number): Uint8Array {
    return this.kernel.bytesOf(indexes, steps);
  }

  /** The eligible items of the history that were taken most often and most lately. */
  private ownItems({ entries }: UserFeatures, { allowed, excluded }: Eligibility): number[] {
    if (this.model.repeatShare < FEW_REPEATS) return [];
    const sums = this.kernel.arrays.marks;
    const own: number[] = [];
    this.exclude(excluded, Number.NEGATIVE_INFINITY);
    for (const { item, steps } of entries) {
      if (sums[item] === 0 && allowed.has(item)) own.push(item);
      sums[item] += 1 / (1 + steps / 200);
    }
    const kept = own.length > OWN_POOL ? own.toSorted((a, b) => sums[b] - sums[a]).slice(0, OWN_POOL) : own;
    for (const { item } of entries) sums[item] = 0;
    this.exclude(excluded, 0);
    return kept;
  }

  /** `others` is how many further items are excluded already. */
  private find(user: UserFeatures, { allowed, excluded }: Eligibility, others = 0): number {
    this.kernel.load(user);
    const bestsellers = this.allow(allowed, BESTSELLERS + excluded.length + others);
    this.exclude(excluded, Number.NEGATIVE_INFINITY);
    const channel = user.list === "cart" ? Channel.orderRegression : Channel.lastWeeks;
    const size = this.kernel.run.findAll(user.seeds.length && user.seeds.length + 1, bestsellers, channel);
    this.exclude(excluded, 0);
    return size;
  }

  /** Gives the kernel the allowed items and at least the `asked` most popular of them, and says how many of those it has. */
  private allow(allowed: ItemSet, asked: number): number {
    if (this.loaded?.allowed !== allowed || this.loaded.asked < asked) {
      const { arrays } = this.kernel;
      const first = this.byPopularity.first(allowed, asked).filter((item) => item < this.itemCount);
      arrays.allowed.set(allowed.bits.subarray(0, arrays.allowed.length));
      arrays.bestsellers.set(first);
      this.loaded = { allowed, asked, found: first.length };
    }
    return this.loaded.found;
  }

  /** A typed array ignores a write past its end, which is where an item that came after the reindex falls. */
  private exclude(items: ArrayLike<number>, sum: number): void {
    const sums = this.kernel.arrays.marks;
    for (let index = 0; index < items.length; index++) sums[items[index]] = sum;
  }
}

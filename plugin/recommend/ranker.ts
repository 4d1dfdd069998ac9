import { type ArraySpec, type KernelInstance, loadKernelWith } from "../wasm/load.js";
import { freshness, writeAsker } from "./features.js";
import {
  ASKER,
  CHANNELS,
  ITEM_FEATURES,
  MOST_LINKS,
  MOST_ROWS,
  MOST_SEEDS,
  RANKING_FEATURES,
  SOURCE,
  WEIGHTINGS,
} from "./kernel-constants.js";
import { type ItemLinks, NETWORK, type NetworkKernel, type RankingModel, TRAIT } from "./model.js";
import type { UserFeatures } from "./seeds.js";

/** How many candidates the network scores for a list. */
const POOL = 80;
/** The anchors, and the trend. */
const MOST_SOURCES = MOST_SEEDS + 1;
const ONCE = [1, 0, 0, 0];

/** Which items may be listed: those with a 1 in `allowed` that are not in `excluded`. */
export interface Eligibility {
  allowed: Uint8Array;
  excluded: ArrayLike<number>;
}

export interface Ranked {
  items: number[];
  scores: number[];
}

/** The exports of `assembly/ranking.ts`. */
interface RankingKernel extends NetworkKernel {
  findAll(sourceCount: number, itemCount: number): number;
  keepPool(size: number, count: number): number;
  describe(count: number, anchors: number, day: number): void;
}

const SCRATCH = {
  ...NETWORK,
  tallies: [Int32Array, 256],
  sources: [Float32Array, MOST_SOURCES * SOURCE],
  linkItems: [Int32Array, MOST_SOURCES * MOST_LINKS],
  linkStrengths: [Uint8Array, MOST_SOURCES * MOST_LINKS * CHANNELS],
  asker: [Float32Array, RANKING_FEATURES - ASKER],
  hits: [Int32Array, 2 * MOST_LINKS],
} satisfies Record<string, ArraySpec>;

type ByItem = Record<"portraits" | "freshness" | "sums" | "rough", Float32Array> &
  Record<"bestsellers" | "found" | "rowOf", Int32Array> & { allowed: Uint8Array };

/** Picks and scores candidates. Training and serving both go through it. */
export class Ranker {
  readonly model: RankingModel;
  readonly itemCount: number;
  private readonly run: RankingKernel;
  private readonly arrays: KernelInstance<RankingKernel, typeof SCRATCH>["arrays"] & ByItem;
  /** What the kernel holds copies of. */
  private evidence?: UserFeatures;
  private allowed?: Uint8Array;

  constructor(model: RankingModel) {
    const count = model.bestsellers.length;
    const { run, arrays } = loadKernelWith<RankingKernel>("ranking")({
      ...SCRATCH,
      portraits: model.portraits,
      bestsellers: model.bestsellers,
      freshness: freshness(model),
      allowed: [Uint8Array, count],
      sums: [Float32Array, count],
      rough: [Float32Array, count],
      found: [Int32Array, Math.max(count, MOST_ROWS)],
      rowOf: [Int32Array, count],
    });
    arrays.weights.set(model.weights);
    [this.run, this.arrays, this.itemCount] = [run, arrays, count];
    // The kernel's copies are the only ones kept.
    this.model = { ...model, portraits: arrays.portraits, bestsellers: arrays.bestsellers };
  }

  /** The most promising candidates, in no order. The next call overwrites them. */
  pool(evidence: UserFeatures, rules: Eligibility): Int32Array {
    return this.arrays.found.subarray(0, this.run.keepPool(this.find(evidence, rules), POOL));
  }

  /** The pool, the likeliest first, with chances that sum to 1. */
  rank(evidence: UserFeatures, rules: Eligibility): Ranked {
    const { found, order, scores } = this.arrays;
    const count = this.pool(evidence, rules).length;
    this.scoreFound(evidence, count);
    this.run.softmax(count);
    this.run.sort(count);
    const ranked: Ranked = { items: new Array(count), scores: new Array(count) };
    for (let rank = 0; rank < count; rank++) {
      ranked.items[rank] = found[order[rank]];
      ranked.scores[rank] = scores[order[rank]];
    }
    return ranked;
  }

  /** Every candidate, the most promising first. */
  candidates(evidence: UserFeatures, rules: Eligibility): Int32Array {
    const { found, rough } = this.arrays;
    const indexes = new Int32Array(this.find(evidence, rules)).map((_, index) => index);
    return indexes.sort((a, b) => rough[b] - rough[a]).map((index) => found[index]);
  }

  /** A row of signals for each of up to `MOST_ROWS` distinct items. The next call overwrites them. */
  signals(evidence: UserFeatures, items: ArrayLike<number>): Float32Array {
    this.arrays.found.set(items);
    this.describe(evidence, items.length);
    return this.arrays.rows.subarray(0, items.length * RANKING_FEATURES);
  }

  /** The logarithm, up to a constant, of the chance that each of these distinct items is the asker's next. */
  score(evidence: UserFeatures, items: readonly number[]): number[] {
    const scores: number[] = [];
    for (let start = 0; start < items.length; start += MOST_ROWS) {
      const batch = items.slice(start, start + MOST_ROWS);
      this.arrays.found.set(batch);
      this.scoreFound(evidence, batch.length);
      for (let index = 0; index < batch.length; index++) scores.push(this.arrays.scores[index]);
    }
    return scores;
  }

  private find(evidence: UserFeatures, { allowed, excluded }: Eligibility): number {
    const { length } = evidence.anchors;
    this.hold(evidence);
    if (allowed !== this.allowed) this.arrays.allowed.set(allowed.subarray(0, this.itemCount));
    this.allowed = allowed;
    this.mark(excluded, Number.NEGATIVE_INFINITY);
    const size = this.run.findAll(length && length + 1, this.itemCount);
    this.mark(excluded, 0);
    return size;
  }

  private mark(items: ArrayLike<number>, value: number): void {
    const { sums } = this.arrays;
    for (let index = 0; index < items.length; index++) if (items[index] < sums.length) sums[items[index]] = value;
  }

  private scoreFound(evidence: UserFeatures, count: number): void {
    const { found, scores, portraits } = this.arrays;
    if (evidence.anchors.length > 0) {
      this.describe(evidence, count);
      this.run.forward(count);
      return;
    }
    // The network learned from askers with a history, and has nothing to say of others.
    for (let index = 0; index < count; index++)
      scores[index] = Math.log1p(portraits[found[index] * ITEM_FEATURES + TRAIT.demand]);
  }

  private describe(evidence: UserFeatures, count: number): void {
    this.hold(evidence);
    writeAsker(this.model, evidence, this.arrays.asker);
    this.run.describe(count, evidence.anchors.length, evidence.day);
  }

  private hold(evidence: UserFeatures): void {
    if (evidence === this.evidence) return;
    this.evidence = evidence;
    const { anchors, links, trend } = evidence;
    for (let index = 0; index < anchors.length; index++) {
      this.holdSource(index, links[index], anchors[index].pull, anchors[index].weights);
    }
    this.holdSource(anchors.length, trend, 1, ONCE);
  }

  private holdSource(source: number, links: ItemLinks | undefined, pull: number, weights: readonly number[]): void {
    const { sources, linkItems, linkStrengths } = this.arrays;
    sources[source * SOURCE] = links ? links.items.length : 0;
    if (!links) return;
    sources[source * SOURCE + 1] = pull;
    for (let index = 0; index < WEIGHTINGS; index++) sources[source * SOURCE + 2 + index] = weights[index];
    linkItems.set(links.items, source * MOST_LINKS);
    linkStrengths.set(links.strengths, source * MOST_LINKS * CHANNELS);
  }
}

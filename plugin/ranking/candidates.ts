import type { Evidence } from "./evidence.js";
import { CHANNELS, type Links, PORTRAIT, packStrength, type RankingModel, STRENGTHS, TRAIT } from "./model.js";
import { keepStrongest } from "./strongest.js";

/** How many candidates the network scores for a list. */
const POOL = 80;
/** How many bestsellers compete for the pool. */
const BESTSELLERS = 24;

/** Which items may be listed: those with a 1 in `allowed` that are not in `excluded`. */
export interface Rules {
  allowed: Uint8Array;
  excluded: ArrayLike<number>;
}

/** For each item, the root of how recent its reviews are beside the shop's, shrunk to 1. All 1 without times. */
function freshness({ portraits, bestsellers }: RankingModel): Float32Array {
  const column = (trait: number): Float32Array =>
    new Float32Array(bestsellers.length).map((_, item) => portraits[item * PORTRAIT + trait]);
  const total = (values: Float32Array): number => values.reduce((sum, value) => sum + value, 0);
  const [recent, reviews] = [column(TRAIT.recent + 2), column(TRAIT.reviews)];
  const usual = total(recent) / total(reviews);
  return recent.map((count, item) => (usual > 0 ? Math.sqrt((count / usual + 2) / (reviews[item] + 2)) : 1));
}

/** Finds the items worth scoring by a rough score: the sum of the blended links that lead to them, times their freshness. */
export class Candidates {
  /** All 0 between calls. */
  private readonly sums: Float32Array;
  private readonly found: Int32Array;
  private readonly grades: Uint8Array;
  private readonly bestsellers: Int32Array;
  private readonly freshness: Float32Array;
  private size = 0;

  constructor(model: RankingModel) {
    const { bestsellers } = model;
    this.bestsellers = bestsellers;
    this.freshness = freshness(model);
    this.sums = new Float32Array(bestsellers.length);
    this.found = new Int32Array(bestsellers.length + 1);
    this.grades = new Uint8Array(bestsellers.length);
  }

  /** The most promising `POOL` at most, in no order. */
  pool(evidence: Evidence, rules: Rules): Int32Array {
    const { sums, found, grades, freshness } = this;
    const size = this.add(evidence, rules);
    for (let place = 0; place < size; place++) {
      grades[place] = packStrength(sums[found[place]] * freshness[found[place]]);
      sums[found[place]] = 0;
    }
    return found.slice(0, keepStrongest(found, grades, size, POOL));
  }

  /** All of them, the most promising first. */
  all(evidence: Evidence, rules: Rules): Int32Array {
    const { sums, freshness } = this;
    const items = this.found.slice(0, this.add(evidence, rules));
    items.sort((a, b) => sums[b] * freshness[b] - sums[a] * freshness[a]);
    for (const item of items) sums[item] = 0;
    return items;
  }

  private add({ anchors, links, trend }: Evidence, { allowed, excluded }: Rules): number {
    const { sums, found, bestsellers } = this;
    this.size = 0;
    this.mark(excluded, Number.NEGATIVE_INFINITY);
    for (let place = 0; place < anchors.length; place++) this.follow(links[place], anchors[place].pull, allowed);
    if (anchors.length > 0) this.follow(trend, 1, allowed);
    for (let place = 0, rank = 0; place < bestsellers.length && rank < BESTSELLERS; place++) {
      const item = bestsellers[place];
      if (!allowed[item] || sums[item] < 0) continue;
      if (sums[item] === 0) found[this.size++] = item;
      sums[item] += 20 / (5 + rank++);
    }
    this.mark(excluded, 0);
    return this.size;
  }

  private mark(items: ArrayLike<number>, value: number): void {
    for (let place = 0; place < items.length; place++) {
      if (items[place] < this.sums.length) this.sums[items[place]] = value;
    }
  }

  private follow(links: Links | undefined, weight: number, allowed: Uint8Array): void {
    if (!links) return;
    const { sums, found } = this;
    const { items, strengths } = links;
    let { size } = this;
    for (let link = 0; link < items.length; link++) {
      const item = items[link];
      if (!allowed[item]) continue;
      // No branch on whether the item is new: the processor could not predict it.
      found[size] = item;
      size += Number(sums[item] === 0);
      sums[item] += weight * STRENGTHS[strengths[link * CHANNELS]];
    }
    this.size = size;
  }
}

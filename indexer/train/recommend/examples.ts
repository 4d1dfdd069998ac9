// Turns a holdout's cases into rows of features, through the same code that serves. Training examples keep a sample
// of their candidates, and validation examples all of them.

import { ItemSet } from "../../../plugin/numeric/item-set.js";
import { MOST_ROWS, softmax } from "../../../plugin/recommend/network.js";
import { FEW_REPEATS, Ranker } from "../../../plugin/recommend/ranker.js";
import { cartSeedsOf, seedsOf, type UserFeatures } from "../../../plugin/recommend/seeds.js";
import type { Random } from "../../numeric/random.js";
import { ndcgAtTen } from "../../numeric/statistics.js";
import type { Case } from "./cases.js";
import { type Interactions, without } from "./interactions.js";
import { describeItems } from "./item-features.js";
import { type Alike, Links } from "./links.js";
import { priorWeights } from "./network.js";
import { type RankingExample, STEPS } from "./packed-examples.js";
import { findTrends, type Trends, trendOn } from "./trends.js";

/** Random items join each pool, so that the network also learns to score what a filter or a search brings up. */
const RANDOM_NEGATIVES = 4;
/** About how many of the wrong candidates a training example keeps, and the share of those that is drawn evenly. */
const NEGATIVES = 24;
const EVEN_SHARE = 0.4;

export interface ValidationExample {
  rows: Uint8Array;
  /** The index of each hidden item among the candidates, or −1. */
  targets: number[];
  /** NDCG@10 of the baseline. */
  baseline: number;
}

/** The model as it would be without some rows, asked as serving would ask it. */
export class HoldoutModel {
  readonly hasRepeats: boolean;
  private readonly ranker: Ranker;
  private readonly links: Links;
  private readonly trends: Trends;
  private readonly allowed: ItemSet;
  private readonly popular: Int32Array;

  constructor(
    private readonly all: Interactions,
    hidden: Uint8Array,
    alike: Alike,
  ) {
    const kept = without(all, hidden);
    const model = describeItems(kept);
    const networks = { next: priorWeights("next", model), cart: priorWeights("cart", model) };
    this.ranker = new Ranker({ ...model, networks }, { allFeatures: true });
    this.hasRepeats = model.repeatShare >= FEW_REPEATS;
    this.links = new Links(kept, model, alike);
    this.trends = findTrends(kept);
    this.allowed = ItemSet.all(all.itemCount);
    const { count } = model.features;
    this.popular = model.bestsellers.toSorted((a, b) => count[b] - count[a]);
  }

  /** Undefined where no hidden item is among the candidates. */
  training(asked: Case, random: Random): RankingExample | undefined {
    const { ranker, allowed } = this;
    const [user, excluded] = [this.userOf(asked), this.excluded(asked, this.hasRepeats)];
    const wanted = new Map<number, number>();
    for (const { rows, weight } of asked.wanted) {
      for (const item of this.itemsOf(rows))
        wanted.set(item, (wanted.get(item) ?? 0) + weight / Math.sqrt(rows.length));
    }
    const pool = ranker.pool(user, { allowed, excluded });
    const candidates: number[] = [];
    for (let index = 0; index < pool.length; index++) candidates.push(pool[index]);
    if (!candidates.some((item) => wanted.has(item))) return undefined;
    for (let draw = 0; draw < RANDOM_NEGATIVES && candidates.length < MOST_ROWS; draw++) {
      const item = Math.floor(random() * allowed.itemCount);
      if (!candidates.includes(item) && !excluded.includes(item)) candidates.push(item);
    }
    // Importance sampling: a negative that is kept with the chance p stands for 1 / p of its kind.
    const chances = ranker.scoreBatch(user, candidates);
    for (let index = 0; index < chances.length; index++) chances[index] /= 2;
    softmax(chances);
    const [kept, offsets, weights]: number[][] = [[], [], []];
    for (let index = 0; index < candidates.length; index++) {
      const weight = wanted.get(candidates[index]) ?? 0;
      const share = (1 - EVEN_SHARE) * chances[index] + EVEN_SHARE / candidates.length;
      const chance = weight > 0 ? 1 : Math.min(1, NEGATIVES * share);
      if (random() >= chance) continue;
      kept.push(index);
      offsets.push(-Math.log(chance));
      weights.push(weight);
    }
    return { rows: ranker.inputBytes(kept, STEPS), offsets, weights };
  }

  /** The baseline is the most popular items, after the user's own favourites where seen items compete. */
  validation(asked: Case, includeSeen: boolean): ValidationExample | undefined {
    const [user, excluded] = [this.userOf(asked), this.excluded(asked, includeSeen)];
    // A returning customer is judged by what they bought, where they bought anything.
    const last = asked.kind === "return" ? asked.wanted.length - 1 : 0;
    const wanted = this.itemsOf(asked.wanted[last].rows).filter((item) => !excluded.includes(item));
    if (wanted.length === 0) return undefined;
    const pool = Array.from(this.ranker.pool(user, { allowed: this.allowed, excluded }));
    this.ranker.features(user, pool);
    const counts = new Map<number, number>();
    if (includeSeen) for (const { item } of user.entries) counts.set(item, (counts.get(item) ?? 0) + 1);
    const favourites = [...counts].sort((a, b) => b[1] - a[1]).map(([item]) => item);
    const listed = new Set([...favourites, ...this.popular.subarray(0, excluded.length + 10)]);
    for (const item of excluded) listed.delete(item);
    return {
      rows: this.ranker.inputBytes([...pool.keys()], STEPS),
      targets: wanted.map((item) => pool.indexOf(item)),
      baseline: ndcgAtTen([...listed].slice(0, 10), wanted),
    };
  }

  private itemsOf(rows: number[]): number[] {
    return [...new Set(rows.map((row) => this.all.item[row]))];
  }

  private excluded({ rows, cart = [] }: Case, includeSeen: boolean): number[] {
    return includeSeen ? cart : [...cart, ...this.itemsOf(rows)];
  }

  private userOf({ rows: all, told, cart }: Case): UserFeatures {
    const { item, type, rating, time } = this.all;
    const rows = told ? all.slice(-told) : all;
    const history = {
      items: rows.map((row) => item[row]),
      types: rows.map((row) => type[row]),
      ratings: rows.map((row) => rating[row]),
      times: rows.map((row) => time[told ? rows[rows.length - 1] : row]),
    };
    const seeds = cart ? cartSeedsOf(cart, history, this.ranker.model) : seedsOf(history, this.ranker.model);
    const links = seeds.seeds.map((seed) => this.links.of(seed.item));
    const live = told && this.ranker.model.now > 0 ? rows.length : seeds.live;
    return { ...seeds, live, links, trend: trendOn(this.trends, seeds.day) };
  }
}

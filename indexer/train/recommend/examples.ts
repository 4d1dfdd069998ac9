import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { Ranker } from "../../../plugin/recommend/ranker.js";
import { seedsOf, type UserFeatures } from "../../../plugin/recommend/seeds.js";
import { DAY_MS } from "../../../plugin/rows/time.js";
import type { Random } from "../../numeric/random.js";
import { ndcgAtTen } from "../../numeric/statistics.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import type { Holdout } from "./holdouts.js";
import { type Interactions, reviewCount, without } from "./interactions.js";
import { describeItems } from "./item-features.js";
import { Linker } from "./links.js";
import { findTrends, type Trends, trendOn } from "./trends.js";

/** Random items join each pool, so that the network also learns to score what a filter or a search brings up. */
const RANDOM_NEGATIVES = 4;
/** The weight of an example from a date cut-off, beside 1 for a next review. */
const LATER_WEIGHT = 0.4;
/** The share of users who also ask with a short cart, which is unlike most users' whole history. */
const CARTS = 0.25;
const LONGEST_CART = 3;
/** How many of the most reviewed items the baseline picks its ten from. */
const POPULAR = 1_000;
const NO_ROWS = new Float32Array();

/** The candidates of one user, among which some of their hidden items may be. */
export interface RankingExample {
  /** A row of features for each candidate. */
  rows: Float32Array;
  /** The indexes of the hidden items among the candidates. */
  targets: number[];
  /** Of each target in the loss. */
  weight: number;
}

/** A next review that the network does not learn from. */
export interface ValidationExample extends RankingExample {
  /** NDCG@10 of the most reviewed items. */
  baseline: number;
}

export interface RankingDataset {
  interactions: Interactions;
  text: TextNeighbours;
  random: Random;
  /** A 1 for each user whose examples validate the network and do not train it. */
  validates: Uint8Array;
  examples: RankingExample[];
  validation: ValidationExample[];
}

/** The model as it would be without some reviews, asked as serving would ask it. */
class HoldoutModel {
  private readonly ranker: Ranker;
  private readonly linker: Linker;
  private readonly trends: Trends;
  private readonly allowed: Uint8Array;
  private readonly popular: number[];

  constructor(
    private readonly interactions: Interactions,
    text: TextNeighbours,
  ) {
    const { itemCount } = interactions;
    this.ranker = new Ranker({ ...describeItems(interactions), network: { inputs: {}, output: NO_ROWS } });
    this.linker = new Linker(interactions, text);
    this.trends = findTrends(interactions);
    this.allowed = new Uint8Array(itemCount).fill(1);
    this.popular = [
      ...topIndexes(
        new Int32Array(itemCount).map((_, item) => reviewCount(interactions, item)),
        POPULAR,
      ),
    ];
  }

  /** The user asks with their history, or with only its last `cart` items, as if picked in one visit. */
  example(user: number, wanted: number[], weight: number, options: { cart?: number; random?: Random }): RankingExample {
    const { ranker, allowed } = this;
    const [context, excluded] = [this.userFeaturesOf(user, options.cart), this.seenBy(user)];
    const pool = ranker.pool(context, { allowed, excluded });
    const targets = wanted.map((item) => pool.indexOf(item)).filter((index) => index >= 0);
    if (targets.length === 0) return { rows: NO_ROWS, targets, weight };
    const candidates = Array.from(pool);
    for (let draw = 0; options.random && draw < RANDOM_NEGATIVES; draw++) {
      const item = Math.floor(options.random() * allowed.length);
      if (!candidates.includes(item) && !excluded.includes(item)) candidates.push(item);
    }
    return { rows: ranker.features(context, candidates).slice(), targets, weight };
  }

  popularityNdcg(user: number, wanted: number[]): number {
    const seen = this.seenBy(user);
    return ndcgAtTen(
      this.popular.slice(0, seen.length + 10).filter((item) => !seen.includes(item)),
      wanted,
    );
  }

  private seenBy(user: number): Int32Array {
    return this.interactions.item.subarray(this.interactions.starts[user], this.interactions.starts[user + 1]);
  }

  private userFeaturesOf(user: number, cart: number | undefined): UserFeatures {
    const { starts, item, rating, day: days, middle } = this.interactions;
    const end = starts[user + 1];
    const start = Math.max(starts[user], end - (cart ?? end));
    const times: number[] = [];
    for (let review = start; review < end; review++) times.push(days[cart ? end - 1 : review] * DAY_MS);
    const history = { items: item.subarray(start, end), ratings: rating.subarray(start, end), times };
    const { seeds, day, seen } = seedsOf(history, this.ranker.model, middle);
    const links = seeds.map((seed) => this.linker.linksOf(seed.item));
    return { seeds, day, seen, links, trend: trendOn(this.trends, day) };
  }
}

/** Adds to the dataset what a model without the hidden reviews makes of the users who wrote them. */
export function addExamples(dataset: RankingDataset, { kind, hidden, wanted }: Holdout): void {
  if (wanted.size === 0) return;
  const { random, validates, examples, validation } = dataset;
  const model = new HoldoutModel(without(dataset.interactions, hidden), dataset.text);
  for (const [user, items] of wanted) {
    const weight = (kind === "later" ? LATER_WEIGHT : 1) / Math.sqrt(items.length);
    if (!validates[user]) {
      const given = [model.example(user, items, weight, { random })];
      if (kind !== "later" && random() < CARTS) {
        given.push(model.example(user, items, weight, { random, cart: 1 + Math.floor(LONGEST_CART * random()) }));
      }
      examples.push(...given.filter(({ targets }) => targets.length > 0));
    } else if (kind === "next") {
      validation.push({ ...model.example(user, items, weight, {}), baseline: model.popularityNdcg(user, items) });
    }
  }
}

import { Table } from "../generation/table.js";
import { SMALLEST_BITS } from "../numeric/minifloat.js";
import type { ArraySpec } from "../wasm/load.js";
import { CHANNELS, MOST_ROWS, RANKING_FEATURES, UNITS, WEIGHTS } from "./kernel-constants.js";

/** The figures that describe an item whoever asks, by their place. None is negative. */
export const TRAIT = {
  reviews: 0,
  /** Three counts of reviews, which fade at different rates. */
  recent: 1,
  /** What bestsellers are sorted by. */
  demand: 4,
  /** Grows with the item's shrunk rating bias. */
  rating: 5,
  /** How many reviews its reviewers typically write, in all and on the same day. */
  reviewerLength: 6,
  reviewerVisit: 7,
} as const;

/** The items that one item, or one day, leads to. */
export interface ItemLinks {
  items: Int32Array;
  /** `CHANNELS` for each item, packed. */
  strengths: Uint8Array;
}

/** What is held in memory: a bounded number of figures an item. Days count from 1970. */
export interface RankingModel {
  /** The day of the latest review, which stands for now. Zero where no review is dated. */
  today: number;
  /** `PORTRAIT` figures for each item. */
  portraits: Float32Array;
  /** Every item, the most popular first. */
  bestsellers: Int32Array;
  weights: Float32Array;
}

/** By item number. */
export const LINKS = new Table<ItemLinks>("links", "no user data", 88);
/** By day: what was most reviewed up to and on that day. */
export const TRENDS = new Table<ItemLinks>("trends", "no user data");
export const RANKING = new Table<RankingModel>("ranking", "no user data");

/** The strength that each byte stands for. */
const STRENGTHS = new Float32Array(Int32Array.from({ length: 256 }, (_, byte) => (byte << 20) + SMALLEST_BITS).buffer);

/** The blend of all channels of one link. */
export function strengthOf({ strengths }: ItemLinks, link: number): number {
  return STRENGTHS[strengths[link * CHANNELS]];
}

/** The exports of `assembly/ranking/network.ts` and `order.ts`. */
export interface NetworkKernel {
  forward(count: number): void;
  softmax(count: number): void;
  sort(count: number): void;
  centre(count: number): void;
  backward(count: number): void;
  step(rate: number, share: number, decay: number): void;
}

/** What the kernel needs to score rows of signals and put them in order. */
export const NETWORK = {
  weights: [Float32Array, WEIGHTS],
  rows: [Float32Array, (MOST_ROWS + 1) * RANKING_FEATURES],
  hidden: [Float32Array, (MOST_ROWS + 1) * UNITS],
  scores: [Float32Array, MOST_ROWS],
  order: [Int32Array, MOST_ROWS],
} satisfies Record<string, ArraySpec>;

import { Table } from "../generation/tables.js";
import { CHANNELS, SMALLEST_BITS } from "../kernels/shapes/ranking.js";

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
export interface Links {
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
export const LINKS = new Table<Links>("links", 88);
/** By day: what was most reviewed up to and on that day. */
export const TRENDS = new Table<Links>("trends");
export const RANKING = new Table<RankingModel>("ranking");

/** The strength that each byte stands for. */
const STRENGTHS = new Float32Array(Int32Array.from({ length: 256 }, (_, byte) => (byte << 20) + SMALLEST_BITS).buffer);

/** The blend of all channels of one link. */
export function strengthOf({ strengths }: Links, link: number): number {
  return STRENGTHS[strengths[link * CHANNELS]];
}

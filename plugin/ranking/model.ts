import { Table } from "../generation/tables.js";

/** How many strengths a link has. The first blends the others, and picks the candidates. */
export const CHANNELS = 8;
/** No row of links is longer. */
export const MOST_LINKS = 80;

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
export const TRAITS = 8;
/** How many of the days on which an item was reviewed are kept. */
export const SAMPLED_DAYS = 24;
/** An item's traits, then an even sample of its review days, oldest first and padded with infinity. */
export const PORTRAIT = TRAITS + SAMPLED_DAYS;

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
export const LINKS = new Table<Links>("links");
/** By day: what was most reviewed up to and on that day. */
export const TRENDS = new Table<Links>("trends");
export const RANKING = new Table<RankingModel>("ranking");

// A strength is stored as a float of one byte: three bits of mantissa, from 2⁻¹⁶ up to 2¹⁶.
const SMALLEST_BITS = 111 << 23;
const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** The byte that stands for a strength. Bytes sort as their strengths do. */
export function packStrength(strength: number): number {
  float[0] = strength;
  return Math.max(0, Math.min(255, (floatBits[0] - SMALLEST_BITS + (1 << 19)) >> 20));
}

/** The strength that each byte stands for. */
export const STRENGTHS = new Float32Array(
  Int32Array.from({ length: 256 }, (_, byte) => (byte << 20) + SMALLEST_BITS).buffer,
);

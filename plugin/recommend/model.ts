import { Table } from "../generation/table.js";
import { SMALLEST_BITS } from "../numeric/minifloat.js";
import { CHANNELS } from "./kernel-constants.js";
import type { NetworkWeights } from "./network.js";

/** How many of the days on which an item was reviewed are kept. */
export const SAMPLED_DAYS = 24;

/** The items that one item, or one day, leads to. */
export interface ItemLinks {
  items: Int32Array;
  /** `CHANNELS` minifloats for each item. */
  strengths: Uint8Array;
}

/** What is known of the items whoever asks: a bounded number of figures for each. Days count from 1970. */
export interface ItemModel {
  /** The day of the latest review, which stands for now. Zero where no review is dated. */
  today: number;
  /** By name, a value for each item. */
  features: Record<string, Float32Array>;
  /** For each item, an even sample of its review days, oldest first and padded with infinity. */
  sampledDays: Float32Array;
  /** For each item, how recent its reviews are beside the shop's. It scales the rough score that picks candidates. */
  freshness: Float32Array;
  /** Every item, the most popular first. */
  bestsellers: Int32Array;
}

export interface RankingModel extends ItemModel {
  network: NetworkWeights;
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

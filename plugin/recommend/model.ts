import { ModelTable } from "../generation/model-table.js";
import { Table } from "../generation/table.js";
import { fromMinifloat } from "../numeric/minifloat.js";
import { INTERACTION } from "../users/history.js";
import { CHANNELS, Channel } from "./kernel-constants.js";
import type { NetworkWeights } from "./network.js";

/** The items that one item, or one day, leads to. */
export interface ItemLinks {
  items: Int32Array;
  /** `CHANNELS` minifloats for each item. */
  strengths: Uint8Array;
}

/** What is known of the shop and its items whoever asks: a bounded number of figures for each. Days count from 1970. */
export interface ItemModel {
  /** The time of the latest row, in milliseconds. Zero where no row is dated. */
  now: number;
  /** A rating below this is a dislike. */
  middle: number;
  /** For each value of `INTERACTION`, the nearest one that this shop has rows of. All −1 where it has only one kind. */
  typeOf: number[];
  /** The share of the events whose item was already in their history. */
  repeatShare: number;
  /** The closest way in which this shop's items go together: in an order, in a visit, or in a history. */
  togetherBy: Channel;
  /** By name, a value for each item. */
  features: Record<string, Float32Array>;
  /** For each item, an even sample of the days of its rows, oldest first and padded with infinity. */
  sampledDays: Float32Array;
  /** For each item, how recent its rows are beside the shop's. It scales the rough score that picks candidates. */
  freshness: Float32Array;
  /** Every item, the most popular first. */
  bestsellers: Int32Array;
}

/** What a network is trained to find: somebody's next item, or the rest of their order. */
export const LISTS = ["next", "cart"] as const;
export type ListName = (typeof LISTS)[number];

export interface RankingModel extends ItemModel {
  /** A shop with few orders has none for carts. */
  networks: { next: NetworkWeights; cart?: NetworkWeights };
}

/** The items of one day's rows, each with its rows counted by `SALES_WEIGHTS`. */
export interface DaySales {
  items: Int32Array;
  sales: Float32Array;
}

/** How much of a sale a row of each type counts for. */
export const SALES_WEIGHTS = {
  [INTERACTION.review]: 1,
  [INTERACTION.view]: 0.02,
  [INTERACTION.cart]: 0.2,
  [INTERACTION.purchase]: 1,
} as Record<number, number>;

/** By item number. */
export const LINKS = new Table<ItemLinks>("links", "no user data", 88);
/** By day: the leading items up to and on that day. */
export const TRENDS = new Table<ItemLinks>("trends", "no user data");
/** By day, for as far back as a trending list may look. */
export const SALES = new Table<DaySales>("sales", "no user data", 16);
export const RANKING = new ModelTable<RankingModel>("ranking", "no user data");

/** One channel of one link. */
export function strengthOf({ strengths }: ItemLinks, link: number, channel = Channel.blend): number {
  return fromMinifloat(strengths[link * CHANNELS + channel]);
}

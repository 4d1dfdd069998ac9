import type { Scale } from "../../plugin/generation/manifest.js";
import type { Review } from "../../plugin/rows/review.js";
import type { DateOrder } from "../../plugin/rows/time.js";
import type { Sequence } from "../../plugin/stores/store.js";

export type Kind = "reviews" | "items" | "documents";

/** A file's path, or rows. Nested fields of a row go by dotted names. */
export type Source = string | Sequence<object> | { name: string; rows: Sequence<object> };

export interface Inputs {
  reviews?: Source[];
  items?: Source[];
  documents?: Source[];
  /** Columns by field: `user` or `rating` for reviews, else `items.id` or `documents.text`. "" leaves a field out. */
  columns?: Record<string, string>;
  scale?: Scale;
  /** Attributes to show and search, beside the usual ones. */
  public?: string[];
  /** How to read 01/02/2024 where no other date in its column tells. */
  dateOrder?: DateOrder;
  /** Of every file. Detected when absent. */
  encoding?: string;
}

/** A review that came through the API at the time `at`, in ms. */
export type ArrivedReview = Review & { at: number };

export interface ReadOptions {
  signal?: AbortSignal;
  progress?(message: string): void;
  /** They follow the exports. */
  liveReviews?: readonly ArrivedReview[];
  /** Asked about each good exported review, with the time when its export was saved. A reason drops it. */
  reject?(review: Review, savedAt: number): string | undefined;
}

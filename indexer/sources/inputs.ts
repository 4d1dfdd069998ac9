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

export interface ReadOptions {
  signal?: AbortSignal;
  progress?(message: string): void;
  /** Reviews that came through the API. They follow the exports. */
  liveReviews?: Iterable<Review>;
  /** Asked about each good exported review. A reason drops it. */
  reject?(review: Review): string | undefined;
}

import type { Sequence } from "../../../plugin/common/async.js";
import { RevectorError } from "../../../plugin/common/errors.js";
import type { Review } from "../../../plugin/rows/review.js";
import type { DateOrder } from "../../../plugin/rows/time.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import type { InputKind } from "../formats/row.js";

/** A file's path, or rows. Nested fields of a row go by dotted names. */
export type Source = string | Sequence<object> | { name: string; rows: Sequence<object> };

function isSource(value: unknown): value is Source {
  if (typeof value !== "object" || value === null) return typeof value === "string";
  return (
    Symbol.iterator in value ||
    Symbol.asyncIterator in value ||
    ("name" in value && "rows" in value && isSource(value.rows))
  );
}

/** An array is a list of sources when its first element is one, and else rows. */
export function sourcesOf(inputs: Inputs, kind: InputKind): Source[] {
  const given = inputs[kind] ?? [];
  const sources = Array.isArray(given) && (given.length === 0 || isSource(given[0])) ? given : [given];
  if (sources.every(isSource)) return sources;
  throw new RevectorError("invalid", `${kind} must be a path, an iterable of rows, or a list of those`);
}

export interface Inputs {
  reviews?: Source | Source[];
  items?: Source | Source[];
  documents?: Source | Source[];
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

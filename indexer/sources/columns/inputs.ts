import type { Sequence } from "../../../plugin/common/async.js";
import { RevectorError } from "../../../plugin/common/errors.js";
import type { ShopEvent } from "../../../plugin/rows/event.js";
import type { Review } from "../../../plugin/rows/review.js";
import type { DateOrder } from "../../../plugin/rows/time.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import type { Reviews } from "../../corpus/corpus.js";
import type { InputKind } from "../formats/row.js";

/** A file's path, or rows. Nested fields of a row go by dotted names. */
export type Source = string | Sequence<object> | NamedRows;

export interface NamedRows {
  name: string;
  rows: Sequence<object>;
  /** The rows are in Revector's own terms already, so no platform's rules apply to them. */
  verbatim?: boolean;
  /** How many rows there are. */
  count?(): Promise<number>;
  /** Throws if the source has a column that `isWanted`, whose values its rows leave out. */
  checkOmitted?(isWanted: (column: string) => boolean): Promise<void>;
}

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
  events?: Source | Source[];
  /** Columns by field: `user` or `rating` for reviews, else `items.id` or `documents.text`. "" leaves a field out. */
  columns?: Record<string, string>;
  scale?: Scale;
  /** Attributes to show and search, beside the usual ones. */
  public?: string[];
  /** How to read 01/02/2024 where no other date in its column tells. */
  dateOrder?: DateOrder;
  /** Of every file. Detected when absent. */
  encoding?: string;
  /** Quote the reviews that Judge.me marks "not-yet". They are live in a shop that publishes reviews automatically. */
  quoteUncurated?: boolean;
  /** Go on even where a large share of a source's rows overwrite each other, or it seems too long. */
  force?: boolean;
}

/** The reviews of every source, the live ones last. */
export interface MergedRows {
  readonly reviews: Reviews;
  readonly ranges: readonly { start: number; end: number; hasExactTimes?: boolean }[];
  isKept(row: number): boolean;
  drop(row: number, reason: string): void;
  reviewAt(row: number): Review;
}

/** How a reindex merges the reviews that came through the API with the exported ones. */
export interface LiveMerge {
  /** They follow the exports. */
  reviews(): Iterable<Review>;
  noteUnpublished(review: Review, isPending: boolean): void;
  /** Drops the rows that were deleted, and one of the two where a review came both ways. */
  resolve(rows: MergedRows): void;
  /** Called once every repeat has been dropped. */
  noteDropped(rows: MergedRows): void;
}

export interface ReadOptions {
  live?: LiveMerge;
  liveEvents?: Sequence<ShopEvent>;
  /** For a user who was erased, tells which of their events the erasure covers. */
  erasedEvents?(user: string): ((item: string, time: number) => boolean) | undefined;
  signal?: AbortSignal;
  progress?(message: string): void;
}

import { aliasOf, type Review, reviewId } from "../../../plugin/rows/review.js";
import { textAt } from "../../corpus/text-column.js";
import { RowCounter } from "../columns/report.js";
import type { ReadContext } from "../columns/source-reader.js";
import { UNPUBLISHED } from "./moderation.js";
import type { ReviewRows, ReviewRowsBuilder, SourceRange } from "./rows.js";

/** An export's row that is marked as unpublished. */
interface Withdrawal {
  id?: string;
  /** How many rows came before it. */
  row: number;
  source: number;
}

export interface Withdrawals {
  byId: Map<string, Withdrawal>;
  /** Of the items that have live reviews, which may go by other ids than in the export. */
  byWords: Map<string, Withdrawal>;
  liveItems: Set<string>;
}

export function readLive({ options, counters }: ReadContext, builder: ReviewRowsBuilder): SourceRange {
  const counter = new RowCounter("live writes", "reviews");
  const start = builder.count;
  for (const review of options.live?.reviews() ?? []) builder.push(review, ++counter.read);
  if (counter.read > 0) counters.push(counter);
  return { counter, start, end: builder.count, isLive: true, savedAt: Date.now() };
}

/** Drops the exported rows that a later row withdraws, or that the caller rejects. */
export function dropRefused(rows: ReviewRows, { byId }: Withdrawals, { options }: ReadContext): void {
  for (const { start, end, savedAt } of rows.ranges.filter(({ isLive }) => !isLive)) {
    for (let row = start; row < end; row++) {
      if (!rows.isKept(row)) continue;
      const isWithdrawn = byId.size > 0 && row < (byId.get(textAt(rows.reviews.id, row))?.row ?? 0);
      const reason = isWithdrawn ? UNPUBLISHED : options.reject?.(rows.reviewAt(row), savedAt);
      if (reason) rows.drop(row, reason);
    }
  }
}

/** Drops the live reviews that an export, saved since they arrived, marks as unpublished. */
export function dropModerated(
  rows: ReviewRows,
  { start }: SourceRange,
  { byId, byWords }: Withdrawals,
  { options }: ReadContext,
): void {
  for (const [index, review] of (options.liveReviews ?? []).entries()) {
    const alike = byWords.get(wordsOf(review));
    const withdrawal = byId.get(review.id ?? "") ?? (alike && areOne(review, alike) ? alike : undefined);
    if (withdrawal && review.at <= rows.ranges[withdrawal.source].savedAt && rows.isKept(start + index)) {
      rows.drop(start + index, UNPUBLISHED);
    }
  }
}

export type ReviewContent = Pick<Review, "user" | "item" | "title" | "text">;

/** Who wrote what about which item: all that is sure to be the same when a live review arrives in an export. */
export function wordsOf({ user, item, title, text }: ReviewContent): string {
  return JSON.stringify([user, item, ...[title, text].map((part) => part.replace(/\s+/g, " ").trim())]);
}

/** Whether the shop gave the review its id. A live review that came without one has been given a hash. */
function hasOwnId(review: Review): boolean {
  return Boolean(review.id) && review.id !== aliasOf(review) && review.id !== reviewId({ ...review, id: undefined });
}

/** Whether two reviews with the same words are one. Many guests give the same bare rating, so that says nothing. */
export function areOne(live: Review, exported: Pick<Review, "id">): boolean {
  return aliasOf(live) !== undefined && !(exported.id && hasOwnId(live));
}

/**
 * Drops the exported rows that repeat a live review under another id or time. The live one stays, because the shop
 * knows it by the id that the API answered with.
 */
export function dropLiveDuplicates(rows: ReviewRows, { start, end }: SourceRange): void {
  const { user, item } = rows.reviews;
  const live = new Map<string, Review>();
  const raters = new Map<number, Set<number>>();
  for (let row = start; row < end; row++) {
    if (!rows.isKept(row)) continue;
    const review = rows.reviewAt(row);
    live.set(wordsOf(review), review);
    raters.set(item[row], (raters.get(item[row]) ?? new Set<number>()).add(user[row]));
  }
  for (let row = 0; row < start && live.size > 0; row++) {
    if (!rows.isKept(row) || !raters.get(item[row])?.has(user[row])) continue;
    const exported = rows.reviewAt(row);
    const words = wordsOf(exported);
    const review = live.get(words);
    if (review?.rating !== exported.rating || !areOne(review, exported)) continue;
    rows.drop(row, "repeated review");
    live.delete(words);
  }
}

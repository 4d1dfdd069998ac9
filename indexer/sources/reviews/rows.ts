import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import type { Review } from "../../../plugin/rows/review.js";
import { pickReviews, type Reviews, type ReviewsWithIds, reviewAt } from "../../corpus/corpus.js";
import { renumber } from "../../corpus/events.js";
import { TextColumnBuilder } from "../../corpus/text-column.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import { Ids } from "../columns/cells.js";
import type { RowCounter } from "../columns/report.js";

/** Collects reviews as columns while the sources are read. */
export class ReviewRowsBuilder {
  readonly time = new GrowableArray(Float64Array);
  private readonly users = new Ids();
  private readonly items = new Ids();
  private readonly user = new GrowableArray(Int32Array);
  private readonly item = new GrowableArray(Int32Array);
  private readonly rating = new GrowableArray(Float64Array);
  private readonly unquoted = new GrowableArray(Uint8Array);
  private readonly line = new GrowableArray(Uint32Array);
  private readonly id = new TextColumnBuilder();
  private readonly title = new TextColumnBuilder();
  private readonly text = new TextColumnBuilder();

  get count(): number {
    return this.rating.length;
  }

  push(review: Review, line: number): void {
    this.user.push(review.user ? this.users.add(review.user) : -1);
    this.item.push(this.items.add(review.item));
    this.rating.push(review.rating);
    this.time.push(review.time ?? Number.NaN);
    this.unquoted.push(review.unquoted ? 1 : 0);
    this.line.push(line);
    this.id.push(review.id ?? "");
    this.title.push(review.title);
    this.text.push(review.text);
  }

  userAt(row: number): string | undefined {
    return this.users.list[this.user.values[row]];
  }

  setUser(row: number, user: string | undefined): void {
    this.user.values[row] = user ? this.users.add(user) : -1;
  }

  build(ranges: SourceRange[]): ReviewRows {
    const reviews = {
      count: this.count,
      user: this.user.values,
      item: this.item.values,
      rating: this.rating.values,
      time: this.time.values,
      unquoted: this.unquoted.values,
      id: this.id.build(),
      title: this.title.build(),
      text: this.text.build(),
    };
    return new ReviewRows(reviews, this.line.values, ranges, this.users.list, this.items.list);
  }
}

/** The rows that one source gave: from `start` up to `end`. */
export interface SourceRange {
  counter: RowCounter;
  start: number;
  end: number;
  isLive: boolean;
  /** Whether every time is an instant. One without a zone can be 14 hours off. */
  hasExactTimes?: boolean;
}

/** Every well-formed review. Repeats and ratings outside the scale show only in the whole input, and are dropped here. */
export class ReviewRows {
  private readonly dropped: Uint8Array;
  private readonly withIds: ReviewsWithIds;

  constructor(
    readonly reviews: Reviews,
    readonly lines: Uint32Array,
    readonly ranges: SourceRange[],
    users: string[],
    items: string[],
  ) {
    this.withIds = { reviews, users, items: items.map((id) => ({ id })) };
    this.dropped = new Uint8Array(reviews.count);
  }

  isKept(row: number): boolean {
    return this.dropped[row] === 0;
  }

  rangeOf(row: number): SourceRange {
    return this.ranges.find(({ end }) => row < end) as SourceRange;
  }

  drop(row: number, reason: string): void {
    this.dropped[row] = 1;
    this.rangeOf(row).counter.drop(reason);
  }

  dropAsBad(row: number, field: string, problem: string): void {
    this.dropped[row] = 1;
    this.rangeOf(row).counter.bad(this.lines[row], problem, field);
  }

  reviewAt(row: number): Review {
    return reviewAt(this.withIds, row);
  }

  /** The kept reviews, numbered afresh so that a dropped row leaves no user or item behind. */
  finish(items: Ids): { reviews: Reviews; users: string[] } {
    const kept = pickReviews(this.withIds, rowsOf(groupRows(this.dropped, 2), 0));
    const named = this.withIds.items;
    renumber(kept.reviews.item, named.length, (old) => items.add(named[old].id));
    return kept;
  }
}

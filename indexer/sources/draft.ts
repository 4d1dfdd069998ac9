import type { Review } from "../../plugin/rows/review.js";
import type { Reviews } from "../corpus.js";
import { groupRows, rowsOf } from "../groups.js";
import { Growing, sharedArray } from "../growing.js";
import { pickTexts, TextColumnBuilder, textAt } from "../text/column.js";
import { Ids } from "./ids.js";
import type { Tally } from "./report.js";

/** Collects reviews as columns while the sources are read. */
export class DraftBuilder {
  readonly time = new Growing(Float64Array);
  private readonly users = new Ids();
  private readonly items = new Ids();
  private readonly user = new Growing(Int32Array);
  private readonly item = new Growing(Int32Array);
  private readonly rating = new Growing(Float64Array);
  private readonly line = new Growing(Uint32Array);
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
    this.line.push(line);
    this.id.push(review.id ?? "");
    this.title.push(review.title);
    this.text.push(review.text);
  }

  build(parts: Part[]): Draft {
    const reviews = {
      count: this.count,
      user: this.user.values,
      item: this.item.values,
      rating: this.rating.values,
      time: this.time.values,
      id: this.id.build(),
      title: this.title.build(),
      text: this.text.build(),
    };
    return new Draft(reviews, this.line.values, parts, this.users.list, this.items.list);
  }
}

/** The rows that one source gave: from `start` up to `end`. */
export interface Part {
  tally: Tally;
  start: number;
  end: number;
  isLive: boolean;
  /** In ms. */
  savedAt: number;
}

/** Every well-formed review, before those are dropped that only the whole input can show to be wrong or repeated. */
export class Draft {
  private readonly dropped: Uint8Array;

  constructor(
    readonly reviews: Reviews,
    readonly lines: Uint32Array,
    readonly parts: Part[],
    private readonly users: string[],
    private readonly items: string[],
  ) {
    this.dropped = new Uint8Array(reviews.count);
  }

  isKept(row: number): boolean {
    return this.dropped[row] === 0;
  }

  partOf(row: number): Part {
    return this.parts.find(({ end }) => row < end) as Part;
  }

  drop(row: number, reason: string): void {
    this.dropped[row] = 1;
    this.partOf(row).tally.drop(reason);
  }

  dropAsBad(row: number, field: string, problem: string): void {
    this.dropped[row] = 1;
    this.partOf(row).tally.bad(this.lines[row], problem, field);
  }

  reviewAt(row: number): Review {
    const { id, user, item, rating, title, text, time } = this.reviews;
    return {
      id: textAt(id, row) || undefined,
      user: user[row] < 0 ? undefined : this.users[user[row]],
      item: this.items[item[row]],
      rating: rating[row],
      title: textAt(title, row),
      text: textAt(text, row),
      time: Number.isNaN(time[row]) ? undefined : time[row],
    };
  }

  /** The kept reviews, numbered afresh so that a dropped row leaves no user or item behind. */
  finish(items: Ids): { reviews: Reviews; users: string[] } {
    const all = this.reviews;
    const kept = rowsOf(groupRows(this.dropped, 2), 0);
    const count = kept.length;
    const [user, item] = [sharedArray(Int32Array, count), sharedArray(Int32Array, count)];
    const [rating, time] = [sharedArray(Float64Array, count), sharedArray(Float64Array, count)];
    const userNumbers = new Int32Array(this.users.length).fill(-1);
    const itemNumbers = new Int32Array(this.items.length).fill(-1);
    const users: string[] = [];
    for (let place = 0; place < count; place++) {
      const row = kept[place];
      const [author, subject] = [all.user[row], all.item[row]];
      if (author >= 0 && userNumbers[author] < 0) userNumbers[author] = users.push(this.users[author]) - 1;
      if (itemNumbers[subject] < 0) itemNumbers[subject] = items.add(this.items[subject]);
      user[place] = author < 0 ? -1 : userNumbers[author];
      item[place] = itemNumbers[subject];
      rating[place] = all.rating[row];
      time[place] = all.time[row];
    }
    const [id, title, text] = [all.id, all.title, all.text].map((column) =>
      count === all.count ? column : pickTexts(column, kept),
    );
    return { reviews: { count, user, item, rating, time, id, title, text }, users };
  }
}

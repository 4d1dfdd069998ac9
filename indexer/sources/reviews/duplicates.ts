import { RevectorError } from "../../../plugin/common/errors.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { reviewId } from "../../../plugin/rows/review.js";
import { quoted } from "../../../plugin/rows/values.js";
import { byteLengthAt, textAt } from "../../corpus/text-column.js";
import { badRowsAllowed } from "../formats/row.js";
import { UNPUBLISHED } from "./moderation.js";
import type { ReviewRows } from "./rows.js";

/** For the id of each row that is marked as unpublished, how many reviews came before that row. */
export type Withdrawals = Map<string, number>;

/** Drops the reviews that a later row with their id marks as unpublished. */
export function dropWithdrawn(rows: ReviewRows, withdrawals: Withdrawals): void {
  for (let row = 0; row < rows.reviews.count && withdrawals.size > 0; row++) {
    if (rows.isKept(row) && row < (withdrawals.get(textAt(rows.reviews.id, row)) ?? 0)) rows.drop(row, UNPUBLISHED);
  }
}

function isSameReview({ reviews }: ReviewRows, a: number, b: number): boolean {
  const { user, rating, time, text } = reviews;
  return [user, rating, time].every((column) => Object.is(column[a], column[b])) && textAt(text, a) === textAt(text, b);
}

/** Where times tie or one is missing, the later row is the newer. */
function newerOf({ reviews: { time } }: ReviewRows, earlier: number, later: number): number {
  return time[earlier] > time[later] ? earlier : later;
}

/** Drops whichever of two rows is not the winner, and returns the winner. */
function keepOne(rows: ReviewRows, [earlier, later]: [number, number], winner: number, reason: string): number {
  const range = rows.rangeOf(later);
  if (!range.isLive && earlier >= range.start && !isSameReview(rows, earlier, later))
    range.counter.noteOverwritten(reason);
  rows.drop(winner === earlier ? later : earlier, reason);
  return winner;
}

/** Leaves one row for each id, where a guest's review without an id goes by its content. */
export function dropRepeatedReviews(rows: ReviewRows): void {
  const { count, id, user, item, title, text } = rows.reviews;
  const rowById = new Map<string, number>();
  const clashes: number[] = [];
  for (let row = 0; row < count; row++) {
    const ownId = textAt(id, row);
    if (!rows.isKept(row) || (!ownId && user[row] >= 0)) continue;
    const identity = ownId || reviewId(rows.reviewAt(row));
    const earlier = rowById.get(identity);
    if (earlier === undefined) rowById.set(identity, row);
    else if (ownId || byteLengthAt(title, row) + byteLengthAt(text, row) > 0) {
      if (item[earlier] !== item[row] && !rows.rangeOf(row).isLive) clashes.push(row);
      rowById.set(identity, keepOne(rows, [earlier, row], newerOf(rows, earlier, row), "repeated review"));
    } else if (rows.rangeOf(earlier) !== rows.rangeOf(row)) {
      // Many guests give an item the same bare rating. Only another source can be repeating one of them.
      rows.drop(row, "repeated review");
    }
  }
  checkClashes(rows, clashes);
}

/** A review can move to another item now and then. Where many seem to, the column does not identify reviews. */
function checkClashes(rows: ReviewRows, clashes: number[]): void {
  for (const { counter, start, end } of rows.ranges) {
    const own = clashes.filter((row) => row >= start && row < end);
    if (own.length <= Math.max(1, badRowsAllowed(counter.read))) continue;
    throw new RevectorError(
      "invalid",
      `${counter.name}: ${own.length} reviews have the id of an earlier review of another item, such as ` +
        `${quoted(textAt(rows.reviews.id, own[0]))} on line ${rows.lines[own[0]]}. ` +
        "Make the ids unique across all files, or pass --column id= to do without them",
    );
  }
}

/** Leaves one review of an item for each user: the latest, but one without a rating never replaces one that has it. */
export function dropRepeatedRatings(rows: ReviewRows): void {
  const { user, item, rating } = rows.reviews;
  const winnerOf = (earlier: number, later: number): number => {
    if (Number.isNaN(rating[earlier]) === Number.isNaN(rating[later])) return newerOf(rows, earlier, later);
    return Number.isNaN(rating[later]) ? earlier : later;
  };
  const countOf = (numbers: Int32Array): number => numbers.reduce((most, number) => Math.max(most, number + 1), 0);
  const userCount = countOf(user);
  const byUser = groupRows(user, userCount);
  const lastRowOfItem = new Int32Array(countOf(item)).fill(-1);
  for (let author = 0; author < userCount; author++) {
    for (const row of rowsOf(byUser, author)) {
      if (!rows.isKept(row)) continue;
      const earlier = lastRowOfItem[item[row]];
      const isRepeat = earlier >= 0 && user[earlier] === author;
      lastRowOfItem[item[row]] = isRepeat ? keepOne(rows, [earlier, row], winnerOf(earlier, row), "rated again") : row;
    }
  }
}

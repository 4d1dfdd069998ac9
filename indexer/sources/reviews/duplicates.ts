import { RevectorError } from "../../../plugin/common/errors.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { reviewId } from "../../../plugin/rows/review.js";
import { quoted } from "../../../plugin/rows/values.js";
import { byteLengthAt, textAt } from "../../corpus/text-column.js";
import { badRowsAllowed } from "../formats/row.js";
import type { ReviewRows } from "./rows.js";

/** Drops the older of two rows and returns the other. Where times tie or one is missing, the later row wins. */
function keepLatest(draft: ReviewRows, earlier: number, later: number, reason: string): number {
  const { time } = draft.reviews;
  const [winner, loser] = time[earlier] > time[later] ? [earlier, later] : [later, earlier];
  draft.drop(loser, reason);
  return winner;
}

/** Leaves one row for each id, where a guest's review without an id goes by its content. */
export function dropRepeatedReviews(draft: ReviewRows): void {
  const { count, id, user, item, title, text } = draft.reviews;
  const rowById = new Map<string, number>();
  const clashes: number[] = [];
  for (let row = 0; row < count; row++) {
    const ownId = textAt(id, row);
    if (!draft.isKept(row) || (!ownId && user[row] >= 0)) continue;
    const identity = ownId || reviewId(draft.reviewAt(row));
    const earlier = rowById.get(identity);
    if (earlier === undefined) rowById.set(identity, row);
    else if (ownId || byteLengthAt(title, row) + byteLengthAt(text, row) > 0) {
      if (item[earlier] !== item[row] && !draft.partOf(row).isLive) clashes.push(row);
      rowById.set(identity, keepLatest(draft, earlier, row, "repeated review"));
    } else if (draft.partOf(earlier) !== draft.partOf(row)) {
      // Many guests give an item the same bare rating. Only another source can be repeating one of them.
      draft.drop(row, "repeated review");
    }
  }
  checkClashes(draft, clashes);
}

/** A review can move to another item now and then. Where many seem to, the column does not identify reviews. */
function checkClashes(draft: ReviewRows, clashes: number[]): void {
  for (const { tally, start, end } of draft.parts) {
    const rows = clashes.filter((row) => row >= start && row < end);
    if (rows.length <= Math.max(1, badRowsAllowed(tally.read))) continue;
    throw new RevectorError(
      "invalid",
      `${tally.name}: ${rows.length} reviews have the id of an earlier review of another item, such as ` +
        `${quoted(textAt(draft.reviews.id, rows[0]))} on line ${draft.lines[rows[0]]}. ` +
        "Make the ids unique across all files, or pass --column id= to do without them",
    );
  }
}

/** Leaves one rating of an item for each user. */
export function dropRepeatedRatings(draft: ReviewRows): void {
  const { user, item } = draft.reviews;
  const countOf = (numbers: Int32Array): number => numbers.reduce((most, number) => Math.max(most, number + 1), 0);
  const userCount = countOf(user);
  const byUser = groupRows(user, userCount);
  const lastRowOfItem = new Int32Array(countOf(item)).fill(-1);
  for (let author = 0; author < userCount; author++) {
    for (const row of rowsOf(byUser, author)) {
      if (!draft.isKept(row)) continue;
      const earlier = lastRowOfItem[item[row]];
      const isRepeat = earlier >= 0 && user[earlier] === author;
      lastRowOfItem[item[row]] = isRepeat ? keepLatest(draft, earlier, row, "rated again") : row;
    }
  }
}

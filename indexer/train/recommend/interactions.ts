import { groupRows, type RowGroups } from "../../../plugin/numeric/groups.js";
import { DAY_MS } from "../../../plugin/rows/time.js";
import { histories } from "../../corpus/corpus.js";

interface Shop {
  userCount: number;
  itemCount: number;
  /** Mid-scale, and half the scale's span. */
  middle: number;
  reach: number;
  /** How many documents name each item. */
  mentions: Int32Array;
}

/** The columns of the corpus that ranking learns from. */
export interface InteractionLog extends Shop {
  user: Int32Array;
  item: Int32Array;
  rating: Float64Array;
  time: Float64Array;
}

interface Columns {
  user: Int32Array;
  item: Int32Array;
  rating: Float64Array;
  /** Whole days since 1970, or NaN. */
  day: Float32Array;
}

/** Reviews user by user, each user's oldest first, then the guests'. A review is known by its index here. */
export interface Interactions extends Shop, Columns {
  /** User u's reviews are at `starts[u]` up to `starts[u + 1]`. */
  starts: Int32Array;
  byItem: RowGroups;
  /** For each review, how many its author wrote on that day. 1 for a guest's or an undated one. */
  visit: Int32Array;
}

function visits({ user, day }: Columns): Int32Array {
  const visit = new Int32Array(user.length);
  for (let start = 0, end = 1; start < user.length; start = end++) {
    while (user[start] >= 0 && user[end] === user[start] && day[end] === day[start]) end++;
    for (let index = start; index < end; index++) visit[index] = end - start;
  }
  return visit;
}

function pick({ userCount, itemCount, middle, reach, mentions }: Shop, from: Columns, rows: Int32Array): Interactions {
  const [user, item] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  const [rating, day] = [new Float64Array(rows.length), new Float32Array(rows.length)];
  for (let index = 0; index < rows.length; index++) {
    user[index] = from.user[rows[index]];
    item[index] = from.item[rows[index]];
    rating[index] = from.rating[rows[index]];
    day[index] = from.day[rows[index]];
  }
  const columns = { user, item, rating, day };
  const indexes = {
    starts: groupRows(user, userCount).starts,
    byItem: groupRows(item, itemCount),
    visit: visits(columns),
  };
  return { userCount, itemCount, middle, reach, mentions, ...columns, ...indexes };
}

export function arrange(log: InteractionLog): Interactions {
  const rows = new Int32Array(log.user.length);
  const day = new Float32Array(rows.length);
  const { rows: signed } = histories(log, log.userCount);
  rows.set(signed);
  for (let row = 0, index = signed.length; row < rows.length; row++) {
    day[row] = Math.floor(log.time[row] / DAY_MS);
    if (log.user[row] < 0) rows[index++] = row;
  }
  return pick(log, { ...log, day }, rows);
}

/** The interactions without the reviews that have a 1 in `hidden`. */
export function without(interactions: Interactions, hidden: Uint8Array): Interactions {
  const kept = new Int32Array(hidden.length);
  let count = 0;
  for (let index = 0; index < hidden.length; index++) if (!hidden[index]) kept[count++] = index;
  return pick(interactions, interactions, kept.subarray(0, count));
}

/** The days of the dated reviews, oldest first. */
export function datedDays(day: Float32Array): Int32Array {
  const dated = new Int32Array(day.length);
  let count = 0;
  for (let index = 0; index < day.length; index++) if (!Number.isNaN(day[index])) dated[count++] = day[index];
  return dated.subarray(0, count).sort();
}

export function reviewCount({ byItem }: Interactions, item: number): number {
  return byItem.starts[item + 1] - byItem.starts[item];
}

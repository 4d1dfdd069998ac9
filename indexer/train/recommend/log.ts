// Joins a corpus's events and reviews into the one list of rows that the ranker learns from. A very large shop gives
// only its latest rows of each type, which bounds the time and the memory of all that follows.

import { INTERACTION } from "../../../plugin/users/history.js";
import type { Corpus, Reviews } from "../../corpus/corpus.js";
import type { Events } from "../../corpus/events.js";
import { pickInto } from "../../numeric/shared-arrays.js";
import { evenSample } from "../../numeric/statistics.js";
import { cutOffOf } from "../shared/holdout.js";

/** The most rows that the ranker learns from. */
export const MOST_LOG_ROWS = 10_000_000;

export interface Shop {
  itemCount: number;
  /** Mid-scale, and half the scale's span. */
  middle: number;
  reach: number;
  /** How many documents name each item. */
  mentions: Int32Array;
}

export interface Columns {
  /** Like `session` and `order`, −1 where there is none. */
  user: Int32Array;
  session: Int32Array;
  order: Int32Array;
  item: Int32Array;
  type: Uint8Array;
  /** Like `time`, NaN where there is none. */
  rating: Float64Array;
  time: Float64Array;
}

interface Counts {
  userCount: number;
  sessionCount: number;
  orderCount: number;
}

/** The events and then the reviews, each in the order of the input. */
export type InteractionLog = Shop & Counts & Columns;

/** The part of a corpus that the log is made from. It passes to a worker without a copy of its rows. */
export interface LogSource extends Shop, Counts {
  events: Pick<Events, "user" | "session" | "order" | "item" | "type" | "time">;
  reviews: Pick<Reviews, "user" | "item" | "rating" | "time">;
}

export function logSourceOf({ users, items, reviews, events, documents, scale }: Corpus): LogSource {
  const mentions = new Int32Array(items.length);
  for (const named of documents.items) for (const mentioned of named) mentions[mentioned]++;
  return {
    userCount: users.length,
    sessionCount: events.sessions,
    orderCount: events.orders,
    itemCount: items.length,
    middle: scale ? (scale.min + scale.max) / 2 : Number.NEGATIVE_INFINITY,
    reach: scale && scale.max > scale.min ? (scale.max - scale.min) / 2 : 1,
    mentions,
    events,
    reviews,
  };
}

/** The most that any type may keep, if all together keep `total`. What a rare type leaves goes to the others. */
function fairShare(counts: number[], total: number): number {
  let left = total;
  for (const [rank, count] of counts.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (counts.length - rank));
    if (count > share) return share;
    left -= count;
  }
  return total;
}

/** The events, or the reviews, which have no `type`. */
type Part = Pick<Columns, "user" | "item" | "time"> & Partial<Columns>;

function typeAt({ type }: Part, row: number): number {
  return type ? type[row] : INTERACTION.review;
}

function countTypes(parts: Part[]): number[] {
  const counts = Object.values(INTERACTION).map(() => 0);
  for (const part of parts) for (let row = 0; row < part.item.length; row++) counts[typeAt(part, row)]++;
  return counts;
}

/** About the latest `most` rows of each type, ascending. Of rows with one time or none, the later in the input are kept. */
function latestRows(part: Part, counts: number[], most: number): Int32Array {
  const { length } = part.time;
  const recency = (row: number): number => (part.time[row] || 0) + row / length;
  const cutOffs = counts.map((count, type) => {
    if (count <= most) return Number.NEGATIVE_INFINITY;
    const sample = evenSample(length, (row) => (typeAt(part, row) === type ? recency(row) : Number.NaN));
    return cutOffOf(sample, most / count);
  });
  const rows = new Int32Array(length);
  let kept = 0;
  for (let row = 0; row < length; row++) if (recency(row) >= cutOffs[typeAt(part, row)]) rows[kept++] = row;
  return rows.subarray(0, kept);
}

export function logOf({ events, reviews, ...shop }: LogSource, mostRows = MOST_LOG_ROWS): InteractionLog {
  const parts: Part[] = [events, reviews];
  const counts = countTypes(parts);
  const kept = parts.map((part) => latestRows(part, counts, fairShare(counts, mostRows)));
  function join<Values extends Columns[keyof Columns]>(
    kind: new (length: number) => Values,
    name: keyof Columns,
    absent = 0,
  ): Values {
    const column = new kind(kept[0].length + kept[1].length).fill(absent) as Values;
    for (const [index, { [name]: values }] of parts.entries())
      if (values) pickInto(column.subarray(index * kept[0].length), values, kept[index]);
    return column;
  }
  return {
    ...shop,
    user: join(Int32Array, "user"),
    session: join(Int32Array, "session", -1),
    order: join(Int32Array, "order", -1),
    item: join(Int32Array, "item"),
    type: join(Uint8Array, "type", INTERACTION.review),
    rating: join(Float64Array, "rating", Number.NaN),
    time: join(Float64Array, "time"),
  };
}

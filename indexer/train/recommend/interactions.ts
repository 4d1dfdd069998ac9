// Lays reviews and events out as one table of histories. A history is a user's rows, or else those of an anonymous
// visit or a guest's order. Rows of crawlers and wholesale buyers stay, with a small weight.

import { groupRows, type RowGroups } from "../../../plugin/numeric/groups.js";
import { VISIT_GAP_MS } from "../../../plugin/recommend/seeds.js";
import { DAY_MS } from "../../../plugin/rows/time.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { histories } from "../../corpus/corpus.js";

/** Undated visits and orders are spread over this many days, in the order of their rows. */
const UNDATED_SPAN = 180;
/** A visit or a history counts in full up to this many times the median length, and at least up to this length. */
const USUAL_VISIT = { medians: 10, least: 30 };
const USUAL_HISTORY = { medians: 20, least: 100 };

interface Shop {
  itemCount: number;
  /** Mid-scale, and half the scale's span. */
  middle: number;
  reach: number;
  /** How many documents name each item. */
  mentions: Int32Array;
}

interface Columns {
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

/** The events and then the reviews, each in the order of the input. */
export interface InteractionLog extends Shop, Columns {
  userCount: number;
  sessionCount: number;
  orderCount: number;
}

/** The rows history by history, each oldest first, and then those of no history. `user` is the history's number. */
export interface Interactions extends Shop, Columns {
  userCount: number;
  /** History u has the rows from `starts[u]` up to `starts[u + 1]`. */
  starts: Int32Array;
  byItem: RowGroups;
  /** Whole days since 1970, or NaN. */
  day: Float32Array;
  /** For an undated row of a session or an order, a day made up from its index in the input. Otherwise NaN. */
  inputDay: Float32Array;
  /** The first row of its visit, and the first of the rows that happened at once with it. */
  visit: Int32Array;
  moment: Int32Array;
  visitSize: Int32Array;
  /** The latest earlier row of its history with the same item, or −1. */
  previous: Int32Array;
  /** At most 1. Less for a repeat within a visit, and in a visit or a history that is far longer than is usual. */
  weight: Float32Array;
}

/** The length past which groups weigh less. */
function usualLength(lengths: Int32Array, { medians, least }: typeof USUAL_VISIT): number {
  const sorted = lengths.filter((length) => length > 1).sort();
  return Math.max(least, medians * (sorted[sorted.length >> 1] ?? 0));
}

function findVisits({
  user,
  session,
  order,
  type,
  time,
}: Columns): Pick<Interactions, "visit" | "moment" | "visitSize"> {
  const [visit, moment, visitSize] = [0, 1, 2].map(() => new Int32Array(user.length));
  for (let row = 0; row < user.length; row++) {
    const follows = user[row] >= 0 && user[row] === user[row - 1];
    // Views and carts happen one by one, even where an export gives them only a date.
    const isBatched = type[row] === INTERACTION.purchase || type[row] === INTERACTION.review;
    const isSameTime = isBatched && type[row] === type[row - 1] && time[row] === time[row - 1];
    const isAtOnce = follows && (order[row] >= 0 ? order[row] === order[row - 1] : isSameTime);
    const isNear =
      follows &&
      (time[row] - time[row - 1] <= VISIT_GAP_MS || (session[row] >= 0 && session[row] === session[row - 1]));
    moment[row] = isAtOnce ? moment[row - 1] : row;
    visit[row] = isAtOnce || isNear ? visit[row - 1] : row;
    visitSize[visit[row]]++;
  }
  return { visit, moment, visitSize: visit.map((first) => visitSize[first]) };
}

function weigh(rows: Omit<Interactions, "previous" | "weight">): Pick<Interactions, "previous" | "weight"> {
  const { user, item, type, starts, visit, visitSize, itemCount } = rows;
  const lengths = starts.subarray(1).map((end, history) => end - starts[history]);
  const longestVisit = usualLength(
    visitSize.filter((_, row) => visit[row] === row),
    USUAL_VISIT,
  );
  const longestHistory = usualLength(lengths, USUAL_HISTORY);
  const [previous, weight] = [new Int32Array(user.length).fill(-1), new Float32Array(user.length).fill(1)];
  const [latest, repeats] = [new Int32Array(itemCount).fill(-1), new Int32Array(itemCount)];
  for (let row = 0; row < user.length && user[row] >= 0; row++) {
    const own = item[row];
    if (latest[own] >= starts[user[row]]) previous[row] = latest[own];
    repeats[own] = latest[own] >= visit[row] && type[latest[own]] === type[row] ? repeats[own] + 1 : 1;
    latest[own] = row;
    weight[row] = Math.min(1, longestVisit / visitSize[row], longestHistory / lengths[user[row]]) / repeats[own];
  }
  return { previous, weight };
}

function pick(from: Shop & Columns & Pick<Interactions, "userCount" | "inputDay">, rows: Int32Array): Interactions {
  function column<Values extends Uint8Array | Int32Array | Float32Array | Float64Array>(values: Values): Values {
    const picked = values.slice(0, rows.length) as Values;
    for (let index = 0; index < rows.length; index++) picked[index] = values[rows[index]];
    return picked;
  }
  const { userCount, itemCount, middle, reach, mentions } = from;
  const [user, session, order, item] = [from.user, from.session, from.order, from.item].map(column);
  const [rating, time] = [from.rating, from.time].map(column);
  const columns = { user, session, order, item, rating, time, type: column(from.type) };
  const picked = {
    ...{ userCount, itemCount, middle, reach, mentions },
    ...columns,
    ...findVisits(columns),
    day: new Float32Array(rows.length).map((_, row) => Math.floor(time[row] / DAY_MS)),
    inputDay: column(from.inputDay),
    starts: groupRows(user, userCount).starts,
    byItem: groupRows(item, itemCount),
  };
  return { ...picked, ...weigh(picked) };
}

/**
 * A mistyped year would age every other row. So a time counts as none when it is past the clock, unless most times
 * are, or more than a year after nearly all the others.
 */
function plausibleTimes(time: Float64Array): Float64Array {
  const dates = time.filter(Number.isFinite).sort();
  const tomorrow = Date.now() + DAY_MS;
  const past = dates[dates.length >> 1] > tomorrow ? dates : dates.filter((date) => date <= tomorrow);
  const horizon = Math.min(past[past.length - 1], past[Math.floor(0.99 * (past.length - 1))] + 365 * DAY_MS);
  return time.map((value) => (value <= horizon ? value : Number.NaN));
}

export function arrange(log: InteractionLog): Interactions {
  const { session, order, type, userCount: users, sessionCount, orderCount } = log;
  const userCount = users + sessionCount + orderCount;
  const user = log.user.map((known, row) => {
    if (known >= 0) return known;
    if (session[row] >= 0) return users + session[row];
    return order[row] >= 0 ? users + sessionCount + order[row] : -1;
  });
  const time = plausibleTimes(log.time);
  const events = type.filter((value) => value !== INTERACTION.review).length;
  const inputDay = new Float32Array(user.length).map((_, row) =>
    Number.isNaN(log.time[row]) && (session[row] >= 0 || order[row] >= 0) ? (UNDATED_SPAN * row) / events : Number.NaN,
  );
  const rows = new Int32Array(user.length);
  const { rows: owned } = histories({ user, time }, userCount);
  rows.set(owned);
  for (let row = 0, index = owned.length; row < rows.length; row++) if (user[row] < 0) rows[index++] = row;
  return pick({ ...log, user, userCount, time, inputDay }, rows);
}

/** The interactions without the rows that have a 1 in `hidden`. */
export function without(interactions: Interactions, hidden: Uint8Array): Interactions {
  const kept = new Int32Array(hidden.length);
  let count = 0;
  for (let index = 0; index < hidden.length; index++) if (!hidden[index]) kept[count++] = index;
  return pick(interactions, kept.subarray(0, count));
}

/** The greatest of the values that are numbers, or 0. */
export function latestOf(values: Float32Array | Float64Array): number {
  let latest = 0;
  for (let row = 0; row < values.length; row++) if (values[row] > latest) latest = values[row];
  return latest;
}

/** For each row, the whole days from it to the latest row, or NaN. */
export function agesOf({ day, inputDay }: Interactions): Float32Array {
  const [today, lastInput] = [latestOf(day), latestOf(inputDay)];
  return day.map((own, row) => (Number.isNaN(own) ? Math.floor(lastInput - inputDay[row]) : today - own));
}

/** For each row: 1 on the latest day, half that every `halfLife` days before, and 0 without an age. */
export function fading(ages: Float32Array, halfLife: number): Float32Array {
  const byAge = new Float32Array(Math.min(latestOf(ages) + 1, 20 * halfLife)).map((_, age) => 0.5 ** (age / halfLife));
  const faded = new Float32Array(ages.length);
  for (let row = 0; row < ages.length; row++) if (ages[row] < byAge.length) faded[row] = byAge[ages[row]];
  return faded;
}

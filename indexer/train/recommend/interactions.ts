// Lays reviews and events out as one table of histories. A history is a user's rows, or else those of an anonymous
// visit or a guest's order. Rows of crawlers and wholesale buyers stay, with a small weight.

import { groupRows, type RowGroups } from "../../../plugin/numeric/groups.js";
import { VISIT_GAP_MS } from "../../../plugin/recommend/seeds.js";
import { DAY_MS } from "../../../plugin/rows/time.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { histories } from "../../corpus/corpus.js";
import { pickShared, sharedArray, sharedCopy } from "../../numeric/shared-arrays.js";
import { evenSample } from "../../numeric/statistics.js";
import type { Columns, InteractionLog, Shop } from "./log.js";

/** Undated visits and orders are spread over this many days, in the order of their rows. */
const UNDATED_SPAN = 180;
/** A visit or a history counts in full up to this many times the median length, and at least up to this length. */
const USUAL_VISIT = { medians: 10, least: 30 };
const USUAL_HISTORY = { medians: 20, least: 100 };

/**
 * The rows history by history, each oldest first, and then those of no history. `user` is the history's number. The
 * columns are in shared memory.
 */
export interface Interactions extends Shop, Omit<Columns, "session" | "order"> {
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

type Visits = Pick<Interactions, "visit" | "moment">;

/** The length past which groups weigh less. */
function usualLength(lengths: Float64Array, { medians, least }: typeof USUAL_VISIT): number {
  const sorted = lengths.filter((length) => length > 1).sort();
  return Math.max(least, medians * (sorted[sorted.length >> 1] ?? 0));
}

/** For the log's rows in this order. */
function findVisits({ user, session, order, type, time }: Columns, rows: Int32Array): Visits {
  const [visit, moment] = [sharedArray(Int32Array, rows.length), sharedArray(Int32Array, rows.length)];
  for (let index = 1; index < rows.length; index++) {
    const row = rows[index];
    const before = rows[index - 1];
    const follows = user[row] >= 0 && user[row] === user[before];
    // Views and carts happen one by one, even where an export gives them only a date.
    const isBatched = type[row] === INTERACTION.purchase || type[row] === INTERACTION.review;
    const isSameTime = isBatched && type[row] === type[before] && time[row] === time[before];
    const isAtOnce = follows && (order[row] >= 0 ? order[row] === order[before] : isSameTime);
    const isNear =
      follows && (time[row] - time[before] <= VISIT_GAP_MS || (session[row] >= 0 && session[row] === session[before]));
    moment[index] = isAtOnce ? moment[index - 1] : index;
    visit[index] = isAtOnce || isNear ? visit[index - 1] : index;
  }
  return { visit, moment };
}

/** For each of these rows, the index among them of the first that is in its group. */
function regroup(groups: Int32Array, rows: Int32Array): Int32Array {
  const firsts = sharedArray(Int32Array, rows.length);
  for (let index = 1; index < rows.length; index++)
    firsts[index] = groups[rows[index]] === groups[rows[index - 1]] ? firsts[index - 1] : index;
  return firsts;
}

function visitSizesOf(visit: Int32Array): Int32Array {
  const sizes = sharedArray(Int32Array, visit.length);
  for (let row = 0; row < visit.length; row++) sizes[visit[row]]++;
  for (let row = 0; row < visit.length; row++) sizes[row] = sizes[visit[row]];
  return sizes;
}

function weigh(rows: Omit<Interactions, "previous" | "weight">): Pick<Interactions, "previous" | "weight"> {
  const { user, item, type, starts, visit, visitSize, itemCount, userCount } = rows;
  const visitLengths = evenSample(visit.length, (row) => (visit[row] === row ? visitSize[row] : 0));
  const historyLengths = evenSample(userCount, (history) => starts[history + 1] - starts[history]);
  const longestVisit = usualLength(visitLengths, USUAL_VISIT);
  const longestHistory = usualLength(historyLengths, USUAL_HISTORY);
  const previous = sharedArray(Int32Array, user.length).fill(-1);
  const weight = sharedArray(Float32Array, user.length).fill(1);
  const [latest, repeats] = [new Int32Array(itemCount).fill(-1), new Int32Array(itemCount)];
  for (let row = 0; row < starts[userCount]; row++) {
    const own = item[row];
    const start = starts[user[row]];
    if (latest[own] >= start) previous[row] = latest[own];
    repeats[own] = latest[own] >= visit[row] && type[latest[own]] === type[row] ? repeats[own] + 1 : 1;
    latest[own] = row;
    const length = starts[user[row] + 1] - start;
    weight[row] = Math.min(1, longestVisit / visitSize[row], longestHistory / length) / repeats[own];
  }
  return { previous, weight };
}

function daysOf(time: Float64Array): Float32Array {
  const days = sharedArray(Float32Array, time.length);
  for (let row = 0; row < time.length; row++) days[row] = Math.floor(time[row] / DAY_MS);
  return days;
}

/** For rows that stand history by history. */
function startsOf(user: Int32Array, userCount: number): Int32Array {
  const starts = sharedArray(Int32Array, userCount + 1);
  for (let row = 0; row < user.length; row++) if (user[row] >= 0) starts[user[row] + 1]++;
  for (let history = 0; history < userCount; history++) starts[history + 1] += starts[history];
  return starts;
}

type Source = Shop & Pick<Interactions, "userCount" | "user" | "item" | "type" | "rating" | "time" | "inputDay">;

function pick(from: Source, rows: Int32Array, visits: Visits): Interactions {
  const { userCount, itemCount, middle, reach, mentions } = from;
  const [user, item, time] = [pickShared(from.user, rows), pickShared(from.item, rows), pickShared(from.time, rows)];
  const byItem = groupRows(item, itemCount);
  const picked = {
    ...{ userCount, itemCount, middle, reach, mentions, user, item, time },
    ...visits,
    type: pickShared(from.type, rows),
    rating: pickShared(from.rating, rows),
    inputDay: pickShared(from.inputDay, rows),
    day: daysOf(time),
    visitSize: visitSizesOf(visits.visit),
    starts: startsOf(user, userCount),
    byItem: { starts: byItem.starts, rows: sharedCopy(byItem.rows) },
  };
  return { ...picked, ...weigh(picked) };
}

/**
 * A mistyped year would age every other row. So a time counts as none when it is past the clock, unless most times
 * are, or more than a year after nearly all the others.
 */
function plausibleTimes(time: Float64Array): Float64Array {
  const dates = evenSample(time.length, (row) => time[row])
    .filter(Number.isFinite)
    .sort();
  const tomorrow = Date.now() + DAY_MS;
  const clock = dates[dates.length >> 1] > tomorrow ? Number.POSITIVE_INFINITY : tomorrow;
  const past = dates.filter((date) => date <= clock);
  const horizon = Math.min(clock, (past[Math.floor(0.99 * (past.length - 1))] ?? clock) + 365 * DAY_MS);
  const plausible = time.slice();
  for (let row = 0; row < time.length; row++) if (time[row] > horizon) plausible[row] = Number.NaN;
  return plausible;
}

/** Numbers the histories that have rows, in the order met, and gives each row's or −1. */
function findHistories(log: InteractionLog): Pick<Interactions, "user" | "userCount"> {
  const { user: known, session, order, userCount: users, sessionCount, orderCount } = log;
  const numbers = new Int32Array(users + sessionCount + orderCount).fill(-1);
  const user = new Int32Array(known.length).fill(-1);
  let userCount = 0;
  for (let row = 0; row < user.length; row++) {
    let owner = known[row];
    if (owner < 0 && session[row] >= 0) owner = users + session[row];
    if (owner < 0 && order[row] >= 0) owner = users + sessionCount + order[row];
    if (owner < 0) continue;
    if (numbers[owner] < 0) numbers[owner] = userCount++;
    user[row] = numbers[owner];
  }
  return { user, userCount };
}

function inputDaysOf({ session, order, type, time }: Columns): Float32Array {
  const firstReview = type.indexOf(INTERACTION.review);
  const events = firstReview < 0 ? type.length : firstReview;
  const days = new Float32Array(type.length).fill(Number.NaN);
  for (let row = 0; row < events; row++)
    if (Number.isNaN(time[row]) && (session[row] >= 0 || order[row] >= 0)) days[row] = (UNDATED_SPAN * row) / events;
  return days;
}

export function arrange(log: InteractionLog): Interactions {
  const source = { ...log, ...findHistories(log), time: plausibleTimes(log.time), inputDay: inputDaysOf(log) };
  const { user, userCount } = source;
  const rows = new Int32Array(user.length);
  const { rows: owned } = histories(source, userCount);
  rows.set(owned);
  for (let row = 0, index = owned.length; row < rows.length; row++) if (user[row] < 0) rows[index++] = row;
  return pick(source, rows, findVisits(source, rows));
}

/** The interactions without the rows that have a 1 in `hidden`. */
export function without(interactions: Interactions, hidden: Uint8Array): Interactions {
  const kept = new Int32Array(hidden.length);
  let count = 0;
  for (let index = 0; index < hidden.length; index++) if (!hidden[index]) kept[count++] = index;
  const rows = kept.subarray(0, count);
  const visits = { visit: regroup(interactions.visit, rows), moment: regroup(interactions.moment, rows) };
  return pick(interactions, rows, visits);
}

// Chooses the rows that training hides, and the questions that a model built without them is asked.
// Events are hidden from a cut-off on, as a live shop meets them. Reviews are too few for that alone, and rows without
// a time or a visit have no cut-off, so of those each user's last one is hidden as well.

import { INTERACTION } from "../../../plugin/users/history.js";
import { permutation, type Random } from "../../numeric/random.js";
import { evenSample } from "../../numeric/statistics.js";
import { cutOffOf, hideLast } from "../shared/holdout.js";
import { type Case, casesAfter, isWanted, range } from "./cases.js";
import type { Interactions } from "./interactions.js";

/** How many users one holdout asks for their last row. */
const LAST_CASES = 20_000;
/** A shop is held out in several rounds of each kind, as long as that goes through no more rows than this. */
const LAST_ROUNDS = { rows: 500_000, most: 12 };
const CUT_OFF_ROUNDS = { rows: 2_200_000, most: 4 };
/** With enough rounds, each hides the last rows of only one user in this many. */
const FOLDS = 4;
/** Hiding more of the rows that can be paired would leave a model unlike the one that is served. */
const MOST_HIDDEN = 0.2;
/** The share of the rows between one cut-off and the next. */
const PERIOD = 0.1;
/** Rows that weigh less do not count in it. */
const LEAST_USUAL_WEIGHT = 0.25;
/**
 * The share of reviewers without times whose hidden review is any one of theirs. Reviews are often sorted by item, and
 * last reviews alone would then teach that no item which sorts earlier is ever wanted.
 */
const UNORDERED = 0.5;
/** The share of users who also ask with only their last few rows, as an anonymous visitor does. */
const SHORT_SHARE = 0.25;
const LONGEST_SHORT = 3;

/** The first time, and the first day made up from the input's order, from which rows are hidden. */
interface CutOff {
  time: number;
  inputDay: number;
}

const NEVER: CutOff = { time: Number.POSITIVE_INFINITY, inputDay: Number.POSITIVE_INFINITY };

/** Which rows to hide: these users' last `depth`, or those from a cut-off on, of which those before `end` are asked for. */
export type HoldoutPlan = { users: Int32Array; depth: number } | { start: CutOff; end: CutOff };

export interface Holdout {
  /** A 1 for each row to build the model without. */
  hidden: Uint8Array;
  cases: Iterable<Case>;
}

function holdOutLast(interactions: Interactions, users: Int32Array, depth: number, random: Random): Holdout {
  const { starts, item, type } = interactions;
  const histories = { starts, rows: new Int32Array(item.length) };
  for (let row = 0; row < item.length; row++) histories.rows[row] = row;
  const time = interactions.time.slice();
  // `hideLast` picks any one of the rows that share the latest time.
  for (const user of users) {
    const last = starts[user + 1] - 1;
    if (Number.isNaN(time[last]) && type[last] === INTERACTION.review && random() < UNORDERED)
      time.fill(0, starts[user], last + 1);
  }
  const hidden = new Uint8Array(item.length);
  for (let step = 1; step < depth; step++) hideLast(histories, time, users, random, hidden);
  const cases: Case[] = [];
  for (const [user, row] of hideLast(histories, time, users, random, hidden)) {
    if (!isWanted(interactions, row)) continue;
    const rows = range(starts[user], starts[user + 1]).filter((own) => !hidden[own]);
    const asked = { user, rows, wanted: [{ rows: [row], weight: 1 }] };
    cases.push({ ...asked, kind: depth === 1 ? "last" : "earlier" });
    if (random() < SHORT_SHARE)
      cases.push({ ...asked, kind: "earlier", told: 1 + Math.floor(LONGEST_SHORT * random()) });
  }
  return { hidden, cases };
}

/** Where the latest `share` of the rows start. Where events span less time than reviews, the events set the date. */
function cutOffsOf({ time, inputDay, type, weight }: Interactions): (share: number) => CutOff {
  // A crawl could otherwise fill a whole period.
  const usual = (valueAt: (row: number) => number): Float64Array =>
    evenSample(time.length, (row) => (weight[row] >= LEAST_USUAL_WEIGHT ? valueAt(row) : Number.NaN));
  const times = [
    usual((row) => time[row]),
    usual((row) => (type[row] === INTERACTION.review ? Number.NaN : time[row])),
  ];
  const inputDays = usual((row) => inputDay[row]);
  return (share) => {
    const dates = times.map((sample) => cutOffOf(sample, share)).filter(Number.isFinite);
    return { time: dates.length > 0 ? Math.max(...dates) : NEVER.time, inputDay: cutOffOf(inputDays, share) };
  };
}

/** A 1 for each row from the cut-off on. */
function rowsFrom({ time, inputDay }: Interactions, cutOff: CutOff): Uint8Array {
  const marks = new Uint8Array(time.length);
  for (let row = 0; row < marks.length; row++)
    if (time[row] >= cutOff.time || inputDay[row] >= cutOff.inputDay) marks[row] = 1;
  return marks;
}

export function holdOut(interactions: Interactions, plan: HoldoutPlan, random: Random): Holdout {
  if ("users" in plan) return holdOutLast(interactions, plan.users, plan.depth, random);
  const hidden = rowsFrom(interactions, plan.start);
  return { hidden, cases: casesAfter(interactions, hidden, rowsFrom(interactions, plan.end), random) };
}

export function planHoldouts(interactions: Interactions, random: Random): HoldoutPlan[] {
  const { starts, userCount, item, type, time, inputDay } = interactions;
  const plans: HoldoutPlan[] = [];
  const roundsOf = ({ rows, most }: typeof LAST_ROUNDS): number =>
    Math.max(1, Math.min(most, Math.floor(rows / item.length)));
  const lengthOf = (user: number): number => starts[user + 1] - starts[user];
  const needsLast = (row: number): boolean =>
    type[row] === INTERACTION.review || (Number.isNaN(time[row]) && Number.isNaN(inputDay[row]));
  const users = permutation(userCount, random).filter((user) => lengthOf(user) > 1 && needsLast(starts[user + 1] - 1));
  const pairable = users.reduce((sum, user) => sum + lengthOf(user), 0);
  const rounds = users.length && roundsOf(LAST_ROUNDS);
  const perRound = Math.ceil(Math.min(LAST_CASES, MOST_HIDDEN * pairable, users.length / Math.min(rounds, FOLDS)));
  for (let round = 0, start = 0, depth = 1; round < rounds; round++) {
    plans.push({ users: users.slice(start, start + perRound), depth });
    start += perRound;
    if (start >= users.length) [start, depth] = [0, depth + 1];
  }

  const hasEvents = type.some((kind) => kind !== INTERACTION.review);
  const cutOffs = hasEvents ? roundsOf(CUT_OFF_ROUNDS) : Math.ceil(rounds / FOLDS);
  const cutOffAt = cutOffsOf(interactions);
  for (let round = 1, end = NEVER; round <= cutOffs; round++) {
    const start = cutOffAt(round * PERIOD);
    if (start.time < end.time || start.inputDay < end.inputDay) plans.push({ start, end });
    end = start;
  }
  return plans;
}

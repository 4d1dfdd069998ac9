// Chooses the rows that training hides, and the questions that a model built without them is asked.
// Events are hidden from a cut-off on, as a live shop meets them. Reviews are too few for that alone, and rows without
// a time or a visit have no cut-off, so of those each user's last one is hidden as well.

import { MOST_ENTRIES } from "../../../plugin/recommend/seeds.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { permutation, type Random } from "../../numeric/random.js";
import { cutOffOf, hideLast } from "../shared/holdout.js";
import type { Interactions } from "./interactions.js";

/** Of one holdout: how many users are asked for their last row, how many for their later reviews, and how many events. */
const LAST_CASES = 20_000;
const LATER_CASES = 4_000;
const EVENT_CASES = 30_000;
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
/** The weight of the reviews after a cut-off, beside 1 for a next row. */
const LATER_WEIGHT = 0.4;
/** The share of users who also ask with only their last few rows, as an anonymous visitor does. */
const SHORT_SHARE = 0.25;
const LONGEST_SHORT = 3;
/** How many carts are drawn from one order, and the largest order that gives any. */
const CARTS_PER_ORDER = 4;
const LARGEST_ORDER = 40;

export interface Case {
  /**
   * What is asked for. `last`: a user's last row. `earlier`: the same with less of their history. `later`: their
   * reviews after a cut-off. `visit`: the next step of a visit. `return`: the next visit. `cart`: the rest of an order.
   */
  kind: "last" | "earlier" | "later" | "visit" | "return" | "cart";
  user: number;
  /** The rows of the history that asks, oldest first. */
  rows: number[];
  /** Only this many of them are told, as one visit that is going on. */
  told?: number;
  cart?: number[];
  /** The hidden rows to find, in groups. The rows of a group share its weight. */
  wanted: { rows: number[]; weight: number }[];
}

export interface Holdout {
  /** A 1 for each row to build the model without. */
  hidden: Uint8Array;
  cases: Iterable<Case>;
}

function range(start: number, end: number): number[] {
  const rows: number[] = [];
  for (let row = start; row < end; row++) rows.push(row);
  return rows;
}

/** Whether a row is a choice worth foreseeing. A dislike is none, nor is the review of an item that was bought. */
function isWanted({ type, rating, middle, previous }: Interactions, row: number): boolean {
  return type[row] !== INTERACTION.review || (!(rating[row] < middle) && previous[row] < 0);
}

function holdOutLast(interactions: Interactions, users: Int32Array, depth: number, random: Random): Holdout {
  const { starts, item, type } = interactions;
  const histories = { starts, rows: item.map((_, row) => row) };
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

/** The questions that one event raises, where it starts a moment. `end` is where the period's rows of its history end. */
function* eventCases(interactions: Interactions, row: number, end: number, random: Random): Generator<Case> {
  const { starts, user: users, item, type, visit, moment } = interactions;
  const user = users[row];
  const before = range(Math.max(starts[user], row - MOST_ENTRIES), row);
  const ahead = range(row, Math.min(end, row + MOST_ENTRIES)).filter((own) => isWanted(interactions, own));
  const isPurchase = (own: number): boolean => type[own] === INTERACTION.purchase;
  const purchase = ahead.find(isPurchase);
  const order = ahead.filter((own) => isPurchase(own) && visit[own] === visit[purchase as number]);
  if (before.length > 0) {
    const isReturn = visit[row] === row;
    const next = ahead.filter((own) => (isReturn ? visit[own] : moment[own]) === row);
    const wanted = [{ rows: next, weight: 1 }];
    // Views far outnumber purchases, so each question also asks what was bought in the end.
    if (!isPurchase(row) && order.length > 0) wanted.push({ rows: order, weight: 1 });
    yield { kind: isReturn ? "return" : "visit", user, rows: before, wanted };
  }
  const startsOrder = purchase === row && !(visit[row] < row && isPurchase(row - 1));
  if (!startsOrder || order.length > LARGEST_ORDER) return;
  for (let draw = 0; draw < Math.min(CARTS_PER_ORDER, order.length) && order.length > 1; draw++) {
    const shuffled = Array.from(permutation(order.length, random), (index) => order[index]);
    const size =
      draw % 2 ? 1 + Math.floor(random() * (order.length - 1)) : Math.max(1, order.length - 1 - (order.length >> 2));
    const cart = shuffled.slice(0, size).map((own) => item[own]);
    // What was viewed or carted in this visit would give the answer away.
    const rows = random() < 0.5 ? [] : before.filter((own) => own < visit[row]);
    yield {
      kind: "cart",
      user,
      rows,
      cart,
      wanted: [{ rows: shuffled.slice(size), weight: 1 / Math.sqrt(order.length - size) }],
    };
  }
}

/** A 1 for each row in the latest `share`. Where events span less time than reviews, the events set the date. */
function latestRows({ time, inputDay, type, weight }: Interactions, share: number): Uint8Array {
  // A crawl could otherwise fill a whole period.
  const usual = time.map((value, row) => (weight[row] >= LEAST_USUAL_WEIGHT ? value : Number.NaN));
  const ofEvents = usual.map((value, row) => (type[row] === INTERACTION.review ? Number.NaN : value));
  const dates = [cutOffOf(usual, share), cutOffOf(ofEvents, share)].filter(Number.isFinite);
  const date = dates.length > 0 ? Math.max(...dates) : Number.POSITIVE_INFINITY;
  const inputCutOff = cutOffOf(
    inputDay.map((day, row) => (weight[row] >= LEAST_USUAL_WEIGHT ? day : Number.NaN)),
    share,
  );
  return type.map((_, row) => Number(time[row] >= date || inputDay[row] >= inputCutOff));
}

/** Asks about the rows that are `hidden` but not `later`. */
function* casesAfter(
  interactions: Interactions,
  hidden: Uint8Array,
  later: Uint8Array,
  random: Random,
): Generator<Case> {
  const { starts, userCount, type, moment, weight } = interactions;
  let [events, reviewers] = [0, 0];
  for (const user of permutation(userCount, random)) {
    const own = range(starts[user], starts[user + 1]);
    const period = own.filter((row) => hidden[row] && !later[row]);
    const reviews = period.filter((row) => type[row] === INTERACTION.review && isWanted(interactions, row));
    if (reviews.length > 0 && !hidden[own[0]] && reviewers++ < LATER_CASES) {
      const rows = own.filter((row) => !hidden[row]);
      yield { kind: "later", user, rows, wanted: [{ rows: reviews, weight: LATER_WEIGHT }] };
    }
    const moments = period.filter((row) => type[row] !== INTERACTION.review && moment[row] === row);
    // A crawler's rows weigh little, and so raise few questions.
    const share = mostOf(period, weight) ** 2;
    for (const row of moments) {
      if (events >= EVENT_CASES || random() >= share) continue;
      for (const asked of eventCases(interactions, row, (period.at(-1) as number) + 1, random)) {
        events++;
        yield asked;
      }
    }
  }
}

function mostOf(rows: number[], values: Float32Array): number {
  return rows.reduce((most, row) => Math.max(most, values[row]), 0);
}

export function* holdouts(interactions: Interactions, random: Random): Generator<Holdout> {
  const { starts, userCount, item, type, time, inputDay } = interactions;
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
    yield holdOutLast(interactions, users.subarray(start, start + perRound), depth, random);
    start += perRound;
    if (start >= users.length) [start, depth] = [0, depth + 1];
  }

  const hasEvents = type.some((kind) => kind !== INTERACTION.review);
  const cutOffs = hasEvents ? roundsOf(CUT_OFF_ROUNDS) : Math.ceil(rounds / FOLDS);
  let later: Uint8Array = new Uint8Array(item.length);
  for (let round = 1; round <= cutOffs; round++) {
    const hidden = latestRows(interactions, round * PERIOD);
    if (hidden.some((isHidden, row) => isHidden > later[row]))
      yield { hidden, cases: casesAfter(interactions, hidden, later, random) };
    later = hidden;
  }
}

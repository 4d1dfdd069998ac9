// The questions that a model is asked about the rows after a cut-off: what a shop's pages would have asked at the time.

import { MOST_ENTRIES } from "../../../plugin/recommend/seeds.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { permutation, type Random } from "../../numeric/random.js";
import type { Interactions } from "./interactions.js";

/** How many questions one cut-off raises about reviews, and about events. */
const LATER_CASES = 4_000;
const EVENT_CASES = 30_000;
/** The weight of the reviews after a cut-off, beside 1 for a next row. */
const LATER_WEIGHT = 0.4;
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

export function range(start: number, end: number): number[] {
  const rows: number[] = [];
  for (let row = start; row < end; row++) rows.push(row);
  return rows;
}

/** Whether a row is a choice worth foreseeing. A dislike is none, nor is the review of an item that was bought. */
export function isWanted({ type, rating, middle, previous }: Interactions, row: number): boolean {
  return type[row] !== INTERACTION.review || (!(rating[row] < middle) && previous[row] < 0);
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
    // Every other cart is nearly complete, and the rest are of any size.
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

/** Asks about the rows that are `hidden` but not `later`. */
export function* casesAfter(
  interactions: Interactions,
  hidden: Uint8Array,
  later: Uint8Array,
  random: Random,
): Generator<Case> {
  const { starts, userCount, type, moment, weight } = interactions;
  let [events, reviewers] = [0, 0];
  for (const user of permutation(userCount, random)) {
    const period: number[] = [];
    for (let row = starts[user]; row < starts[user + 1]; row++) if (hidden[row] && !later[row]) period.push(row);
    if (period.length === 0) continue;
    const reviews = period.filter((row) => type[row] === INTERACTION.review && isWanted(interactions, row));
    if (reviews.length > 0 && !hidden[starts[user]] && reviewers++ < LATER_CASES) {
      const rows = range(starts[user], starts[user + 1]).filter((row) => !hidden[row]);
      yield { kind: "later", user, rows, wanted: [{ rows: reviews, weight: LATER_WEIGHT }] };
    }
    if (events >= EVENT_CASES) continue;
    const moments = period.filter((row) => type[row] !== INTERACTION.review && moment[row] === row);
    // A crawler's rows weigh little, and so raise few questions.
    const share = period.reduce((most, row) => Math.max(most, weight[row]), 0) ** 2;
    for (const row of moments) {
      if (events >= EVENT_CASES || random() >= share) continue;
      for (const asked of eventCases(interactions, row, (period.at(-1) as number) + 1, random)) {
        events++;
        yield asked;
      }
    }
  }
}

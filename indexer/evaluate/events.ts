// The tests of the lists that rest on events. All of them ask one model, which has not seen the shop's latest events.

import { LIMITS } from "../../plugin/common/limits.js";
import { groupBy, groupRows, type RowGroups, rowsOf } from "../../plugin/numeric/groups.js";
import { INTERACTION, oldestFirst } from "../../plugin/users/history.js";
import { type Corpus, histories } from "../corpus/corpus.js";
import type { Events } from "../corpus/events.js";
import { permutation, type Random } from "../numeric/random.js";
import { hideLatest } from "../train/shared/holdout.js";
import { isListed, type ListCase, type ListTest, withoutItems } from "./lists.js";
import { MOST_CASES } from "./measures.js";

const HIDDEN_SHARE = 0.1;
const TYPE_NAMES = {
  [INTERACTION.view]: "view",
  [INTERACTION.cart]: "cart",
  [INTERACTION.purchase]: "purchase",
} as const;

/** Without times, what is hidden is each user's last order or visit, and the guests' from the end of the input. */
function hideUndated(events: Events, byUser: RowGroups): Uint8Array {
  const { count, user, session, order } = events;
  const hidden = new Uint8Array(count).map((_, row) => Number(user[row] < 0 && row >= (1 - HIDDEN_SHARE) * count));
  for (let person = 0; person + 1 < byUser.starts.length; person++) {
    const rows = rowsOf(byUser, person);
    const last = rows[rows.length - 1];
    const group = session[last] >= 0 ? session : order;
    const latest = rows.filter((row) => row === last || (group[last] >= 0 && group[row] === group[last]));
    if (latest.length < rows.length) for (const row of latest) hidden[row] = 1;
  }
  return hidden;
}

/** The most frequent first, and of those the latest. */
function favouritesOf(items: number[]): number[] {
  return [...groupBy(items.toReversed(), (item) => item)]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([item]) => item);
}

export function hideLatestEvents(corpus: Corpus, random: Random): { training: Corpus; tests: ListTest[] } {
  const { events, users, items } = corpus;
  const { item, type, time, session, order } = events;
  const byUser = histories(events, users.length);
  const isDated = 2 * time.reduce((dated, date) => dated + Number(!Number.isNaN(date)), 0) > events.count;
  const hidden = isDated ? hideLatest(time, HIDDEN_SHARE) : hideUndated(events, byUser);
  const cutOff = isDated ? time.reduce((first, at, row) => (hidden[row] ? Math.min(first, at) : first), Infinity) : NaN;
  const isHidden = (row: number): boolean => hidden[row] === 1;
  const training = withoutItems(corpus, (row) => corpus.reviews.time[row] >= cutOff, isHidden);

  const known = new Uint8Array(items.length);
  for (const number of training.events.item) known[number] = 1;
  const canBeShown = (number: number): boolean => known[number] === 1 && isListed(corpus, number);
  const isPurchase = (row: number): boolean => type[row] === INTERACTION.purchase;
  const itemsOf = (rows: Iterable<number>): number[] => Array.from(rows, (row) => item[row]);

  /** A case for each of the groups that gives one, drawn at random. */
  function sample(groups: RowGroups, caseOf: (rows: number[], group: number) => ListCase | undefined): ListCase[] {
    const cases: ListCase[] = [];
    for (const group of permutation(groups.starts.length - 1, random)) {
      const rows = rowsOf(groups, group);
      const found = rows.length > 1 && rows.some(isHidden) ? caseOf([...rows], group) : undefined;
      if (found?.relevant.length && cases.push(found) === MOST_CASES) break;
    }
    return cases;
  }

  /** Any one hidden step of a visit, given the steps before it. Putting the item at hand in the cart is no step. */
  function nextInVisit(rows: number[]): ListCase | undefined {
    rows.sort((a, b) => oldestFirst(time[a], time[b]));
    const steps = [...rows.keys()].filter((at) => at > 0 && isHidden(rows[at]) && type[rows[at]] === INTERACTION.view);
    if (steps.length === 0) return undefined;
    const step = steps[Math.floor(random() * steps.length)];
    const before = rows.slice(Math.max(0, step - LIMITS.history), step);
    const history = before.map((row) => ({ item: items[item[row]].id, type: TYPE_NAMES[type[row] as 1 | 2 | 3] }));
    return {
      call: { history, includeSeen: true },
      relevant: [item[rows[step]]].filter(canBeShown),
      favourites: favouritesOf(itemsOf(before)),
    };
  }

  /** Any one item of an order, given the others. */
  function restOfCart(rows: number[]): ListCase | undefined {
    const cart = itemsOf(rows);
    const relevant = cart.splice(Math.floor(random() * cart.length), 1).filter(canBeShown);
    if (!rows.every(isHidden) || cart.length > LIMITS.history) return undefined;
    return { call: { cart: cart.map((number) => items[number].id) }, relevant, seen: new Set(cart) };
  }

  /** A user's first hidden order. Purchases without an order are one when they share their time. */
  function nextOrder(rows: number[]): number[] {
    const later = rows.filter((row) => isHidden(row) && isPurchase(row));
    const [first] = later;
    const isWith = (row: number): boolean =>
      order[first] >= 0 ? order[row] === order[first] : time[row] === time[first];
    return [...new Set(itemsOf(later.filter((row) => row === first || isWith(row))))].filter(canBeShown);
  }

  function wholeOrder(rows: number[], user: number): ListCase | undefined {
    const bought = itemsOf(rows.filter((row) => !isHidden(row) && isPurchase(row)));
    if (bought.length === 0) return undefined;
    return {
      call: { user: users[user], includeSeen: true },
      relevant: nextOrder(rows),
      favourites: favouritesOf(bought),
    };
  }

  const reviewsByUser = groupRows(training.reviews.user, users.length);
  function newItems(rows: number[], user: number): ListCase | undefined {
    const seen = new Set(itemsOf(rows.filter((row) => !isHidden(row))));
    if (seen.size === 0) return undefined;
    for (const row of rowsOf(reviewsByUser, user)) seen.add(training.reviews.item[row]);
    return { call: { user: users[user] }, relevant: nextOrder(rows).filter((number) => !seen.has(number)), seen };
  }

  const all = training.events.item;
  const sold = all.filter((_, row) => training.events.type[row] === INTERACTION.purchase);
  const tests: ListTest[] = [
    { test: "next in a visit", counted: all, cases: sample(groupRows(session, events.sessions), nextInVisit) },
    { test: "cart", counted: sold, cases: sample(groupRows(order, events.orders), restOfCart) },
    { test: "next order", counted: sold, cases: sample(byUser, wholeOrder) },
    { test: "new items", counted: sold, cases: sample(byUser, newItems) },
  ];
  return { training, tests: tests.filter(({ cases }) => cases.length > 0) };
}

// Turns the rows that were read into the events that count. Repeats and returns only ever concern rows of the same
// person and item, so the rows are grouped that way, and only groups of several rows are checked.

import { groupRows } from "../../../plugin/numeric/groups.js";
import type { ReadOptions } from "../columns/inputs.js";
import { dropRepeats } from "./repeats.js";
import { CANCELLED, dropCancelled, dropReturned } from "./returns.js";
import { type EventRows, type EventRowsBuilder, ROW_TYPE, userKey } from "./rows.js";

type ErasedEvents = NonNullable<ReadOptions["erasedEvents"]>;

/**
 * An erasure empties the log of its user's live events, so those that name them came later and count. Nameless ones go
 * with the exported visit or order that shows whose they are.
 */
function dropErased(all: EventRows, builder: EventRowsBuilder, erasedEvents: ErasedEvents): void {
  const { user, item, time, session, order, count } = all.columns;
  const checks = builder.users.map(
    (id) => erasedEvents(id) ?? (id === userKey(id) ? undefined : erasedEvents(userKey(id))),
  );
  if (!checks.some(Boolean)) return;
  const [sessions, orders] = [new Set<number>(), new Set<number>()];
  for (let row = 0; row < count; row++) {
    const check = user[row] < 0 ? undefined : checks[user[row]];
    if (!check) continue;
    const isErased = all.sourceOf(row).isLive
      ? !builder.wasPostedWithUser(row) && (sessions.has(session[row]) || orders.has(order[row]))
      : check(builder.items.list[item[row]], time[row]);
    if (!isErased) continue;
    all.drop(row, "erased user");
    if (session[row] >= 0) sessions.add(session[row]);
    if (order[row] >= 0) orders.add(order[row]);
  }
}

/** Calls `visit` with each group of two or more rows that have the same person and the same item. */
function eachGroup(all: EventRows, persons: Int32Array, items: number, visit: (rows: number[]) => void): void {
  const { item } = all.columns;
  let personCount = 0;
  for (let row = 0; row < persons.length; row++) personCount = Math.max(personCount, persons[row] + 1);
  const { starts, rows } = groupRows(persons, personCount);
  /** By item: where in `rows` it last stood, and its index in `groups`. */
  const latest = new Int32Array(items).fill(-1);
  const groupOf = new Int32Array(items);
  const groups: number[][] = [];
  for (let person = 0; person < personCount; person++) {
    for (let at = starts[person]; at < starts[person + 1]; at++) {
      const row = rows[at];
      const own = item[row];
      if (latest[own] < starts[person]) groupOf[own] = -1;
      else if (groupOf[own] < 0) groupOf[own] = groups.push([rows[latest[own]], row]) - 1;
      else groups[groupOf[own]].push(row);
      latest[own] = at;
    }
    if (groups.length > 0) for (const group of groups.splice(0)) visit(group);
  }
}

export function cleanEvents(all: EventRows, builder: EventRowsBuilder, erasedEvents?: ErasedEvents): void {
  const { users, items, cancelledOrders } = builder;
  const { count, type, user, session, order, orders, quantity } = all.columns;
  if (erasedEvents) dropErased(all, builder, erasedEvents);
  const sales = new Uint8Array(orders);
  const sessionOfOrder = new Int32Array(orders).fill(-1);
  for (let row = 0; row < count; row++) {
    if (order[row] < 0 || type[row] === ROW_TYPE.return) continue;
    sales[order[row]] = 1;
    if (sessionOfOrder[order[row]] < 0) sessionOfOrder[order[row]] = session[row];
    if (cancelledOrders.has(order[row])) all.drop(row, CANCELLED);
  }
  const isSale = (row: number): boolean => order[row] >= 0 && sales[order[row]] === 1;

  // A person is a user, else an anonymous visit, else a guest's order. Number 0 holds the rows that name nobody.
  const personOf = (row: number): number => {
    if (user[row] >= 0) return 1 + user[row];
    const visit = isSale(row) ? sessionOfOrder[order[row]] : session[row];
    if (visit >= 0) return 1 + users.length + orders + visit;
    return isSale(row) ? 1 + users.length + order[row] : 0;
  };
  const persons = new Int32Array(count);
  for (let row = 0; row < count; row++) persons[row] = all.isKept(row) ? personOf(row) : -1;
  eachGroup(all, persons, items.list.length, (rows) => {
    const isUndone = rows.some((row) => type[row] > ROW_TYPE.purchase);
    if (isUndone) dropCancelled(all, rows);
    const standing = isUndone ? rows.filter((row) => all.isKept(row) && type[row] !== ROW_TYPE.cancelled) : rows;
    dropRepeats(all, standing);
    // Nobody can tell whose purchase a nameless return is of. Exports also write stock corrections that way.
    if (isUndone && persons[rows[0]] > 0) dropReturned(all, standing, isSale);
  });

  for (let row = 0; row < count; row++) {
    if (type[row] > ROW_TYPE.purchase) all.drop(row, type[row] === ROW_TYPE.return ? "return" : CANCELLED);
    quantity[row] ||= 1;
  }
}

// Turns the rows that were read into the events that count. Repeats and returns only ever concern rows of the same
// person and item, so the rows are grouped that way, and most groups need no look.

import { groupBy, groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import type { ReadOptions } from "../columns/inputs.js";
import { dropRepeats } from "./repeats.js";
import { CANCELLED, dropCancelled, dropReturned } from "./returns.js";
import { type EventRows, type EventRowsBuilder, ROW_TYPE, userKey } from "./rows.js";

type ErasedEvents = NonNullable<ReadOptions["erasedEvents"]>;

function dropErased(all: EventRows, { users, items }: EventRowsBuilder, erasedEvents: ErasedEvents): void {
  const { user, item, time, count } = all.columns;
  const checks = users.map((id) => erasedEvents(id) ?? (id === userKey(id) ? undefined : erasedEvents(userKey(id))));
  for (let row = 0; row < count; row++) {
    if (user[row] >= 0 && checks[user[row]]?.(items.list[item[row]], time[row])) all.drop(row, "erased user");
  }
}

/** Calls `visit` with each group of two or more rows that have the same person and the same item. */
function eachGroup(all: EventRows, persons: Int32Array, items: number, visit: (rows: number[]) => void): void {
  const { item } = all.columns;
  const byPerson = groupRows(persons, persons.reduce((most, person) => Math.max(most, person), 0) + 1);
  const counts = new Int32Array(items);
  for (let person = 0; person + 1 < byPerson.starts.length; person++) {
    if (byPerson.starts[person + 1] - byPerson.starts[person] < 2) continue;
    const rows = rowsOf(byPerson, person);
    const repeated: number[] = [];
    for (const row of rows) counts[item[row]]++;
    for (const row of rows) if (counts[item[row]] > 1) repeated.push(row);
    for (const row of rows) counts[item[row]] = 0;
    if (repeated.length > 0) for (const group of groupBy(repeated, (row) => item[row]).values()) visit(group);
  }
}

export function cleanEvents(all: EventRows, builder: EventRowsBuilder, erasedEvents?: ErasedEvents): void {
  const { users, items, cancelledOrders } = builder;
  const { count, type, user, session, order, orders, quantity } = all.columns;
  if (erasedEvents) dropErased(all, builder, erasedEvents);
  const sales = new Uint8Array(orders);
  for (let row = 0; row < count; row++) {
    if (order[row] < 0 || type[row] === ROW_TYPE.return) continue;
    sales[order[row]] = 1;
    if (cancelledOrders.has(order[row])) all.drop(row, CANCELLED);
  }
  const isSale = (row: number): boolean => order[row] >= 0 && sales[order[row]] === 1;

  // A person is a user, else a guest's order, else an anonymous visit. Number 0 holds the rows that name nobody.
  const persons = user.map((known, row) => {
    if (!all.isKept(row)) return -1;
    if (known >= 0) return 1 + known;
    if (isSale(row)) return 1 + users.length + order[row];
    return session[row] < 0 ? 0 : 1 + users.length + orders + session[row];
  });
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

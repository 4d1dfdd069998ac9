import { sharedArray } from "../numeric/shared-arrays.js";

/**
 * Views, carts and purchases as columns in shared memory, in the order of the input. Repeated rows and returned
 * purchases are already taken out, and an order holds an item once.
 */
export interface Events {
  count: number;
  item: Int32Array;
  /** Values of `INTERACTION`, other than `review`. */
  type: Uint8Array;
  /** Milliseconds since 1970, or NaN. */
  time: Float64Array;
  /** Like `session` and `order`, −1 where there is none. */
  user: Int32Array;
  session: Int32Array;
  /** Only a purchase has one. */
  order: Int32Array;
  /** Above 0. */
  quantity: Float32Array;
  /** How many there are. Each is numbered from 0, and belongs to at most one user. */
  sessions: number;
  orders: number;
}

/** Renumbers a column in place, asking `numberOf` once for each old number. Returns the new numbers by the old. */
export function renumber(column: Int32Array, count: number, numberOf: (old: number) => number): Int32Array {
  const numbers = new Int32Array(count).fill(-1);
  for (let row = 0; row < column.length; row++) {
    const old = column[row];
    if (old < 0) continue;
    if (numbers[old] < 0) numbers[old] = numberOf(old);
    column[row] = numbers[old];
  }
  return numbers;
}

/** The events of these rows, with their sessions and orders numbered afresh. User and item numbers stay. */
export function pickEvents(all: Events, rows: ArrayLike<number>): Events {
  function pick<Column extends Uint8Array | Int32Array | Float32Array | Float64Array>(
    from: Column,
    to: Column,
  ): Column {
    for (let index = 0; index < rows.length; index++) to[index] = from[rows[index]];
    return to;
  }
  const count = rows.length;
  const [item, user, session, order] = [all.item, all.user, all.session, all.order].map((column) =>
    pick(column, sharedArray(Int32Array, count)),
  );
  let [sessions, orders] = [0, 0];
  renumber(session, all.sessions, () => sessions++);
  renumber(order, all.orders, () => orders++);
  return {
    count,
    item,
    type: pick(all.type, sharedArray(Uint8Array, count)),
    time: pick(all.time, sharedArray(Float64Array, count)),
    user,
    session,
    order,
    quantity: pick(all.quantity, sharedArray(Float32Array, count)),
    sessions,
    orders,
  };
}

const NONE = new Int32Array();

export const NO_EVENTS: Events = {
  count: 0,
  item: NONE,
  type: new Uint8Array(),
  time: new Float64Array(),
  user: NONE,
  session: NONE,
  order: NONE,
  quantity: new Float32Array(),
  sessions: 0,
  orders: 0,
};

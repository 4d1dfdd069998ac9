import { RevectorError } from "../../../plugin/common/errors.js";
import { partitionPoint } from "../../../plugin/numeric/binary-search.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import type { ShopEvent } from "../../../plugin/rows/event.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import type { Events } from "../../corpus/events.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import { detached, Ids } from "../columns/cells.js";
import { checkCount } from "../columns/limits.js";
import type { RowCounter } from "../columns/report.js";
import { hashOf, OwnedIds } from "./owned-ids.js";
import { Queries } from "./queries.js";

const MOST_USERS = 10_000_000;

/** A `cancelled` row is an order's line that its export marks as called off. Neither it nor a return is an event. */
export const ROW_TYPE = { ...INTERACTION, return: 4, cancelled: 5 } as const;

interface EventRow extends Omit<ShopEvent, "type"> {
  type: ShopEvent["type"] | "cancelled";
  /** What the source calls the item, where `item` is its product. */
  variant?: string;
}

/** One source's rows end before `end`. */
export interface EventSource {
  counter: RowCounter;
  end: number;
  isLive: boolean;
}

/** Every well-formed row, before those are dropped that only the whole input shows to be repeated or taken back. */
export class EventRows {
  private readonly dropped: Uint8Array;

  /**
   * `columns.type` holds values of `ROW_TYPE`, and a quantity that was not given is NaN. `identity` is a hash of the
   * variant for a row with an order, else of the row's id, and 0 where it has none.
   */
  constructor(
    readonly columns: Events,
    readonly identity: Int32Array,
    private readonly sources: EventSource[],
  ) {
    this.dropped = new Uint8Array(columns.count);
  }

  isKept(row: number): boolean {
    return this.dropped[row] === 0;
  }

  sourceOf(row: number): EventSource {
    return this.sources[partitionPoint((index) => this.sources[index].end <= row, 0, this.sources.length)];
  }

  drop(row: number, reason: string): void {
    if (this.isKept(row)) this.sourceOf(row).counter.drop(reason);
    this.dropped[row] = 1;
  }

  keptRows(): Int32Array {
    return rowsOf(groupRows(this.dropped, 2), 0);
  }
}

/** Mail servers ignore case, and so a shop's systems differ in it. */
export function userKey(id: string): string {
  return id.includes("@") ? id.toLowerCase() : id;
}

/** Collects events as columns while the sources are read. */
export class EventRowsBuilder {
  readonly items = new Ids();
  readonly queries = new Queries();
  readonly time = new GrowableArray(Float64Array);
  /** Ids by number, the reviewers first. */
  readonly users: string[];
  /** Orders that were called off as a whole. */
  readonly cancelledOrders = new Set<number>();
  private readonly userNumbers = new Map<string, number>();
  private readonly sessions = new OwnedIds();
  private readonly orders = new OwnedIds();
  private readonly item = new GrowableArray(Int32Array);
  private readonly type = new GrowableArray(Uint8Array);
  private readonly user = new GrowableArray(Int32Array);
  private readonly session = new GrowableArray(Int32Array);
  private readonly order = new GrowableArray(Int32Array);
  private readonly quantity = new GrowableArray(Float32Array);
  private readonly identity = new GrowableArray(Int32Array);
  private exportedOrders = 0;
  private exportedRows = 0;
  /** The users of the live rows, as they were posted. */
  private postedUsers = new Int32Array();

  constructor(reviewers: readonly string[]) {
    this.users = [...reviewers];
    for (const [user, id] of reviewers.entries()) this.userNumbers.set(userKey(id), user);
  }

  get count(): number {
    return this.item.length;
  }

  knows(user: string): boolean {
    return this.userNumbers.has(userKey(user));
  }

  /** From here on, a row that names an exported order is of that order, by whatever id it names the user. */
  startLiveRows(): void {
    this.exportedOrders = this.orders.count;
    this.exportedRows = this.count;
  }

  /** Whether this is a live row that named its user itself. */
  wasPostedWithUser(row: number): boolean {
    return this.postedUsers[row - this.exportedRows] >= 0;
  }

  /** Returns the number that the row's item has in `items`. */
  push(row: EventRow): number {
    const user = this.userNumber(row.user);
    const order = row.type === "view" || row.type === "cart" ? -1 : this.orderNumber(row.order, user);
    const identity = order < 0 ? row.id : (row.variant ?? row.item);
    const item = this.items.add(row.item);
    if (row.query) this.queries.note(this.count, row.query);
    this.item.push(item);
    this.type.push(ROW_TYPE[row.type]);
    this.time.push(row.time ?? Number.NaN);
    this.user.push(user);
    this.session.push(row.session ? this.sessions.numberOf(row.session, user) : -1);
    this.order.push(order);
    this.quantity.push(row.quantity ?? Number.NaN);
    this.identity.push(identity ? hashOf(identity) | 1 : 0);
    checkCount(this.count, "events");
    checkCount(item + 1, "items");
    return item;
  }

  cancelOrder(order: string, user: string | undefined): void {
    this.cancelledOrders.add(this.orderNumber(order, this.userNumber(user)));
  }

  /** Gives every row of a session or an order the user whom any of its rows names. */
  build(sources: EventSource[]): EventRows {
    const [user, session, order] = [this.user.values, this.session.values, this.order.values];
    this.postedUsers = user.slice(this.exportedRows);
    const [sessionOwners, orderOwners] = [this.sessions.owners.values, this.orders.owners.values];
    for (let row = 0; row < user.length; row++) {
      if (user[row] < 0 && session[row] >= 0) user[row] = sessionOwners[session[row]];
      if (order[row] >= 0 && orderOwners[order[row]] < 0) orderOwners[order[row]] = user[row];
    }
    for (let row = 0; row < user.length; row++) {
      if (order[row] >= 0) user[row] = orderOwners[order[row]];
      if (session[row] < 0) continue;
      if (sessionOwners[session[row]] < 0) sessionOwners[session[row]] = user[row];
      else if (user[row] >= 0 && user[row] !== sessionOwners[session[row]]) session[row] = -1;
    }
    for (let row = 0; row < user.length; row++) {
      if (user[row] < 0 && session[row] >= 0) user[row] = sessionOwners[session[row]];
    }
    const columns = {
      count: this.count,
      item: this.item.values,
      type: this.type.values,
      time: this.time.values,
      user,
      session,
      order,
      quantity: this.quantity.values,
      sessions: this.sessions.count,
      orders: this.orders.count,
    };
    return new EventRows(columns, this.identity.values, sources);
  }

  /** Shopify writes "#1001" in its export and "1001" elsewhere. */
  private orderNumber(id: string | undefined, user: number): number {
    return id ? this.orders.numberOf(id[0] === "#" ? id.slice(1) : id, user, this.exportedOrders) : -1;
  }

  private userNumber(id: string | undefined): number {
    if (!id) return -1;
    const known = this.userNumbers.get(userKey(id));
    if (known !== undefined) return known;
    if (this.users.length >= MOST_USERS) {
      throw new RevectorError(
        "too-large",
        `The input is past the limit of ${MOST_USERS.toLocaleString("en")} users. Leave out the oldest events`,
      );
    }
    const own = detached(id);
    this.userNumbers.set(userKey(own), this.users.length);
    return this.users.push(own) - 1;
  }
}

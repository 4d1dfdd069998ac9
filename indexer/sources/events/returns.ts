// Takes back the purchases that were cancelled or returned. Each function takes the rows of one person and one item.

import { groupBy } from "../../../plugin/numeric/groups.js";
import { oldestFirst } from "../../../plugin/users/history.js";
import { type EventRows, ROW_TYPE } from "./rows.js";

export const CANCELLED = "cancelled or refunded";

/**
 * A cancelled line undoes its purchase wherever that stands: in an older export, or among the live events. Other
 * variants stay in the exports that know of the cancellation.
 */
export function dropCancelled(all: EventRows, rows: number[]): void {
  const { type, order, time } = all.columns;
  // Without an order, a purchase is known by its time.
  const keyOf = (row: number): string => (order[row] < 0 ? `at ${time[row]}` : String(order[row]));
  const cancelled = rows.filter((row) => type[row] === ROW_TYPE.cancelled && (order[row] >= 0 || time[row] > 0));
  const byKey = groupBy(cancelled, keyOf);
  for (const row of cancelled.length > 0 ? rows : []) {
    const lines = type[row] === ROW_TYPE.purchase ? byKey.get(keyOf(row)) : undefined;
    if (!lines) continue;
    const isUpToDate = lines.some((line) => all.sourceOf(line) === all.sourceOf(row));
    if (!isUpToDate || lines.some((line) => all.identity[line] === all.identity[row])) all.drop(row, CANCELLED);
  }
}

/**
 * A return comes off the purchase in its order. Where its order is no sale but a credit note, or it has none, it comes
 * off the latest purchases before it. A purchase stays while any of it is left.
 */
export function dropReturned(all: EventRows, rows: number[], isSale: (row: number) => boolean): void {
  const { type, order, time, quantity } = all.columns;
  if (!rows.some((row) => type[row] === ROW_TYPE.return)) return;
  const kept = rows.filter((row) => all.isKept(row));
  const byOrder = new Map(kept.filter((row) => type[row] === ROW_TYPE.purchase).map((row) => [order[row], row]));

  /** Returns how many of the returned units are still to be taken back. */
  function takeBack(purchase: number, units: number): number {
    const bought = quantity[purchase] || 1;
    if (units < bought) quantity[purchase] = bought - units;
    else all.drop(purchase, "returned");
    return units - bought;
  }

  // An undated return is taken to be later than any dated purchase.
  const isLast = (row: number): number => Number(type[row] === ROW_TYPE.return && Number.isNaN(time[row]));
  const areDated = kept.some((row) => !Number.isNaN(time[row]));
  if (areDated) kept.sort((a, b) => isLast(a) - isLast(b) || oldestFirst(time[a], time[b]) || type[a] - type[b]);
  const purchases: number[] = [];
  for (const row of kept) {
    if (type[row] === ROW_TYPE.purchase) purchases.push(row);
    if (type[row] !== ROW_TYPE.return) continue;
    if (isSale(row)) {
      const purchase = byOrder.get(order[row]);
      if (purchase !== undefined) takeBack(purchase, quantity[row]);
      continue;
    }
    // A quantity of NaN takes back one whole purchase.
    for (let units = quantity[row]; purchases.length > 0; ) {
      const latest = purchases[purchases.length - 1];
      if (!all.isKept(latest)) purchases.pop();
      else {
        units = takeBack(latest, units);
        if (!(units > 0)) break;
      }
    }
  }
}

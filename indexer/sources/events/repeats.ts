// Finds duplicate events: a row that a file repeats, exports that overlap, and an event
// that came by API and is now in an export. Each function takes the rows of one person and one item, in input order.

import { type EventRows, type EventSource, ROW_TYPE } from "./rows.js";

const REPEATED = "repeated event";
/** How far the shop's clock and the time of its API call may differ. */
const CLOCK_SKEW_MS = 5 * 60_000;

/** Leaves one purchase for each order. Lines that differ in variant or quantity add up, in the first source only. */
function mergeOrderLines(all: EventRows, rows: number[], matched: Set<number>): void {
  const { order, quantity, time } = all.columns;
  const firstOfOrder = new Map<number, number>();
  const lineOf = (row: number): string => `${all.identity[row]} ${quantity[row]}`;
  const linesOfOrder = new Map<number, Set<string>>();
  for (const row of rows) {
    const first = firstOfOrder.get(order[row]);
    if (first === undefined) {
      firstOfOrder.set(order[row], row);
      continue;
    }
    const lines = linesOfOrder.get(first) ?? new Set([lineOf(first)]);
    const isAnother = all.sourceOf(first) === all.sourceOf(row) && !lines.has(lineOf(row));
    linesOfOrder.set(first, lines.add(lineOf(row)));
    if (isAnother) quantity[first] = (quantity[first] || 1) + (quantity[row] || 1);
    if (Number.isNaN(time[first])) time[first] = time[row];
    if (all.sourceOf(row).isLive) matched.add(first);
    all.drop(row, isAnother ? "same product twice in an order" : REPEATED);
  }
}

/** Rows that look alike. `most` is the most of them that one source has had, and `count` how many `source` has. */
interface Alike {
  first: number;
  most: number;
  source: EventSource;
  count: number;
}

/**
 * Rows with the same id are one event. So are rows of the same type and time, unless their source tells them apart by
 * id, or has no time or person for them. Then only another source can be repeating them, each row once.
 */
function dropAlike(all: EventRows, rows: number[], matched: Set<number>): void {
  const { type, time, user, session, order } = all.columns;
  const byId = new Map<number, number>();
  const byContent = new Map<string, Alike>();
  for (const row of rows) {
    const isDated = !Number.isNaN(time[row]);
    const hasId = order[row] < 0 && all.identity[row] !== 0;
    let earlier = hasId ? byId.get(8 * all.identity[row] + type[row]) : undefined;
    if (hasId && earlier === undefined) byId.set(8 * all.identity[row] + type[row], row);
    if (isDated || !hasId) {
      const line = order[row] < 0 ? "" : `${order[row]} ${all.identity[row]}`;
      const content = `${type[row]} ${line} ${isDated ? time[row] : `in ${session[row]}`}`;
      const source = all.sourceOf(row);
      const alike = byContent.get(content) ?? { first: row, most: 0, source, count: 0 };
      byContent.set(content, alike);
      const canRecur = hasId || !isDated || (user[row] < 0 && session[row] < 0 && order[row] < 0);
      alike.count = canRecur && alike.source === source ? alike.count + 1 : 1;
      alike.source = source;
      if (alike.count <= alike.most) earlier ??= alike.first;
      alike.most = Math.max(alike.most, alike.count);
    }
    if (earlier === undefined) continue;
    if (all.sourceOf(row).isLive) matched.add(earlier);
    all.drop(row, REPEATED);
  }
}

/** Pairs live rows with exported ones of about the same time, since an export may have other ids than the API had. */
function dropLiveCopies(all: EventRows, rows: number[]): void {
  const { type, time } = all.columns;
  const sorted = rows.filter((row) => !Number.isNaN(time[row])).sort((a, b) => type[a] - type[b] || time[a] - time[b]);
  const exported = sorted.filter((row) => !all.sourceOf(row).isLive);
  let next = 0;
  for (const row of sorted.filter((each) => all.sourceOf(each).isLive)) {
    const lead = (other: number): number => (type[row] - type[other]) * Number.MAX_VALUE || time[row] - time[other];
    while (next < exported.length && lead(exported[next]) > CLOCK_SKEW_MS) next++;
    const other = exported[next];
    if (other === undefined || lead(other) < -CLOCK_SKEW_MS) continue;
    all.drop(row, REPEATED);
    next++;
  }
}

export function dropRepeats(all: EventRows, rows: number[]): void {
  const { type, order } = all.columns;
  // Most groups are a view, a cart and a purchase, and rows of different types never repeat each other.
  if (rows.every((row, index) => index === 0 || type[rows[index - 1]] < type[row])) return;
  const isOrderLine = (row: number): boolean => type[row] === ROW_TYPE.purchase && order[row] >= 0;
  const [lines, others] = [rows.filter(isOrderLine), rows.filter((row) => !isOrderLine(row))];
  /** The rows that a live event has been found to repeat. */
  const matched = new Set<number>();
  if (lines.length > 1) mergeOrderLines(all, lines, matched);
  if (others.length > 1) dropAlike(all, others, matched);
  if (!all.sourceOf(rows[rows.length - 1]).isLive) return;
  const unmatched = rows.filter((row) => all.isKept(row) && !matched.has(row));
  dropLiveCopies(all, unmatched);
}

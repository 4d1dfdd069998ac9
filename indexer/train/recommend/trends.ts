import { groupRows, type RowGroups, rowsOf } from "../../../plugin/numeric/groups.js";
import { type DaySales, type ItemLinks, SALES_WEIGHTS } from "../../../plugin/recommend/model.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import { pickInto } from "../../numeric/shared-arrays.js";
import { latestOf } from "./ages.js";
import type { Interactions } from "./interactions.js";
import { emptyRows, keepRow, type LinkRows, rowAt, tallyFor } from "./link-rows.js";

const WIDTH = 48;

interface TrendsKernel {
  trend(today: number, first: number, end: number, leaders: number, width: number): number;
}

/** A row of links for each day on which something happened. */
export interface Trends {
  rowOfDay: Map<number, number>;
  rows: LinkRows;
}

export function trendOn({ rowOfDay, rows }: Trends, day: number): ItemLinks | undefined {
  const row = rowOfDay.get(day);
  return row === undefined ? undefined : rowAt(rows, row);
}

/** The days that have rows, ascending, and the rows of each. */
function groupByDay(day: Float32Array): RowGroups & { days: number[] } {
  const met = new Set<number>();
  for (let row = 0; row < day.length; row++) if (!Number.isNaN(day[row])) met.add(day[row] | 0);
  const days = [...met].sort((a, b) => a - b);
  const numbers = new Map(days.map((value, number) => [value, number]));
  const groups = new Int32Array(day.length);
  for (let row = 0; row < day.length; row++)
    groups[row] = Number.isNaN(day[row]) ? -1 : (numbers.get(day[row] | 0) as number);
  return { days, ...groupRows(groups, days.length) };
}

/** For each day, the leading items up to its end: no later row counts. */
export function findTrends({ day, item, weight, itemCount }: Interactions): Trends {
  const { days, starts, rows: byDay } = groupByDay(day);
  const { run, arrays } = loadKernelWith<TrendsKernel>("trends")({
    ...tallyFor(itemCount),
    counts: [Float32Array, itemCount * 8],
    items: pickInto(new Int32Array(byDay.length), item, byDay),
    weights: pickInto(new Float32Array(byDay.length), weight, byDay),
  });
  const rows = emptyRows(days.length, WIDTH);
  for (let row = 0, size = 0; row < days.length; row++) {
    size = run.trend(days[row], starts[row], starts[row + 1], size, WIDTH);
    keepRow(rows, row, size, arrays);
  }
  return { rowOfDay: new Map(days.map((value, row) => [value, row])), rows };
}

/** What sold on each of the latest `dayCount` days. A dislike is no sale. */
export function dailySales(
  { itemCount, day, item, type, weight, rating, middle }: Interactions,
  dayCount: number,
): Map<number, DaySales> {
  const first = latestOf(day) - dayCount + 1;
  const offsets = new Int32Array(day.length);
  for (let row = 0; row < day.length; row++)
    offsets[row] = day[row] >= first && !(rating[row] < middle) ? day[row] - first : -1;
  const byDay = groupRows(offsets, dayCount);
  const [days, sums] = [new Map<number, DaySales>(), new Float64Array(itemCount)];
  for (let offset = 0; offset < dayCount; offset++) {
    const sold: number[] = [];
    for (const row of rowsOf(byDay, offset)) {
      if (sums[item[row]] === 0) sold.push(item[row]);
      sums[item[row]] += weight[row] * SALES_WEIGHTS[type[row]];
    }
    const items = Int32Array.from(sold);
    if (items.length > 0)
      days.set(first + offset, { items, sales: pickInto(new Float32Array(items.length), sums, items) });
    for (const own of sold) sums[own] = 0;
  }
  return days;
}

import { MOST_TRENDING_DAYS } from "../../../plugin/api/recommend.js";
import { groupRows } from "../../../plugin/numeric/groups.js";
import { type DaySales, type ItemLinks, SALES_WEIGHTS } from "../../../plugin/recommend/model.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import { type Interactions, latestOf } from "./interactions.js";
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

/** For each day, the leading items up to its end: no later row counts. */
export function findTrends({ day, item, weight, itemCount }: Interactions): Trends {
  const days = [...new Set(day)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const rowOfDay = new Map(days.map((value, row) => [value, row]));
  const { starts, rows: byDay } = groupRows(
    day.map((value) => rowOfDay.get(value) ?? -1),
    days.length,
  );
  const { run, arrays } = loadKernelWith<TrendsKernel>("trends")({
    ...tallyFor(itemCount),
    counts: [Float32Array, itemCount * 8],
    items: byDay.map((row) => item[row]),
    weights: new Float32Array(byDay.length).map((_, index) => weight[byDay[index]]),
  });
  const rows = emptyRows(days.length, WIDTH);
  for (let row = 0, size = 0; row < days.length; row++) {
    size = run.trend(days[row], starts[row], starts[row + 1], size, WIDTH);
    keepRow(rows, row, size, arrays);
  }
  return { rowOfDay, rows };
}

/** What sold on each of the latest days. A dislike is no sale. */
export function dailySales({ day, item, type, weight, rating, middle }: Interactions): Map<number, DaySales> {
  const first = latestOf(day) - MOST_TRENDING_DAYS + 1;
  const days = new Map<number, Map<number, number>>();
  for (let row = 0; row < day.length; row++) {
    if (!(day[row] >= first) || rating[row] < middle) continue;
    const sales = days.get(day[row]) ?? new Map<number, number>();
    sales.set(item[row], (sales.get(item[row]) ?? 0) + weight[row] * SALES_WEIGHTS[type[row]]);
    days.set(day[row], sales);
  }
  return new Map(
    [...days].map(([own, sales]) => [
      own,
      { items: Int32Array.from(sales.keys()), sales: Float32Array.from(sales.values()) },
    ]),
  );
}

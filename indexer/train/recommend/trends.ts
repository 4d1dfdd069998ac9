import { groupRows } from "../../../plugin/numeric/groups.js";
import { CHANNELS } from "../../../plugin/recommend/kernel-constants.js";
import type { ItemLinks } from "../../../plugin/recommend/model.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import type { Interactions } from "./interactions.js";
import { emptyRows, keepRow, type LinkRows, rowAt, tallyFor } from "./link-rows.js";

const WIDTH = 48;

interface TrendsKernel {
  trend(today: number, first: number, end: number, leaders: number, width: number): number;
}

/** A row for each day with a review. */
export interface Trends {
  rowOfDay: Map<number, number>;
  rows: LinkRows;
}

export function trendOn({ rowOfDay, rows }: Trends, day: number): ItemLinks | undefined {
  const row = rowOfDay.get(day);
  return row === undefined ? undefined : rowAt(rows, row);
}

/** For each day, the items that were most reviewed up to its end: no later review counts. */
export function findTrends({ day, item: items, itemCount }: Interactions): Trends {
  const days = [...new Set(day)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const rowOfDay = new Map(days.map((value, row) => [value, row]));
  const { starts, rows: reviews } = groupRows(
    day.map((value) => rowOfDay.get(value) ?? -1),
    days.length,
  );
  const { run, arrays } = loadKernelWith<TrendsKernel>("trends")({
    ...tallyFor(itemCount),
    counts: [Float32Array, itemCount * CHANNELS],
    reviewed: reviews.map((review) => items[review]),
  });
  const rows = emptyRows(days.length, WIDTH);
  for (let row = 0, size = 0; row < days.length; row++) {
    size = run.trend(days[row], starts[row], starts[row + 1], size, WIDTH);
    keepRow(rows, row, size, arrays);
  }
  return { rowOfDay, rows };
}

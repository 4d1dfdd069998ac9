import { CHANNELS, type Links } from "../../plugin/ranking/model.js";
import { groupRows, rowsOf } from "../groups.js";
import type { Activity } from "./activity.js";
import { emptyRows, type LinkRows, rowAt, Tally } from "./rows.js";

const WIDTH = 48;
/** Each channel after the first counts reviews that fade with one of these half-lives, in days. */
const HALF_LIVES = [0.3, 1, 3, 8, 20, 60, 180];
/** The weight of each in the first channel. */
const BLEND = [0, 0.25, 0, 0.1, 0, 0.02, 0];

/** A row for each day with a review. */
export interface Trends {
  rowOfDay: Map<number, number>;
  rows: LinkRows;
}

export function trendOn({ rowOfDay, rows }: Trends, day: number): Links | undefined {
  const row = rowOfDay.get(day);
  return row === undefined ? undefined : rowAt(rows, row);
}

/**
 * For each day, the items that were most reviewed up to its end: no later review counts. An item can only rise by a
 * review, so each day's leaders are among the last day's and the items of that day.
 */
export function findTrends({ day, item: items, itemCount }: Activity): Trends {
  const days = [...new Set(day)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const rowOfDay = new Map(days.map((value, row) => [value, row]));
  const byDay = groupRows(
    day.map((value) => rowOfDay.get(value) ?? -1),
    days.length,
  );
  const rows = emptyRows(days.length, WIDTH);
  const tally = new Tally(itemCount);
  const counts = new Float32Array(itemCount * CHANNELS);
  const countedOn = new Float64Array(itemCount).fill(days[0]);
  const fadings = new Map<number, number[]>();

  const count = (item: number, today: number, added: number): void => {
    const gap = today - countedOn[item];
    let fading = fadings.get(gap);
    if (!fading) {
      fading = HALF_LIVES.map((halfLife) => 2 ** (-gap / halfLife));
      fadings.set(gap, fading);
    }
    countedOn[item] = today;
    const at = tally.at(item);
    tally.sums[at] = 0;
    for (let place = 0, own = item * CHANNELS; place < fading.length; place++, own++) {
      counts[own] = counts[own] * fading[place] + added;
      tally.sums[at + 1 + place] = counts[own];
      tally.sums[at] += BLEND[place] * counts[own];
    }
  };

  days.forEach((today, row) => {
    for (const review of rowsOf(byDay, row)) count(items[review], today, 2);
    if (row > 0) for (const item of rowAt(rows, row - 1).items) count(item, today, 0);
    tally.store(rows, row);
  });
  return { rowOfDay, rows };
}

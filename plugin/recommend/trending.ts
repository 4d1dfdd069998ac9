// What sells now: the generation's sales by day, plus the live events that it lacks.

import type { Call, Result } from "../api/operations.js";
import { mapYielding } from "../common/async.js";
import type { View } from "../live/view.js";
import { pageOf } from "../merchandising/page.js";
import { ItemSet } from "../numeric/item-set.js";
import { topIndexes } from "../numeric/top-k.js";
import { DAY_MS } from "../rows/time.js";
import type { DailyCount } from "../stores/contract/events.js";
import { EMPTY_PROFILE, INTERACTION } from "../users/history.js";
import { loadContext, type RankingContext } from "./context.js";
import { SALES, SALES_WEIGHTS } from "./model.js";
import { byPopularity } from "./order.js";
import { type Entry, pinnedEntry, present } from "./present.js";

/** The items that have sales. */
interface Chart {
  sold: ItemSet;
  items: Int32Array;
  sales: Float64Array;
  /** The indexes of the highest sales, for as many as any call has read. */
  order: Int32Array;
}

/** By the live counts that they include, and then by their number of days. */
const charts = new WeakMap<DailyCount[], Map<number, Chart>>();

/**
 * The latest days that there is data for: those with live events, and then the generation's. So one event after a
 * pause does not empty the list. A day in the future is a mistake, and is left out.
 */
function latestDays(counts: DailyCount[], lastDay: number, days: number): number[] {
  const tomorrow = Date.now() / DAY_MS + 1;
  const live = [...new Set(counts.map(({ day }) => day))].filter((day) => day > lastDay && day <= tomorrow);
  return [...live.sort((a, b) => b - a), ...Array.from({ length: days }, (_, ago) => lastDay - ago)].slice(0, days);
}

async function chartOf({ generation, catalogue }: View, counts: DailyCount[], days: number[]): Promise<Chart> {
  const totals = new Float64Array(catalogue.size);
  await mapYielding(await generation.read(SALES, days), (day) => {
    for (let index = 0; day && index < day.items.length; index++) totals[day.items[index]] += day.sales[index];
  });
  const counted = new Set(days);
  await mapYielding(counts, ({ item: id, type, day, count }) => {
    const item = catalogue.numberEvenIfDeleted(id);
    if (item >= 0 && counted.has(day)) totals[item] += count * SALES_WEIGHTS[INTERACTION[type]];
  });
  const sold = new ItemSet(totals.length);
  for (let item = 0; item < totals.length; item++) if (totals[item] > 0) sold.set(item, true);
  const items = sold.items();
  const sales = new Float64Array(items.length);
  for (let index = 0; index < items.length; index++) sales[index] = totals[items[index]];
  return { sold, items, sales, order: new Int32Array() };
}

/** The chart, and then the other items by popularity. */
function* orderOf(chart: Chart, allowed: ItemSet, { ranker, rate }: RankingContext): Generator<Entry> {
  const { sold, items, sales } = chart;
  for (let rank = 0; rank < items.length; rank++) {
    if (rank === chart.order.length) chart.order = topIndexes(sales, Math.max(256, 8 * rank));
    const item = items[chart.order[rank]];
    if (allowed.has(item)) yield { item, score: sales[chart.order[rank]], rating: rate(item), kind: "trending" };
  }
  for (const item of byPopularity(ranker, allowed, sold)) yield { item, score: 0, rating: rate(item) };
}

export async function trending(view: View, call: Call<"trending">): Promise<Result<"trending">> {
  const [allowed, counts, context] = await Promise.all([
    view.catalogue.passing(call),
    view.events.counts(),
    loadContext(view, EMPTY_PROFILE),
  ]);
  const known = charts.get(counts) ?? new Map<number, Chart>();
  let chart = known.get(call.days);
  // An item may have had events before it was added.
  if (chart?.sold.itemCount !== view.catalogue.size)
    chart = await chartOf(view, counts, latestDays(counts, context.user.day, call.days));
  charts.set(counts, known.set(call.days, chart));
  const page = await pageOf(view.catalogue, orderOf(chart, allowed, context), call, (item) =>
    pinnedEntry(context, item),
  );
  return { items: await present(view, call, context, page) };
}

import { Channel, SAMPLED_DAYS } from "../../../plugin/recommend/kernel-constants.js";
import { type ItemModel, SALES_WEIGHTS } from "../../../plugin/recommend/model.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { pickInto, sharedArray } from "../../numeric/shared-arrays.js";
import { mean } from "../../numeric/statistics.js";
import { agesOf, fading, latestOf } from "./ages.js";
import type { Interactions } from "./interactions.js";
import { ordersOf } from "./regression.js";

/** An item's means are shrunk as if it had this many more rows at the shop's mean. */
const SHRINKAGE = 5;
/** A shop has a kind of row from this many rows on, or from this share of all. */
const ENOUGH = { rows: 100, share: 0.01 };

const { review, view, cart, purchase } = INTERACTION;
/** For each type, the types that may stand in for it, the nearest first. */
const NEAREST_TYPES = {
  [review]: [review, purchase, cart, view],
  [view]: [view, cart, purchase, review],
  [cart]: [cart, purchase, view, review],
  [purchase]: [purchase, cart, review, view],
};

type Term = (row: number) => number;

/** The rows, their ages in days, and two ways to turn a term for each row into a value for each item. */
interface Rows extends Interactions {
  ages: Float32Array;
  /** The weighted sum. */
  total(term: Term): Float32Array;
  /** The weighted mean, shrunk to the shop's. A term that is NaN is left out. */
  average(term: Term): Float32Array;
}

function recent(halfLife: number, only?: number): (rows: Rows) => Float32Array {
  return ({ total, ages, type }) => {
    const faded = fading(ages, halfLife);
    return total((row) => (only === undefined || type[row] === only ? 2 * faded[row] : 0));
  };
}

/** Keeps a share from 0 to 1 in the range where the network's logarithm tells values apart. */
const PERCENT = 100;

/** The ranking features of an item whoever asks. None is negative. They are stored by name. */
const ITEM_FEATURES: Record<string, (rows: Rows) => Float32Array> = {
  count: ({ total }) => total(() => 1),
  lastDays: recent(2),
  lastWeek: recent(7),
  lastMonth: recent(30),
  lastMonths: recent(150),
  boughtLastMonth: recent(30, purchase),
  /** What bestsellers are sorted by. Reviews trail sales by months, so they fade more slowly. */
  demand: ({ total, ages, type, rating, middle, mentions }) => {
    const [slowly, quickly] = [fading(ages, 150), fading(ages, 30)];
    const recency = (row: number): number => (type[row] === review ? 2 * slowly[row] + 0.1 : 2 * quickly[row] + 0.02);
    return total((row) => SALES_WEIGHTS[type[row]] * recency(row) * (rating[row] < middle ? 0.1 : 1)).map(
      (demand, item) => demand + 0.001 * mentions[item],
    );
  },
  age: ({ average, ages }) => average((row) => ages[row]),
  daysIdle: ({ itemCount, item, ages }) => {
    const least = new Float32Array(itemCount).fill(latestOf(ages));
    for (let row = 0; row < item.length; row++) if (ages[row] < least[item[row]]) least[item[row]] = ages[row];
    return least;
  },
  rating: ({ average, rating, middle, reach }) =>
    average((row) => (rating[row] - middle) / reach).map((bias) => 4 ** bias),
  cartRate: ({ average, type }) => average((row) => (type[row] === cart ? PERCENT : 0)),
  purchaseRate: ({ average, type }) => average((row) => (type[row] === purchase ? PERCENT : 0)),
  /** How often it comes again in a history, and how often at once. */
  repeatRate: ({ average, previous }) => average((row) => (previous[row] >= 0 ? PERCENT : 0)),
  reloadRate: ({ average, previous }) => average((row) => (row > 0 && previous[row] === row - 1 ? PERCENT : 0)),
  /** How often a history starts with it, and so owes it to no other item. */
  entryRate: ({ average, user }) => average((row) => (user[row] === user[row - 1] ? 0 : PERCENT)),
  /** How long the histories and the visits that hold it typically are. */
  historyLength: ({ average, user, starts }) =>
    average((row) => (user[row] < 0 ? 0 : Math.log(starts[user[row] + 1] - starts[user[row]]))).map(Math.exp),
  visitLength: ({ average, visitSize }) => average((row) => Math.log(visitSize[row])).map((log) => 2 * Math.exp(log)),
};

function withSums(interactions: Interactions): Rows {
  const { itemCount, item, weight } = interactions;
  function sum(term: Term): { sums: Float32Array; weights: Float32Array } {
    const [sums, weights] = [new Float32Array(itemCount), new Float32Array(itemCount)];
    for (let row = 0; row < item.length; row++) {
      const value = term(row);
      if (Number.isNaN(value)) continue;
      sums[item[row]] += weight[row] * value;
      weights[item[row]] += weight[row];
    }
    return { sums, weights };
  }
  function average(term: Term): Float32Array {
    const { sums, weights } = sum(term);
    const usual = mean(sums) / mean(weights) || 0;
    return sums.map((own, index) => (own + SHRINKAGE * usual) / (weights[index] + SHRINKAGE));
  }
  return { ...interactions, ages: agesOf(interactions), total: (term) => sum(term).sums, average };
}

function sampleDays({ itemCount, byItem, day }: Interactions): Float32Array {
  const sampled = sharedArray(Float32Array, itemCount * SAMPLED_DAYS).fill(Number.POSITIVE_INFINITY);
  const days = pickInto(new Float32Array(day.length), day, byItem.rows);
  for (let item = 0; item < itemCount; item++) {
    // NaN sorts last.
    const own = days.subarray(byItem.starts[item], byItem.starts[item + 1]).sort();
    const dated = own.findLastIndex(Number.isFinite) + 1;
    const kept = Math.min(SAMPLED_DAYS, dated);
    for (let index = 0; index < kept; index++)
      sampled[item * SAMPLED_DAYS + index] = own[Math.floor((index * dated) / kept)];
  }
  return sampled;
}

/** See `ItemModel.typeOf`. */
function knownTypes({ type }: Interactions): number[] {
  const counts = [0, 0, 0, 0];
  for (let row = 0; row < type.length; row++) counts[type[row]]++;
  const has = (kind: number): boolean => counts[kind] >= Math.min(ENOUGH.rows, ENOUGH.share * type.length);
  const nearest = Object.values(NEAREST_TYPES).map((kinds) => kinds.find(has) as number);
  return new Set(nearest).size > 1 ? nearest : nearest.fill(-1);
}

function repeatShareOf({ type, previous, weight }: Interactions): number {
  let [repeats, events] = [0, Number.MIN_VALUE];
  for (let row = 0; row < type.length; row++) {
    if (type[row] === review) continue;
    events += weight[row];
    if (previous[row] >= 0) repeats += weight[row];
  }
  return repeats / events;
}

function togetherBy(interactions: Interactions): Channel {
  if (ordersOf(interactions).days.length > 0) return Channel.sameOrder;
  return interactions.visitSize.some((size) => size > 1) ? Channel.sameVisit : Channel.ever;
}

export function describeItems(interactions: Interactions): ItemModel {
  const rows = withSums(interactions);
  const features = Object.fromEntries(Object.entries(ITEM_FEATURES).map(([name, feature]) => [name, feature(rows)]));
  const { demand, lastMonths, count } = features;
  const usual = mean(lastMonths) / mean(count);
  return {
    now: latestOf(rows.time),
    middle: rows.middle,
    typeOf: knownTypes(rows),
    repeatShare: repeatShareOf(rows),
    togetherBy: togetherBy(rows),
    features,
    sampledDays: sampleDays(rows),
    freshness: lastMonths.map((lately, item) => Math.sqrt((lately / usual + 2) / (count[item] + 2)) || 1),
    bestsellers: new Int32Array(rows.itemCount).map((_, item) => item).sort((a, b) => demand[b] - demand[a] || a - b),
  };
}

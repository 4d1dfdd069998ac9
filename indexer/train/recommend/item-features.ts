import { rowsOf } from "../../../plugin/numeric/groups.js";
import { type ItemModel, SAMPLED_DAYS } from "../../../plugin/recommend/model.js";
import { mean } from "../../numeric/statistics.js";
import { datedDays, type Interactions } from "./interactions.js";

/** An item's rating bias is shrunk as if it had this many more reviews at the mean. */
const SHRINKAGE = 5;

type ItemFeature = (interactions: Interactions, today: number) => (rows: Int32Array, item: number) => number;

function sum(rows: Int32Array, termOf: (row: number) => number): number {
  let total = 0;
  for (let index = 0; index < rows.length; index++) total += termOf(rows[index]);
  return total;
}

/** 2 for today, and 0 without a date. */
function recency(age: number, halfLife: number): number {
  return 2 * Math.exp((-Math.LN2 * Math.max(0, age)) / halfLife) || 0;
}

function recent(halfLife: number): ItemFeature {
  return ({ day }, today) =>
    (rows) =>
      sum(rows, (row) => recency(today - day[row], halfLife));
}

/** The ranking features of an item whoever asks, from its rows. None is negative. They are stored by name. */
const ITEM_FEATURES: Record<string, ItemFeature> = {
  reviews: () => (rows) => rows.length,
  lastWeek: recent(7),
  lastMonth: recent(30),
  lastMonths: recent(150),
  /** What bestsellers are sorted by. */
  demand:
    ({ day, rating, middle, mentions }, today) =>
    (rows, item) =>
      sum(rows, (row) => (recency(today - day[row], 150) + 0.1) * (rating[row] < middle ? 0.1 : 1)) +
      0.01 * mentions[item],
  rating: ({ rating, reach }) => {
    const usual = mean(rating);
    return (rows) => 4 ** (sum(rows, (row) => rating[row] - usual) / (rows.length + SHRINKAGE) / reach);
  },
  /** How many reviews its reviewers typically write, in all and on the same day. */
  historyLength: ({ user, starts }) => {
    const logLength = (row: number): number =>
      user[row] < 0 ? 0 : Math.log(starts[user[row] + 1] - starts[user[row]]);
    return (rows) => Math.exp((sum(rows, logLength) + 2) / (rows.length + 1));
  },
  visitLength:
    ({ visit }) =>
    (rows) =>
      2 * Math.exp((sum(rows, (row) => Math.log(visit[row])) + 0.7) / (rows.length + 1)),
};

/** The day of the latest review, leaving out a few that lie far ahead: a mistyped year would age all the others. */
function latestDay({ day }: Interactions): number {
  const days = datedDays(day);
  const horizon = days[Math.floor(0.99 * (days.length - 1))] + 365;
  return days.findLast((value) => value <= horizon) ?? 0;
}

function sampleDays({ itemCount, byItem, day }: Interactions): Float32Array {
  const sampled = new Float32Array(itemCount * SAMPLED_DAYS).fill(Number.POSITIVE_INFINITY);
  const days = new Float32Array(byItem.rows.length).map((_, index) => day[byItem.rows[index]]);
  for (let item = 0; item < itemCount; item++) {
    const dated = datedDays(days.subarray(byItem.starts[item], byItem.starts[item + 1]));
    const kept = Math.min(SAMPLED_DAYS, dated.length);
    for (let index = 0; index < kept; index++)
      sampled[item * SAMPLED_DAYS + index] = dated[Math.floor((index * dated.length) / kept)];
  }
  return sampled;
}

export function describeItems(interactions: Interactions): ItemModel {
  const { itemCount, byItem } = interactions;
  const today = latestDay(interactions);
  const features: ItemModel["features"] = {};
  for (const [name, feature] of Object.entries(ITEM_FEATURES)) {
    const featureOf = feature(interactions, today);
    features[name] = new Float32Array(itemCount).map((_, item) => featureOf(rowsOf(byItem, item), item));
  }
  const { demand, lastMonths, reviews } = features;
  const usual = mean(lastMonths) / mean(reviews);
  const freshness = lastMonths.map((count, item) => Math.sqrt((count / usual + 2) / (reviews[item] + 2)) || 1);
  const bestsellers = new Int32Array(itemCount).map((_, item) => item).sort((a, b) => demand[b] - demand[a] || a - b);
  return { today, features, sampledDays: sampleDays(interactions), freshness, bestsellers };
}

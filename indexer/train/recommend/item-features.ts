import { rowsOf } from "../../../plugin/numeric/groups.js";
import { ITEM_FEATURES, ITEM_STATISTICS, SAMPLED_DAYS } from "../../../plugin/recommend/kernel-constants.js";
import { type RankingModel, TRAIT } from "../../../plugin/recommend/model.js";
import { mean } from "../../numeric/statistics.js";
import { datedDays, type Interactions } from "./interactions.js";

/** In days, for the three counts of recent reviews. */
const HALF_LIVES = [7, 30, 150];
/** An item's rating bias is shrunk as if it had this many more reviews at the mean. */
const SHRINKAGE = 5;

export type ItemModel = Omit<RankingModel, "weights">;

/** The day of the latest review, leaving out a few that lie far ahead: a mistyped year would age all the others. */
function latestDay({ day }: Interactions): number {
  const days = datedDays(day);
  const horizon = days[Math.floor(0.99 * (days.length - 1))] + 365;
  return days.findLast((value) => value <= horizon) ?? 0;
}

function traitsOf(activity: Interactions, item: number, today: number, meanRating: number): Float32Array {
  const { byItem, user, starts, visit, rating, day, middle, reach, mentions } = activity;
  const reviews = rowsOf(byItem, item);
  const traits = new Float32Array(ITEM_STATISTICS);
  let [bias, logLengths, logVisits] = [0, 0, 0];
  for (const review of reviews) {
    const age = Math.max(0, today - day[review]);
    let recency = 0;
    for (let index = 0; index < HALF_LIVES.length && !Number.isNaN(age); index++) {
      recency = 2 * Math.exp((-Math.LN2 * age) / HALF_LIVES[index]);
      traits[TRAIT.recent + index] += recency;
    }
    traits[TRAIT.demand] += (recency + 0.1) * (rating[review] < middle ? 0.1 : 1);
    bias += rating[review] - meanRating;
    if (user[review] >= 0) logLengths += Math.log(starts[user[review] + 1] - starts[user[review]]);
    logVisits += Math.log(visit[review]);
  }
  traits[TRAIT.reviews] = reviews.length;
  traits[TRAIT.demand] += 0.01 * mentions[item];
  traits[TRAIT.rating] = 4 ** (bias / (reviews.length + SHRINKAGE) / reach);
  traits[TRAIT.reviewerLength] = Math.exp((logLengths + 2) / (reviews.length + 1));
  traits[TRAIT.reviewerVisit] = 2 * Math.exp((logVisits + 0.7) / (reviews.length + 1));
  return traits;
}

/** What the model holds of each item, whoever asks. */
export function describeItems(activity: Interactions): ItemModel {
  const { itemCount, byItem } = activity;
  const [today, meanRating] = [latestDay(activity), mean(activity.rating)];
  const portraits = new Float32Array(itemCount * ITEM_FEATURES).fill(Number.POSITIVE_INFINITY);
  const days = new Float32Array(byItem.rows.length);
  for (let index = 0; index < days.length; index++) days[index] = activity.day[byItem.rows[index]];
  for (let item = 0; item < itemCount; item++) {
    portraits.set(traitsOf(activity, item, today, meanRating), item * ITEM_FEATURES);
    const dated = datedDays(days.subarray(byItem.starts[item], byItem.starts[item + 1]));
    const kept = Math.min(SAMPLED_DAYS, dated.length);
    for (let index = 0; index < kept; index++) {
      portraits[item * ITEM_FEATURES + ITEM_STATISTICS + index] = dated[Math.floor((index * dated.length) / kept)];
    }
  }
  const demand = (item: number): number => portraits[item * ITEM_FEATURES + TRAIT.demand];
  const bestsellers = new Int32Array(itemCount).map((_, item) => item).sort((a, b) => demand(b) - demand(a) || a - b);
  return { today, portraits, bestsellers };
}

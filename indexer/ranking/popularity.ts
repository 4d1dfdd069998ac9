import { CHANNELS, type Links, type RankingModel, TRAITS } from "../../plugin/ranking/model.js";
import { groupRows, rowsOf } from "../groups.js";
import type { Activity } from "./activity.js";
import { Tally } from "./tally.js";

const MOST_DAYS = 24;
const TREND_WIDTH = 64;
/** In days, for the channels of a trend after the first. */
const TREND_HALF_LIVES = [0.3, 1, 3, 8, 20, 60, 180];
/** In days, for the traits that count recent reviews. */
const HALF_LIVES = [7, 30, 120, 480];

/** The days with a review, and the reviews of each. */
function calendar({ day }: Activity): { days: number[]; reviewsOn: (place: number) => Int32Array } {
  const days = [...new Set(day)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const placeOf = new Map(days.map((value, place) => [value, place]));
  const groups = groupRows(
    day.map((value) => placeOf.get(value) ?? -1),
    days.length,
  );
  return { days, reviewsOn: (place) => rowsOf(groups, place) };
}

/** For each day with a review, the items that were most reviewed up to its end. No later review counts. */
export function trends(activity: Activity): Map<number, Links> {
  const { days, reviewsOn } = calendar(activity);
  const counts = new Float32Array(activity.itemCount * CHANNELS);
  const countedOn = new Float64Array(activity.itemCount).fill(days[0]);
  const tally = new Tally(activity.itemCount);
  const rows = new Map<number, Links>();
  let leaders: Int32Array = new Int32Array();
  days.forEach((day, place) => {
    const overnight = TREND_HALF_LIVES.map((halfLife) => 2 ** ((days[Math.max(0, place - 1)] - day) / halfLife));
    const count = (item: number, added: number): void => {
      const at = tally.at(item);
      const since = countedOn[item];
      for (let channel = 1; channel < CHANNELS; channel++) {
        const kept =
          since === day
            ? 1
            : since === days[place - 1]
              ? overnight[channel - 1]
              : 2 ** ((since - day) / TREND_HALF_LIVES[channel - 1]);
        const own = item * CHANNELS + channel;
        counts[own] = counts[own] * kept + added;
        tally.sums[at + channel] = 2 * counts[own];
      }
      tally.sums[at] = 0.25 * tally.sums[at + 2] + 0.1 * tally.sums[at + 4] + 0.02 * tally.sums[at + 6];
      countedOn[item] = day;
    };
    for (const item of leaders) count(item, 0);
    for (const review of reviewsOn(place)) count(activity.item[review], 1);
    const row = tally.take(TREND_WIDTH);
    rows.set(day, row);
    leaders = row.items;
  });
  return rows;
}

/** What the model holds of each item, whoever asks. */
export function describeItems(activity: Activity): Omit<RankingModel, "weights"> {
  const { itemCount, day, rating, middle, reach } = activity;
  const today =
    day.reduce((latest, value) => (Number.isNaN(latest) || value > latest ? value : latest), Number.NaN) || 0;
  const byItem = groupRows(activity.item, itemCount);
  const usual = rating.reduce((sum, value) => sum + value, 0) / rating.length;
  const traits = new Float32Array(itemCount * TRAITS);
  const days: number[] = [];
  const dayStarts = new Int32Array(itemCount + 1);
  const sales = new Float64Array(itemCount);
  for (let item = 0, at = 0; item < itemCount; item++, at += TRAITS) {
    const reviews = rowsOf(byItem, item);
    const dated = Float64Array.from(reviews, (review) => day[review])
      .filter((value) => !Number.isNaN(value))
      .sort();
    traits[at] = reviews.length;
    HALF_LIVES.forEach((halfLife, place) => {
      for (const value of dated) traits[at + 1 + place] += 2 * 2 ** ((value - today) / halfLife);
    });
    const bias = reviews.reduce((sum, review) => sum + rating[review] - usual, 0) / (reviews.length + 5);
    traits[at + 5] = 2 ** ((2 * bias) / reach);
    traits[at + 6] = dated.length ? (today - dated[0]) / 10 : 0;
    traits[at + 7] = reviews.filter((review) => rating[review] > middle).length;
    sales[item] = traits[at + 3] + 0.05 * traits[at + 7] + 0.001 * reviews.length;
    const kept = Math.min(MOST_DAYS, dated.length);
    for (let place = 0; place < kept; place++) days.push(dated[Math.floor((place * dated.length) / kept)]);
    dayStarts[item + 1] = days.length;
  }
  const bestsellers = Int32Array.from(sales.keys()).sort((a, b) => sales[b] - sales[a] || a - b);
  return { today, traits, bestsellers, days: Float32Array.from(days), dayStarts };
}

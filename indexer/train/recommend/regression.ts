// Regresses each item on the other items of a basket, as EASE and SLIM do. A weight says what an item adds beyond the
// rest of the basket, which a count of pairs cannot. Only linked pairs have a weight, and they are fitted by stochastic
// gradient descent, so time and memory are linear in the rows and the items.

import { toMinifloat } from "../../../plugin/numeric/minifloat.js";
import { CHANNELS, type Channel } from "../../../plugin/recommend/kernel-constants.js";
import type { Interactions } from "./interactions.js";
import type { LinkRows } from "./link-rows.js";

const EPOCHS = 2;
/** An item's learning rate is 1 / (`DAMPING` + its baskets so far), but at least this: so old baskets fade. */
const LEAST_RATE = 0.01;
const DAMPING = 5;
/** A basket of more items than this weighs less in proportion. */
const SMALL_BASKET = 5;
const LARGEST_BASKET = 200;
/** Brings the weights to the scale of the other channels. */
const SCALE = 200;

/** The distinct items of each run of rows with the same key, for runs of several items, the oldest run first. */
export function basketsOf({ item, day, inputDay }: Interactions, keyOf: (row: number) => number): number[][] {
  const baskets: { items: number[]; day: number }[] = [];
  for (let start = 0, end = 1; start < item.length; start = end++) {
    const key = keyOf(start);
    if (key < 0) continue;
    while (end < item.length && keyOf(end) === key) end++;
    const items = end - start > 1 ? [...new Set(item.subarray(start, end))] : [];
    if (items.length > 1 && items.length <= LARGEST_BASKET)
      baskets.push({ items, day: day[end - 1] || inputDay[end - 1] || 0 });
  }
  return baskets.sort((a, b) => a.day - b.day).map(({ items }) => items);
}

/** Writes the weights into a channel of the links. A negative one becomes 0. */
export function regress({ width, sizes, items, strengths }: LinkRows, baskets: number[][], channel: Channel): void {
  if (baskets.length === 0) return;
  const weights = new Float32Array(items.length);
  const [errors, seen] = [new Float32Array(sizes.length), new Float32Array(sizes.length)];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const basket of baskets) {
      const share = Math.min(1, SMALL_BASKET / basket.length);
      for (const own of basket) {
        errors[own] -= 1;
        for (let link = own * width, end = link + sizes[own]; link < end; link++) errors[items[link]] += weights[link];
      }
      for (const own of basket) {
        seen[own] += share;
        const rate = (share * Math.max(LEAST_RATE, 1 / (seen[own] + DAMPING))) / 2;
        for (let link = own * width, end = link + sizes[own]; link < end; link++)
          weights[link] -= rate * errors[items[link]];
      }
      for (const own of basket) {
        errors[own] = 0;
        for (let link = own * width, end = link + sizes[own]; link < end; link++) errors[items[link]] = 0;
      }
    }
  }
  for (let link = 0; link < weights.length; link++)
    strengths[link * CHANNELS + channel] = toMinifloat(SCALE * weights[link]);
}

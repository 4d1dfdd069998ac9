// Regresses each item on the other items of a basket, as EASE and SLIM do. A weight says what an item adds beyond the
// rest of the basket, which a count of pairs cannot. Only linked pairs have a weight, and they are fitted by stochastic
// gradient descent, so time and memory are linear in the rows and the items.

import { toMinifloat } from "../../../plugin/numeric/minifloat.js";
import { CHANNELS, Channel } from "../../../plugin/recommend/kernel-constants.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import type { Interactions } from "./interactions.js";
import type { LinkRows } from "./link-rows.js";

const EPOCHS = 2;
/** An item's learning rate is 1 / (`DAMPING` + its baskets so far), but at least this: so old baskets fade. */
const LEAST_RATE = 0.03;
const DAMPING = 5;
/** A basket of more items than this weighs less in proportion. */
const SMALL_BASKET = 5;
const LARGEST_BASKET = 200;
/** Brings the weights to the scale of the other channels. */
const SCALE = 200;

/** The orders of several items. An order is the purchases of one visit, so that it needs no number. */
export function* ordersOf({
  item,
  type,
  visitSize,
  day,
  inputDay,
}: Interactions): Generator<{ items: number[]; day: number }> {
  for (let start = 0; start < item.length; start += visitSize[start]) {
    if (visitSize[start] === 1) continue;
    const items: number[] = [];
    for (let row = start; row < start + visitSize[start]; row++)
      if (type[row] === INTERACTION.purchase) items.push(item[row]);
    const distinct = items.length > 1 ? [...new Set(items)] : items;
    if (distinct.length > 1) yield { items: distinct, day: day[start] || inputDay[start] || 0 };
  }
}

/** Writes the weights into the links' channel `orderRegression`. A negative one becomes 0. */
export function regressOrders({ width, sizes, items, strengths }: LinkRows, interactions: Interactions): void {
  const orders = [...ordersOf(interactions)].filter((order) => order.items.length <= LARGEST_BASKET);
  if (orders.length === 0) return;
  const baskets = orders.sort((a, b) => a.day - b.day).map((order) => order.items);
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
    strengths[link * CHANNELS + Channel.orderRegression] = toMinifloat(SCALE * weights[link]);
}

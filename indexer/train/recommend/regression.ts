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

/** Order n has the distinct items from `starts[n]` up to `starts[n + 1]`. */
interface Orders {
  starts: Int32Array;
  items: Int32Array;
  days: Float32Array;
}

/** The orders of several items. An order is the purchases of one visit, so that it needs no number. */
export function ordersOf({ itemCount, item, type, visitSize, day, inputDay }: Interactions): Orders {
  const [starts, items] = [new Int32Array(item.length + 1), new Int32Array(item.length)];
  const [days, lastVisit] = [new Float32Array(item.length), new Int32Array(itemCount).fill(-1)];
  let count = 0;
  for (let visit = 0; visit < item.length; visit += visitSize[visit]) {
    let end = starts[count];
    for (let row = visit; row < visit + visitSize[visit]; row++) {
      if (type[row] !== INTERACTION.purchase || lastVisit[item[row]] === visit) continue;
      lastVisit[item[row]] = visit;
      items[end++] = item[row];
    }
    if (end - starts[count] < 2) continue;
    days[count] = day[visit] || inputDay[visit] || 0;
    starts[++count] = end;
  }
  return {
    starts: starts.subarray(0, count + 1),
    items: items.subarray(0, starts[count]),
    days: days.subarray(0, count),
  };
}

/** One step of gradient descent. `errors` is zero before and after it, and `seen` counts each item's baskets. */
function step(
  basket: Int32Array,
  { width, sizes, items }: LinkRows,
  { weights, errors, seen }: Record<"weights" | "errors" | "seen", Float32Array>,
): void {
  const share = Math.min(1, SMALL_BASKET / basket.length);
  for (let index = 0; index < basket.length; index++) {
    const own = basket[index];
    errors[own] -= 1;
    for (let link = own * width, end = link + sizes[own]; link < end; link++) errors[items[link]] += weights[link];
  }
  for (let index = 0; index < basket.length; index++) {
    const own = basket[index];
    seen[own] += share;
    const rate = (share * Math.max(LEAST_RATE, 1 / (seen[own] + DAMPING))) / 2;
    for (let link = own * width, end = link + sizes[own]; link < end; link++)
      weights[link] -= rate * errors[items[link]];
  }
  // Filling is many times faster for each item than following links.
  if (errors.length < 16 * width * basket.length) {
    errors.fill(0);
    return;
  }
  for (let index = 0; index < basket.length; index++) {
    const own = basket[index];
    errors[own] = 0;
    for (let link = own * width, end = link + sizes[own]; link < end; link++) errors[items[link]] = 0;
  }
}

/** Writes the weights into the links' channel `orderRegression`. A negative one becomes 0. */
export function regressOrders(links: LinkRows, { starts, items, days }: Orders): void {
  if (days.length === 0) return;
  const oldestFirst = Array.from(days.keys()).sort((a, b) => days[a] - days[b]);
  const weights = new Float32Array(links.items.length);
  const state = { weights, errors: new Float32Array(links.sizes.length), seen: new Float32Array(links.sizes.length) };
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const order of oldestFirst) {
      const basket = items.subarray(starts[order], starts[order + 1]);
      if (basket.length <= LARGEST_BASKET) step(basket, links, state);
    }
  }
  for (let link = 0; link < weights.length; link++)
    if (weights[link] > 0)
      links.strengths[link * CHANNELS + Channel.orderRegression] = toMinifloat(SCALE * weights[link]);
}

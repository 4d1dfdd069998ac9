// Which items go with an item. `Channel` says what each strength of a link means.

import { strengthAt } from "../../../plugin/numeric/minifloat.as";
import { CHANNELS, Channel, HOP_WIDTH, TEXT_WIDTH } from "../../../plugin/recommend/kernel-constants";
import { float, int, setFloat, setInt } from "../../../plugin/wasm/arrays.as";
import { mulAdd, sumLanes } from "../../../plugin/wasm/lanes.as";
import { walkWindows } from "../shared/co-occurrences.as";
import { choose, meet, met, rowItems, rowStrengths, sumsOf, writeRow } from "./link-rows.as";

export { tallies } from "../../../plugin/numeric/minifloat.as";
export { days, itemRows, itemStarts, items, userStarts, users } from "../shared/co-occurrences.as";
export { blends, chosen, met, rowItems, rowStrengths, sums } from "./link-rows.as";

/** Rows further apart in one history are not paired, which keeps the work linear. */
const WINDOW = 25;
/** How many neighbours by text a hop goes through. */
const TEXT_HOPS = 8;

/** By row, as in `Interactions`. */
export let weights: usize = 0;
export let visits: usize = 0;
export let visitSizes: usize = 0;
export let moments: usize = 0;
export let orders: usize = 0;
/** By row: how much it counts as the target of a `bought` link, and in a `lastWeeks` one. */
export let buying: usize = 0;
export let recency: usize = 0;
/** By item: `TEXT_WIDTH` neighbours by meaning and by title, nearest first, and their weights, which end with 0. */
export let textItems: usize = 0;
export let textWeights: usize = 0;
export let titleItems: usize = 0;
export let titleWeights: usize = 0;
/** By item: the weight of its rows. */
export let counts: usize = 0;
/** By item: keeps bestsellers, which go with everything, from filling every row. */
export let damping: usize = 0;
/** By item: a byte that is 1 where links to it come first. */
export let preferred: usize = 0;
/** By item: how many strongest links by behaviour it has, then `HOP_WIDTH` pairs of an item and a strength. */
export let nearest: usize = 0;

function nearestOf(item: i32): usize {
  return nearest + item * (4 + 8 * HOP_WIDTH);
}

function add(item: i32, channel: i32, amount: f32): void {
  const sum = sumsOf(item) + (channel << 2);
  store<f32>(sum, load<f32>(sum) + amount);
}

/** The number of items met, and the row whose window is being walked, with its weights. */
let size = 0;
let own = 0;
let scale: f32 = 0;
let byVisit: f32 = 0;
let byHistory: f32 = 0;

class PairCounter {
  start(row: i32, historyLength: i32): void {
    own = row;
    byVisit = 1 / sqrt(<f32>int(visitSizes, row));
    byHistory = 1 / sqrt(<f32>historyLength);
  }

  pair(target: i32, steps: i32, gap: f32): void {
    const other = own + steps;
    const weight = scale * float(weights, own) * float(weights, other);
    size = inline.always(meet(target, size));
    inline.always(add(target, Channel.ever, weight * byHistory));
    let near = weight * byVisit;
    if (int(visits, own) === int(visits, other)) inline.always(add(target, Channel.sameVisit, near));
    const isSameOrder = int(orders, own) >= 0 && int(orders, own) === int(orders, other);
    if (isSameOrder) {
      inline.always(add(target, Channel.sameOrder, near * byVisit));
      // An order's lines often stand in the order in which they were picked.
      inline.always(add(target, Channel.next, weight / <f32>max(1, steps * steps)));
    }
    const isSimultaneous = int(moments, own) === int(moments, other);
    if (!isSimultaneous) {
      near = weight / (sqrt<f32>(select<f32>(gap, 0, gap > 0) / 30 + 1) * (<f32>abs(steps) / 2 + 1));
      inline.always(add(target, select(Channel.after, Channel.before, steps > 0), near));
      if (steps === 1) inline.always(add(target, Channel.next, weight));
    }
    if (steps > 0 || isSimultaneous) inline.always(add(target, Channel.bought, near * float(buying, other)));
    const recent = float(recency, other);
    inline.always(add(target, Channel.lastWeeks, near * recent));
    inline.always(add(target, Channel.lastDays, near * recent * recent * recent * recent));
  }
}

/** Starts a tally, and returns how many items it has met. */
function addPairs(item: i32): i32 {
  scale = 50 / sqrt<f32>(float(counts, item) + 3);
  size = 0;
  walkWindows<PairCounter>(item, WINDOW);
  return size;
}

function hop(via: i32, channel: i32, weight: f32, size: i32): i32 {
  const row = nearestOf(via);
  for (let at = row + 4, end = at + 8 * load<i32>(row); at < end; at += 8) {
    size = inline.always(meet(load<i32>(at), size));
    inline.always(add(load<i32>(at), channel, weight * load<f32>(at, 4)));
  }
  return size;
}

/** A fixed mix is enough to pick candidates. The network weighs the channels themselves. */
function blendAndWrite(item: i32, size: i32, width: i32, prefers: bool): i32 {
  let count = 0;
  for (let index = 0; index < size; index++) {
    const other = int(met, index);
    const sums = sumsOf(other);
    const direct = mulAdd(v128.load(sums), f32x4(0, 1, 1, 0.6), f32x4.mul(v128.load(sums, 16), f32x4(1, 2, 1, 0)));
    const mix = sumLanes(mulAdd(v128.load(sums, 32), f32x4(0.5, 0.5, 4, 0), f32x4.add(direct, v128.load(sums, 48))));
    const blend = select<f32>(0, 0.5 * mix * float(damping, other), other === item);
    count = inline.always(choose(other, blend, !prefers || load<bool>(preferred + other), count));
  }
  return writeRow(size, count, width);
}

/** To be called for every item before `link`. */
export function findNearest(item: i32): void {
  const row = nearestOf(item);
  const kept = blendAndWrite(item, addPairs(item), HOP_WIDTH, false);
  store<i32>(row, kept);
  for (let link = 0; link < kept; link++) {
    setInt(row, 1 + 2 * link, int(rowItems, link));
    setFloat(row, 2 + 2 * link, strengthAt(rowStrengths + link * CHANNELS));
  }
}

/** Adds the neighbours of `via` in one of the two lists by text. */
function addAlike(via: i32, items: usize, weights: usize, channel: i32, factor: f32, size: i32): i32 {
  for (let at = via * TEXT_WIDTH, end = at + TEXT_WIDTH; at < end && float(weights, at) > 0; at++) {
    size = inline.always(meet(int(items, at), size));
    inline.always(add(int(items, at), channel, factor * float(weights, at)));
  }
  return size;
}

function hopFromText(item: i32, items: usize, weights: usize, size: i32): i32 {
  for (let at = item * TEXT_WIDTH, end = at + TEXT_HOPS; at < end && float(weights, at) > 0; at++)
    size = hop(int(items, at), Channel.textHop, float(weights, at), size);
  return size;
}

/** Writes an item's row of links, and returns its length. */
export function link(item: i32, width: i32, prefers: bool): i32 {
  const row = nearestOf(item);
  let size = addPairs(item);
  for (let link = 0; link < load<i32>(row); link++) {
    const via = int(row, 1 + 2 * link);
    const strength = float(row, 2 + 2 * link);
    size = hop(via, Channel.secondHop, strength / 100, size);
    size = addAlike(via, titleItems, titleWeights, Channel.hopText, strength, size);
  }
  size = addAlike(item, textItems, textWeights, Channel.text, 100, size);
  size = addAlike(item, titleItems, titleWeights, Channel.title, 100, size);
  size = hopFromText(item, textItems, textWeights, size);
  size = hopFromText(item, titleItems, titleWeights, size);
  return blendAndWrite(item, size, width, prefers);
}

// Which items go with an item. `Channel` says what each strength of a link means.

import { strengthAt } from "../../../plugin/numeric/minifloat.as";
import { CHANNELS, Channel, HOP_WIDTH, TEXT_WIDTH } from "../../../plugin/recommend/kernel-constants";
import { float, int, setFloat, setInt } from "../../../plugin/wasm/arrays.as";
import { mulAdd, sumLanes } from "../../../plugin/wasm/lanes.as";
import { items, walkWindows } from "../shared/co-occurrences.as";
import { choose, meet, met, metCount, rowItems, rowStrengths, sumsAt, writeRow } from "./link-rows.as";

export { tallies } from "../../../plugin/numeric/minifloat.as";
export { days, itemRows, itemStarts, items, userStarts, users } from "../shared/co-occurrences.as";
export { addresses, blends, chosen, met, rowItems, rowStrengths, sums } from "./link-rows.as";

/** Rows further apart in one history are not paired, which keeps the work linear. */
const WINDOW = 25;
/** How many neighbours by text a hop goes through. */
const TEXT_HOPS = 8;

/** By row, as in `Interactions`. */
export let weights: usize = 0;
export let visits: usize = 0;
export let visitSizes: usize = 0;
export let moments: usize = 0;
/** By row, a byte each. */
export let types: usize = 0;
/** By type: a byte that is 1 for a purchase, and how much it counts as the target of a `bought` link. */
export let purchases: usize = 0;
export let buying: usize = 0;
/** By row: how much it counts as the target of a `lastWeeks` link. */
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
/** By item: the end of its strongest links by behaviour, or 0 until they are found, then each one's item and strength. */
export let nearest: usize = 0;

function nearestOf(item: i32): usize {
  return nearest + item * (4 + 8 * HOP_WIDTH);
}

function add(sums: usize, channel: i32, amount: f32): void {
  setFloat(sums, channel, float(sums, channel) + amount);
}

function isPurchase(row: i32): bool {
  return load<bool>(purchases + load<u8>(types + row));
}

/** The row whose window is being walked, with its weights. */
let own = 0;
let scale: f32 = 0;
let byVisit: f32 = 0;
let byHistory: f32 = 0;

class PairCounter {
  start(row: i32, historyLength: i32): void {
    own = row;
    scale = (50 * float(weights, row)) / sqrt<f32>(float(counts, int(items, row)) + 3);
    byVisit = 1 / sqrt(<f32>int(visitSizes, row));
    byHistory = 1 / sqrt(<f32>historyLength);
  }

  pair(target: i32, steps: i32, gap: f32): void {
    const other = own + steps;
    const weight = scale * float(weights, other);
    const sums = inline.always(meet(target));
    inline.always(add(sums, Channel.ever, weight * byHistory));
    let near = weight * byVisit;
    if (int(visits, own) === int(visits, other)) {
      inline.always(add(sums, Channel.sameVisit, near));
      if (inline.always(isPurchase(own)) && inline.always(isPurchase(other))) {
        inline.always(add(sums, Channel.sameOrder, near * byVisit));
        // An order's lines often stand in the order in which they were picked.
        inline.always(add(sums, Channel.next, weight / <f32>max(1, steps * steps)));
      }
    }
    const isSimultaneous = int(moments, own) === int(moments, other);
    if (!isSimultaneous) {
      near = weight / (sqrt<f32>(select<f32>(gap, 0, gap > 0) / 30 + 1) * (<f32>abs(steps) / 2 + 1));
      inline.always(add(sums, select(Channel.after, Channel.before, steps > 0), near));
      if (steps === 1) inline.always(add(sums, Channel.next, weight));
    }
    if (steps > 0 || isSimultaneous)
      inline.always(add(sums, Channel.bought, near * float(buying, load<u8>(types + other))));
    const recent = float(recency, other);
    inline.always(add(sums, Channel.lastWeeks, near * recent));
    inline.always(add(sums, Channel.lastDays, near * recent * recent * recent * recent));
  }
}

function hop(via: i32, channel: i32, weight: f32): void {
  const row = nearestOf(via);
  for (let at = row + 4, end = load<usize>(row); at < end; at += 8) {
    const sums = inline.always(meet(load<i32>(at)));
    inline.always(add(sums, channel, weight * load<f32>(at, 4)));
  }
}

/** A fixed mix is enough to pick candidates. The network weighs the channels themselves. */
function blendAndWrite(item: i32, width: i32, prefers: bool): i32 {
  let count = 0;
  for (let index = 0, size = metCount(); index < size; index++) {
    const other = int(met, index);
    const sums = sumsAt(index);
    const direct = mulAdd(v128.load(sums), f32x4(0, 1, 1, 0.6), f32x4.mul(v128.load(sums, 16), f32x4(1, 2, 1, 0)));
    const mix = sumLanes(mulAdd(v128.load(sums, 32), f32x4(0.5, 0.5, 4, 0), f32x4.add(direct, v128.load(sums, 48))));
    const blend = select<f32>(0, 0.5 * mix * float(damping, other), other === item);
    count = inline.always(choose(index, blend, !prefers || load<bool>(preferred + other), count));
  }
  return writeRow(count, width);
}

/** Needs an empty tally, unless they were found before. */
function findNearest(item: i32): void {
  const row = nearestOf(item);
  if (load<usize>(row)) return;
  walkWindows<PairCounter>(item, WINDOW);
  const kept = blendAndWrite(item, HOP_WIDTH, false);
  store<usize>(row, row + 4 + 8 * kept);
  for (let link = 0; link < kept; link++) {
    setInt(row, 1 + 2 * link, int(rowItems, link));
    setFloat(row, 2 + 2 * link, strengthAt(rowStrengths + link * CHANNELS));
  }
}

/** Adds the neighbours of `via` in one of the two lists by text. */
function addAlike(via: i32, alike: usize, weights: usize, channel: i32, factor: f32): void {
  for (let at = via * TEXT_WIDTH, end = at + TEXT_WIDTH; at < end && float(weights, at) > 0; at++) {
    const sums = inline.always(meet(int(alike, at)));
    inline.always(add(sums, channel, factor * float(weights, at)));
  }
}

function hopFromText(item: i32, alike: usize, weights: usize): void {
  for (let at = item * TEXT_WIDTH, end = at + TEXT_HOPS; at < end && float(weights, at) > 0; at++)
    hop(int(alike, at), Channel.textHop, float(weights, at));
}

/** Finds the strongest links of every item that this one's hops go through. */
function prepareHops(item: i32): void {
  findNearest(item);
  const row = nearestOf(item);
  for (let at = row + 4; at < load<usize>(row); at += 8) findNearest(load<i32>(at));
  for (let at = item * TEXT_WIDTH, end = at + TEXT_HOPS; at < end; at++) {
    findNearest(int(textItems, at));
    findNearest(int(titleItems, at));
  }
}

/** Writes an item's row of links, and returns its length. */
export function link(item: i32, width: i32, prefers: bool): i32 {
  prepareHops(item);
  walkWindows<PairCounter>(item, WINDOW);
  const row = nearestOf(item);
  for (let at = row + 4; at < load<usize>(row); at += 8) {
    hop(load<i32>(at), Channel.secondHop, load<f32>(at, 4) / 100);
    addAlike(load<i32>(at), titleItems, titleWeights, Channel.hopText, load<f32>(at, 4));
  }
  addAlike(item, textItems, textWeights, Channel.text, 100);
  addAlike(item, titleItems, titleWeights, Channel.title, 100);
  hopFromText(item, textItems, textWeights);
  hopFromText(item, titleItems, titleWeights);
  return blendAndWrite(item, width, prefers);
}

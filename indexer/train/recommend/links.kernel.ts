// Which items go with an item. The arrays are those of `Interactions` and `TextNeighbours`.

import { strengthAt } from "../../../plugin/numeric/minifloat.as";
import { CHANNELS, Channel, HOP_WIDTH } from "../../../plugin/recommend/kernel-constants";
import { float, int, setFloat, setInt } from "../../../plugin/wasm/arrays.as";
import { mulAdd, sumLanes } from "../../../plugin/wasm/lanes.as";
import { itemStarts, walkWindows } from "../shared/co-occurrences.as";
import { choose, meet, met, rowItems, rowStrengths, sumsOf, writeRow } from "./link-rows.as";

export { tallies } from "../../../plugin/numeric/minifloat.as";
export { days, itemRows, itemStarts, items, userStarts, users } from "../shared/co-occurrences.as";
export { blends, chosen, met, rowItems, rowStrengths, sums } from "./link-rows.as";

/** Reviews further apart in one history are not paired, which keeps the work linear. */
const WINDOW = 25;
const TEXT_HOPS = 8;
/** Unrelated texts reach cosines of about this by chance. */
const LEAST_SIMILARITY: f32 = 0.3;

export let visits: usize = 0;
export let alike: usize = 0;
export let similarities: usize = 0;
/** By item: keeps bestsellers, which are reviewed with everything, from filling every row. */
export let damping: usize = 0;
/** By item: a byte that is 1 where links to it come first. */
export let preferred: usize = 0;
/** By item: how many strongest co-reviews it has, then `HOP_WIDTH` pairs of an item and a strength. */
export let nearest: usize = 0;

function nearestOf(item: i32): usize {
  return nearest + item * (4 + 8 * HOP_WIDTH);
}

function add(item: i32, channel: i32, amount: f32): void {
  const sum = sumsOf(item) + (channel << 2);
  store<f32>(sum, load<f32>(sum) + amount);
}

/** The number of items met, and the weights of the review whose window is being walked. */
let size = 0;
let scale: f32 = 0;
let sameDay: f32 = 0;
let ever: f32 = 0;

class CoReviewCounter {
  start(row: i32, historyLength: i32): void {
    sameDay = scale / sqrt(<f32>int(visits, row));
    ever = scale / sqrt(<f32>historyLength);
  }

  pair(target: i32, steps: i32, gap: f32): void {
    const apart: f32 = sqrt<f32>(select<f32>(gap, 0, gap > 0) / 30 + 1) * (<f32>abs(steps) / 2 + 1);
    size = inline.always(meet(target, size));
    inline.always(add(target, Channel.ever, ever));
    const channel = select(Channel.sameDay, select(Channel.after, Channel.before, steps > 0), gap === 0);
    inline.always(add(target, channel, select<f32>(sameDay, scale / apart, gap === 0)));
  }
}

/** Starts a tally, and returns how many items it has met. */
function addCoReviews(item: i32): i32 {
  scale = 50 / sqrt<f32>(<f32>(int(itemStarts, item + 1) - int(itemStarts, item)) + 3);
  size = 0;
  walkWindows<CoReviewCounter>(item, WINDOW);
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
    const own = sumsOf(other);
    const mix = sumLanes(mulAdd(v128.load(own), f32x4(0, 1, 1, 0.6), v128.load(own, 16)));
    const blend = select<f32>(0, 0.5 * mix * float(damping, other), other === item);
    count = inline.always(choose(other, blend, !prefers || load<bool>(preferred + other), count));
  }
  return writeRow(size, count, width);
}

/** To be called for every item before `link`. */
export function findNearest(item: i32): void {
  const row = nearestOf(item);
  const kept = blendAndWrite(item, addCoReviews(item), HOP_WIDTH, false);
  store<i32>(row, kept);
  for (let link = 0; link < kept; link++) {
    setInt(row, 1 + 2 * link, int(rowItems, link));
    setFloat(row, 2 + 2 * link, strengthAt(rowStrengths + link * CHANNELS));
  }
}

/** Writes an item's row of links, and returns its length. Each item has `textWidth` neighbours by text. */
export function link(item: i32, width: i32, textWidth: i32, prefers: bool): i32 {
  const row = nearestOf(item);
  let size = addCoReviews(item);
  for (let link = 0; link < load<i32>(row); link++) {
    size = hop(int(row, 1 + 2 * link), Channel.secondHop, float(row, 2 + 2 * link) / 100, size);
  }
  for (let rank = 0, at = item * textWidth; rank < textWidth; rank++, at++) {
    const similarity = float(similarities, at);
    if (similarity <= LEAST_SIMILARITY) break;
    const weight = (similarity * similarity) / (<f32>rank + 3);
    size = meet(int(alike, at), size);
    add(int(alike, at), Channel.text, 100 * weight);
    if (rank < TEXT_HOPS) size = hop(int(alike, at), Channel.textHop, weight, size);
  }
  return blendAndWrite(item, size, width, prefers);
}

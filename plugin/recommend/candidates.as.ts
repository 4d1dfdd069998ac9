// Picks candidates. A source is a row of links, a seed item's or the trend's, with room for `MOST_LINKS`.

import { keepStrongest, strengthAt } from "../numeric/minifloat.as";
import { float, int, setFloat, setInt } from "../wasm/arrays.as";
import { BESTSELLERS, CHANNELS, MOST_LINKS } from "./kernel-constants";

/** By source: its length, its weight in picking candidates, and its links. */
export let linkCounts: usize = 0;
export let sourceWeights: usize = 0;
export let linkItems: usize = 0;
export let linkStrengths: usize = 0;
/** The first of the allowed items, by popularity. */
export let bestsellers: usize = 0;
/** By item: its freshness, and a bit that says whether it is allowed. */
export let freshness: usize = 0;
export let allowed: usize = 0;
/**
 * By item, and all 0 between calls. While candidates are picked it is the item's sum, or −∞ if it is excluded. While
 * their features are written it is the address of its row.
 */
export let marks: usize = 0;
/** The items found, and their rough scores. */
export let found: usize = 0;
export let rough: usize = 0;

function follow(source: i32, channel: i32, size: i32): i32 {
  const totals = marks;
  const list = found;
  const weight = float(sourceWeights, source);
  let strength = linkStrengths + source * (MOST_LINKS * CHANNELS);
  let link = linkItems + source * (MOST_LINKS * 4);
  for (const end = link + 4 * int(linkCounts, source); link < end; link += 4, strength += CHANNELS) {
    const item = load<i32>(link);
    const sum = int(totals, item);
    // No branch on whether the item is new: the processor could not predict it.
    setInt(list, size, item);
    size += <i32>(sum === 0);
    setFloat(
      totals,
      item,
      reinterpret<f32>(sum) + weight * (strengthAt(strength) + 4 * strengthAt(strength + channel)),
    );
  }
  return size;
}

/**
 * Finds every allowed item that the sources or the bestsellers lead to, and returns how many there are. An item's
 * rough score is the sum of its links, blended and in one more channel, times its freshness.
 */
export function findAll(sourceCount: i32, bestsellerCount: i32, channel: i32): i32 {
  const sums = marks;
  const list = found;
  let size = 0;
  for (let source = 0; source < sourceCount; source++) size = follow(source, channel, size);
  for (let index = 0, rank = 0; index < bestsellerCount && rank < BESTSELLERS; index++) {
    const item = int(bestsellers, index);
    const sum = float(sums, item);
    if (sum < 0) continue;
    setInt(list, size, item);
    size += <i32>(sum === 0);
    setFloat(sums, item, sum + 20 / (<f32>rank + 5));
    rank++;
  }
  const scores = rough;
  const scales = freshness;
  const bits = allowed;
  let kept = 0;
  for (let index = 0; index < size; index++) {
    const item = int(list, index);
    setInt(list, kept, item);
    setFloat(scores, kept, float(sums, item) * float(scales, item));
    setInt(sums, item, 0);
    kept += (int(bits, item >> 5) >>> item) & 1;
  }
  return kept;
}

/** After `findAll`: leaves at most `count` items, those with the highest rough scores, in no order. */
export function keepPool(size: i32, count: i32): i32 {
  return keepStrongest(found, rough, size, count);
}

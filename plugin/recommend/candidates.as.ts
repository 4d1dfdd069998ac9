// Finds the items worth scoring by a rough score: the sum of the blended links that lead to them, times their freshness.

import { keepStrongest, strengthAt } from "../numeric/minifloat.as";
import { float, int, setFloat, setInt } from "../wasm/arrays.as";
import { CHANNELS, MOST_LINKS, SOURCE } from "./kernel-constants";

/** How many bestsellers compete for the pool. */
const BESTSELLERS = 24;

/** The rows of links to follow, each with room for `MOST_LINKS`: the anchors', and then the trend. */
export let sources: usize = 0;
export let linkItems: usize = 0;
export let linkStrengths: usize = 0;
export let bestsellers: usize = 0;
/** By item: its freshness, a byte that is 1 where it is allowed, and its sum, which is −∞ where it is excluded or else 0. */
export let freshness: usize = 0;
export let allowed: usize = 0;
export let sums: usize = 0;
/** The items found, and their rough scores. */
export let found: usize = 0;
export let rough: usize = 0;

function follow(source: i32, size: i32): i32 {
  const totals = sums;
  const list = found;
  const pull = float(sources, source * SOURCE + 1);
  let strength = linkStrengths + source * (MOST_LINKS * CHANNELS);
  let link = linkItems + source * (MOST_LINKS * 4);
  for (const end = link + 4 * <i32>float(sources, source * SOURCE); link < end; link += 4, strength += CHANNELS) {
    const item = load<i32>(link);
    const sum = int(totals, item);
    // No branch on whether the item is new: the processor could not predict it.
    setInt(list, size, item);
    size += <i32>(sum === 0);
    setFloat(totals, item, reinterpret<f32>(sum) + pull * strengthAt(strength));
  }
  return size;
}

/** Finds every candidate that the first `sourceCount` rows lead to, and returns how many there are. */
export function findAll(sourceCount: i32, itemCount: i32): i32 {
  const totals = sums;
  const list = found;
  let size = 0;
  for (let source = 0; source < sourceCount; source++) size = follow(source, size);
  for (let index = 0, rank = 0; index < itemCount && rank < BESTSELLERS; index++) {
    const item = int(bestsellers, index);
    const sum = float(totals, item);
    if (!load<bool>(allowed + item) || sum < 0) continue;
    setInt(list, size, item);
    size += <i32>(sum === 0);
    setFloat(totals, item, sum + 20 / (<f32>rank + 5));
    rank++;
  }
  const scores = rough;
  const fresh = freshness;
  const mask = allowed;
  let kept = 0;
  for (let index = 0; index < size; index++) {
    const item = int(list, index);
    setInt(list, kept, item);
    setFloat(scores, kept, float(totals, item) * float(fresh, item));
    setInt(totals, item, 0);
    kept += load<u8>(mask + item);
  }
  return kept;
}

/** After `findAll`: leaves the most promising `count` at most, in no order. */
export function keepPool(size: i32, count: i32): i32 {
  return keepStrongest(found, rough, size, count);
}

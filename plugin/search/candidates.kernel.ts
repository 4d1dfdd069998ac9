// Adds up each item's score a list of postings at a time, then picks the best. Sets of items have one bit an item, and
// `words` is how many 32-bit words that takes.

import { float, int, setFloat, setInt } from "../wasm/arrays.as";
import { mulAdd } from "../wasm/lanes.as";

/** The postings that are being added. */
export let items: usize = 0;
export let impacts: usize = 0;
/** By item: its sum, which is positive once it has a word of the query and 0 between queries, and its two priors. */
export let sums: usize = 0;
export let base: usize = 0;
export let lengthNorm: usize = 0;
/** Sets: the items that may be picked, those whose title has the current keyword, and those whose title has all. */
export let allowed: usize = 0;
export let titled: usize = 0;
export let complete: usize = 0;
/** The best items as 64-bit entries, in a binary heap whose root is entry 1 and the worst. */
export let heap: usize = 0;

/** Makes a sum positive whatever the weights are. */
const TRACE: f32 = 1e-20;

export function addPostings(count: i32, share: f32): void {
  const from = items;
  const values = impacts;
  const totals = sums;
  for (let at = 0; at < count; at++) {
    const item = int(from, at);
    setFloat(totals, item, float(totals, item) + (share * float(values, at) + TRACE));
  }
}

/** A title counts once for a keyword, with the first variant that it has. */
export function addTitles(count: i32, score: f32): void {
  const from = items;
  const totals = sums;
  const set = titled;
  for (let at = 0; at < count; at++) {
    const item = int(from, at);
    const word = int(set, item >> 5);
    if (word & (1 << item)) continue;
    setInt(set, item >> 5, word | (1 << item));
    setFloat(totals, item, float(totals, item) + (score + TRACE));
  }
}

/** Keeps in `complete` only the items of `titled`. */
export function requireTitled(words: i32): void {
  for (let at: usize = 0; at < <usize>(4 * words); at += 16)
    v128.store(complete + at, v128.and(v128.load(complete + at), v128.load(titled + at)));
}

export function addToComplete(words: i32, score: f32): void {
  for (let word = 0; word < words; word++) {
    for (let left = int(complete, word); left !== 0; left &= left - 1) {
      const item = 32 * word + ctz(left);
      setFloat(sums, item, float(sums, item) + score);
    }
  }
}

export function scoreOf(item: i32, commonness: f32): f32 {
  return commonness * float(lengthNorm, item) + float(base, item) + float(sums, item);
}

/** Turns a float's bits into an integer that sorts as the float does, and back. */
function flipNegative(bits: i32): i32 {
  return bits ^ ((bits >> 31) >>> 1);
}

/** Entries sort by score, and of equal scores the lower item is the greater. */
function entryOf(item: i32, score: f32): i64 {
  return ((<i64>flipNegative(reinterpret<i32>(score))) << 32) | <i64>(<u32>~item);
}

function scoreIn(entry: i64): f32 {
  return reinterpret<f32>(flipNegative(<i32>(entry >> 32)));
}

/** Puts an entry in place of the worst. */
function sink(entry: i64, size: i32): void {
  const root = heap;
  let parent = 1;
  for (let child = 2; child <= size; child = 2 * parent) {
    const isRight = i32(child < size) & i32(load<i64>(root + (child << 3), 8) < load<i64>(root + (child << 3)));
    const worse = load<i64>(root + ((child + isRight) << 3));
    if (worse >= entry) break;
    store<i64>(root + (parent << 3), worse);
    parent = child + isRight;
  }
  store<i64>(root + (parent << 3), entry);
}

/** Of the 32 items from this byte offset on, as bits: those that have a word of the query and score `floor` or more. */
function reaching(start: usize, commonness: f32, floor: f32): i32 {
  let bits = 0;
  for (let part = 0; part < 8; part++) {
    const at = start + 16 * part;
    const sum = v128.load(sums + at);
    const score = f32x4.add(mulAdd(f32x4.splat(commonness), v128.load(lengthNorm + at), v128.load(base + at)), sum);
    const passes = v128.and(f32x4.ge(score, f32x4.splat(floor)), f32x4.gt(sum, f32x4.splat(0)));
    bits |= i32x4.bitmask(passes) << (4 * part);
  }
  return bits;
}

/** The highest of the 32 sums at an address. Floats that are not negative sort as their bits do. */
function highestSum(at: usize): f32 {
  const first = i32x4.max_s(
    i32x4.max_s(v128.load(at), v128.load(at, 16)),
    i32x4.max_s(v128.load(at, 32), v128.load(at, 48)),
  );
  const second = i32x4.max_s(
    i32x4.max_s(v128.load(at, 64), v128.load(at, 80)),
    i32x4.max_s(v128.load(at, 96), v128.load(at, 112)),
  );
  const four = i32x4.max_s(first, second);
  const two = i32x4.max_s(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
  return f32x4.extract_lane(i32x4.max_s(two, v128.shuffle<i32>(two, two, 1, 0, 3, 2)), 0);
}

/**
 * Writes the `count` best allowed items to `items` and their scores to `impacts`, worst first, and returns how many
 * there are. No item's priors add up to more than `highestPrior`. The sums are 0 afterwards.
 */
export function takeBest(words: i32, count: i32, commonness: f32, highestPrior: f32): i32 {
  const empty = entryOf(0, -Infinity);
  for (let at = 1; at <= count; at++) store<i64>(heap + (at << 3), empty);
  let floor: f32 = -Infinity;
  for (let word = 0; word < words; word++) {
    const start = <usize>(128 * word);
    const highest = highestSum(sums + start);
    if (highest === 0) continue;
    const open = highest + highestPrior >= floor ? int(allowed, word) : 0;
    for (let left = open ? open & reaching(start, commonness, floor) : 0; left !== 0; left &= left - 1) {
      const item = 32 * word + ctz(left);
      const entry = entryOf(item, scoreOf(item, commonness));
      if (entry > load<i64>(heap, 8)) sink(entry, count);
      floor = scoreIn(load<i64>(heap, 8));
    }
    for (let at = sums + start; at < sums + start + 128; at += 32) {
      v128.store(at, i32x4.splat(0));
      v128.store(at, i32x4.splat(0), 16);
    }
  }
  let found = 0;
  for (let size = count; size > 0; size--) {
    const worst = load<i64>(heap, 8);
    sink(load<i64>(heap + (size << 3)), size - 1);
    if (worst === empty) continue;
    setInt(items, found, ~(<i32>worst));
    setFloat(impacts, found++, scoreIn(worst));
  }
  return found;
}

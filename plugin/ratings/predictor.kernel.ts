// Predicts ratings in standard units. The item side is that of `ItemSide`, and a user is known by the address of a seat:
//
//   how many items follow | a taste | up to an even place | an item and its rating | another | …

import { float, int, setFloat } from "../wasm/arrays.as";
import { FULL_STRENGTH, MARKS, NEIGHBOURS } from "./kernel-constants";
import { features, quadratic } from "./quadratic.kernel";
import { regress } from "./transrev/transrev.kernel";

export { centre, features, high, low, weights } from "./quadratic.kernel";

/** Co-review links of this total weight count as much as knowing nothing. */
const LINK_SHRINKAGE: f32 = 0.3;
/** A count n becomes the feature FEW / (FEW + n), which stays bounded. */
const FEW: f32 = 5;

export let effects: usize = 0;
export let company: usize = 0;
/** By item, each factor's q. */
export let leanings: usize = 0;
export let linkStarts: usize = 0;
export let linkItems: usize = 0;
export let linkStrengths: usize = 0;
export let w: usize = 0;
/** Room for two padded vectors. */
export let scratch: usize = 0;
/** By item: the low 16 bits of each of its `NEIGHBOURS`, which fill one cache line. */
export let tags: usize = 0;
/** The batch: each pair's seat and item, and its result. */
export let pairSeats: usize = 0;
export let pairItems: usize = 0;
export let pairRatings: usize = 0;
export let seats: usize = 0;

let dimensions = 0;
let factors = 0;
let head = 0;
let b0: f32 = 0;

/** `headFloats` is the place of a seat's first item. */
export function setUp(dimensionCount: i32, factorCount: i32, headFloats: i32, bias: f32): void {
  dimensions = dimensionCount;
  factors = factorCount;
  head = headFloats;
  b0 = bias;
}

function stride(): i32 {
  return dimensions + MARKS + 2;
}

function rowOf(item: i32): usize {
  return effects + 4 * item * stride();
}

/** g(e_i − e_u). What follows a vector in its row meets the zeros that pad w. */
export function transrev(seat: usize, item: i32): f32 {
  const row = rowOf(item);
  const bytes = ((dimensions + 15) & ~15) << 2;
  for (let at = 0; at < bytes; at += 16)
    v128.store(scratch + at, f32x4.add(v128.load(seat + at, 4), v128.load(row + at)));
  return (
    inline.always(regress(w, scratch, bytes, scratch + bytes)) +
    b0 +
    float(seat + 4, dimensions) +
    float(row, dimensions)
  );
}

/** Σ p_u × q_i */
export function leaning(seat: usize, item: i32): f32 {
  let sum: f32 = 0;
  for (let at = 0; at < factors; at++) sum += float(seat + 4, stride() + at) * float(leanings, item * factors + at);
  return sum;
}

/** A bit for each of 16 tags, set where it is the one wanted. */
function matches(sixteen: usize, wanted: v128): i32 {
  return i8x16.bitmask(
    i8x16.narrow_i16x8_s(i16x8.eq(v128.load(sixteen), wanted), i16x8.eq(v128.load(sixteen, 16), wanted)),
  );
}

/** Writes the blend's features, four at a time, in the order that shapes/ratings.ts gives. */
export function describe(seat: usize, item: i32): void {
  const user = seat + 4 * (dimensions + 2);
  const own = rowOf(item) + 4 * (dimensions + 1);
  const line = tags + item * (2 * NEIGHBOURS);
  let residuals: f32 = 0;
  let total: f32 = 0;
  for (let at = seat + 4 * head, end = at + 8 * load<i32>(seat); at < end; at += 8) {
    const wanted = v128.load16_splat(at);
    let bits = inline.always(matches(line, wanted)) | (inline.always(matches(line + 32, wanted)) << 16);
    for (; bits; bits &= bits - 1) {
      const link = int(linkStarts, item) + ctz(bits);
      if (link >= int(linkStarts, item + 1) || int(linkItems, link) !== load<i32>(at)) continue;
      const weight = <f32>load<u16>(linkStrengths + 2 * link) / <f32>FULL_STRENGTH;
      residuals += weight * (load<f32>(at, 4) - load<f32>(user) - float(rowOf(load<i32>(at)), dimensions + 1));
      total += weight;
    }
  }
  const shares = f32x4.div(
    f32x4(FEW, FEW, residuals, total),
    f32x4.add(
      f32x4(float(user, MARKS), float(own, MARKS), total, total),
      f32x4(FEW, FEW, LINK_SHRINKAGE, LINK_SHRINKAGE),
    ),
  );
  v128.store(features, f32x4.replace_lane(v128.load(user - 4), 0, 1));
  v128.store(features, f32x4(float(user, 3), float(user, 4), f32x4.extract_lane(shares, 0), float(own, 0)), 16);
  v128.store(features, v128.load(own, 4), 32);
  v128.store(features, f32x4.replace_lane(v128.shuffle<f32>(shares, shares, 1, 1, 2, 3), 1, float(company, item)), 48);
}

export function blended(seat: usize, item: i32): f32 {
  inline.always(describe(seat, item));
  return inline.always(transrev(seat, item)) + inline.always(leaning(seat, item)) + quadratic();
}

/** A prediction mostly waits for memory. In so short a loop the waits overlap. */
function preload(start: i32, end: i32): void {
  let sum = 0;
  for (let pair = start; pair < end; pair++) {
    const seat = <usize>int(pairSeats, pair);
    const item = int(pairItems, pair);
    sum += int(seat, 0) + int(seat, 16) + int(seat, 32) + int(rowOf(item), 0) + int(rowOf(item + 1), -1);
    sum += int(company, item) + int(tags, item * (NEIGHBOURS / 2));
  }
  store<i32>(scratch, sum);
}

/** The rows of this many pairs fit in the processor's nearest cache. */
const PRELOADED = 32;

export function rateAll(count: i32, blends: bool): void {
  for (let pair = 0; pair < count; pair++) {
    if (pair % PRELOADED === 0) preload(pair, min(count, pair + PRELOADED));
    const seat = <usize>int(pairSeats, pair);
    setFloat(pairRatings, pair, blends ? blended(seat, int(pairItems, pair)) : transrev(seat, int(pairItems, pair)));
  }
}

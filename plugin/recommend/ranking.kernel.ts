// Scores candidates. A candidate's inputs are those of its row of features, and then its item's own. The user's own are
// the same for all candidates, so their share of the hidden layer is worked out once.

import { float, int, setFloat, setInt } from "../wasm/arrays.as";
import { rowItems, rows } from "./feature-rows.as";
import { INPUT_BITS } from "./kernel-constants";
import { LAYER, multiply, scoreOf, toInputs } from "./network.as";

export { tallies } from "../numeric/minifloat.as";
export * from "./candidates.as";
export * from "./feature-rows.as";
export { toInputs } from "./network.as";

export let userFeatures: usize = 0;
/** The inputs of the user, of every item, and of each candidate. */
export let userInputs: usize = 0;
export let itemInputs: usize = 0;
export let inputs: usize = 0;
/** Some candidates' inputs as bytes. */
export let inputBytes: usize = 0;
/** For each network: the weights of a candidate's inputs and then of the user's, and the weights of its output. */
export let weights: usize = 0;
export let outputs: usize = 0;
/** The hidden layer's sums over the user's inputs, and then those of each candidate. */
export let hidden: usize = 0;
export let scores: usize = 0;
/** The indexes of the candidates, the highest score first. */
export let order: usize = 0;

/** How many inputs there is room for in each part. A candidate's and the user's are multiples of 32, the others of 8. */
let ofRow = 0;
let ofItem = 0;
let ofCandidate = 0;
let ofUser = 0;

export function setUp(row: i32, item: i32, candidate: i32, user: i32): void {
  ofRow = row;
  ofItem = item;
  ofCandidate = candidate;
  ofUser = user;
}

/** Turns the features that were written into inputs, and clears them for the next call. */
export function writeInputs(count: i32): void {
  // In a loop of its own, so that the items' reads from memory overlap.
  for (let index = 0; index < count; index++) {
    const from = itemInputs + <usize>2 * ofItem * int(rowItems, index);
    const to = inputs + 2 * (index * ofCandidate + ofRow);
    for (let at = 0; at < 2 * ofItem; at += 16) v128.store(to + at, v128.load(from + at));
  }
  for (let index = 0; index < count; index++)
    inline.always(toInputs(rows + 4 * index * ofRow, ofRow, inputs + 2 * index * ofCandidate));
  toInputs(userFeatures, ofUser, userInputs);
}

export function score(count: i32, network: i32): void {
  const own = weights + (network * LAYER * (ofCandidate + ofUser)) / 2;
  memory.fill(hidden, 0, LAYER);
  multiply(hidden, userInputs, ofUser / 2, own + (LAYER * ofCandidate) / 2, hidden);
  for (let index = 0; index < count; index++)
    multiply(hidden, inputs + 2 * index * ofCandidate, ofCandidate / 2, own, hidden + LAYER * (index + 1));
  for (let index = 0; index < count; index++)
    setFloat(scores, index, inline.always(scoreOf(hidden + LAYER * (index + 1), outputs + network * LAYER)));
}

/** Fills `order`. A candidate's rank is the number of higher scores, or the next free one: no branch for each pair. */
export function sortByScore(count: i32): void {
  const end = scores + 4 * count;
  for (let at = 0; at < 64; at += 16) v128.store(end + at, f32x4.splat(F32.NEGATIVE_INFINITY));
  memory.fill(order, 255, 4 * count);
  for (let index = 0; index < count; index++) {
    const own = f32x4.splat(float(scores, index));
    let higher = i32x4.splat(0);
    for (let at = scores; at < end; at += 64) {
      const low = i32x4.add(f32x4.gt(v128.load(at), own), f32x4.gt(v128.load(at, 16), own));
      const high = i32x4.add(f32x4.gt(v128.load(at, 32), own), f32x4.gt(v128.load(at, 48), own));
      higher = i32x4.sub(higher, i32x4.add(low, high));
    }
    const pairs = i32x4.add(higher, v128.shuffle<i32>(higher, higher, 2, 3, 0, 1));
    let rank = i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
    while (int(order, rank) >= 0) rank++;
    setInt(order, rank, index);
  }
}

/** Rounds inputs to bytes, in steps of one over `steps`. Up to seven bytes after them are written over. */
export function toBytes(from: usize, count: i32, steps: i32, at: i32): void {
  const factor = i16x8.splat(<i16>(steps << (15 - INPUT_BITS)));
  for (let done = 0; done < count; done += 8) {
    const rounded = i16x8.q15mulr_sat_s(v128.load(from + 2 * done), factor);
    v128.store64_lane(inputBytes + at + done, i8x16.narrow_i16x8_u(rounded, rounded), 0);
  }
}

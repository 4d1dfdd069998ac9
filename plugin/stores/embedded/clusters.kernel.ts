// Goes through a space's clusters, the nearest first, and estimates the distance of each vector in them from its code.
// The arrays are those of `Clusters`.

import { squaredDistances } from "../../numeric/distances.kernel";
import { byteDot } from "../../numeric/quantised.as";
import { float, int, setFloat, setInt } from "../../wasm/arrays.as";

export let centres: usize = 0;
export let steps: usize = 0;
export let starts: usize = 0;
export let codes: usize = 0;
export let squares: usize = 0;
export let keyStarts: usize = 0;
export let keys: usize = 0;
export let keyPlaces: usize = 0;
/** A bit for each key. */
export let allowed: usize = 0;
export let query: usize = 0;
/** The query less the open cluster's centre, in 16 bits a dimension. */
export let offset: usize = 0;
/** By cluster: the squared distance of its centre. */
export let distances: usize = 0;
/** By cluster: the upper bits of that, with its number in the lower bits. And the least of each block of those. */
export let queue: usize = 0;
export let blockLeast: usize = 0;
/** The open cluster's allowed vectors, by their places, and the estimates of their squared distances. */
export let found: usize = 0;
export let estimates: usize = 0;

const BLOCK = 64;
const DONE = I32.MAX_VALUE;
/** The length of `offset`, which keeps a sum over 10,000 dimensions inside 32 bits. */
const OFFSET_LENGTH: f32 = 32_000;

let dimensions = 0;
let width = 0;
let clusterCount = 0;
let numberBits = 0;

export function setUp(dimensionCount: i32, codeWidth: i32, clusters: i32): void {
  dimensions = dimensionCount;
  width = codeWidth;
  clusterCount = clusters;
  numberBits = (1 << (32 - clz(clusters))) - 1;
  for (let index = 0; index < clusters + BLOCK; index++) setInt(queue, index, DONE);
  for (let index = 0; index < clusters / BLOCK + 4; index++) setInt(blockLeast, index, DONE);
}

function leastOf(numbers: usize, count: i32): i32 {
  let least = i32x4.splat(DONE);
  for (let at = 0; at < 4 * count; at += 16) least = i32x4.min_s(least, v128.load(numbers + at));
  least = i32x4.min_s(least, v128.shuffle<i32>(least, least, 2, 3, 0, 1));
  return min(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1));
}

function updateBlock(block: i32): void {
  setInt(blockLeast, block, leastOf(queue + 4 * BLOCK * block, BLOCK));
}

/** Queues all clusters for the `query`. The bits of positive floats sort as the floats do. */
export function start(): void {
  squaredDistances(query, centres, clusterCount, dimensions, distances);
  for (let cluster = 0; cluster < clusterCount; cluster++)
    setInt(queue, cluster, (int(distances, cluster) & ~numberBits) | cluster);
  for (let block = 0; block * BLOCK < clusterCount; block++) updateBlock(block);
}

/** Takes the nearest cluster from the queue. −1 if none is left. */
export function next(): i32 {
  const least = leastOf(blockLeast, (clusterCount + BLOCK - 1) / BLOCK);
  if (least === DONE) return -1;
  const cluster = least & numberBits;
  setInt(queue, cluster, DONE);
  updateBlock(cluster / BLOCK);
  return cluster;
}

function findAll(cluster: i32): i32 {
  const first = int(starts, cluster);
  const count = int(starts, cluster + 1) - first;
  for (let index = 0; index < count; index++) setInt(found, index, first + index);
  return count;
}

/** Finds the vectors that have an allowed key, without a branch for each. */
function findAllowed(cluster: i32): i32 {
  const bits = allowed;
  const list = found;
  const ownKeys = keys;
  const places = keyPlaces;
  let count = 0;
  for (let at = int(keyStarts, cluster), end = int(keyStarts, cluster + 1); at < end; at++) {
    const key = int(ownKeys, at);
    setInt(list, count, int(places, at));
    count += (int(bits, key >> 5) >>> key) & 1;
  }
  let distinct = min(count, 1);
  for (let index = 1, last = int(list, 0); index < count; index++) {
    const place = int(list, index);
    setInt(list, distinct, place);
    distinct += <i32>(place !== last);
    last = place;
  }
  return distinct;
}

/** Lanes past the last dimension meet the zeros that pad a code. */
function writeOffset(centre: usize, factor: f32): void {
  const scale = f32x4.splat(factor);
  for (let at = 0; at < width; at += 4) {
    const lanes = f32x4.mul(scale, f32x4.sub(v128.load(query + 4 * at), v128.load(centre + 4 * at)));
    const whole = i32x4.trunc_sat_f32x4_s(lanes);
    v128.store64_lane(offset + 2 * at, i16x8.narrow_i32x4_s(whole, whole), 0);
  }
}

/** Fills `found` and `estimates`, by ‖q − c − r‖² = ‖q − c‖² − 2 (q − c)·r + ‖r‖², and returns their length. */
export function open(cluster: i32, isFiltered: bool): i32 {
  const count = isFiltered ? findAllowed(cluster) : findAll(cluster);
  if (count === 0) return 0;
  const squared = float(distances, cluster);
  const unit = max<f32>(sqrt(squared), 1e-20) / OFFSET_LENGTH;
  writeOffset(centres + 4 * dimensions * cluster, 1 / unit);
  const factor = float(steps, cluster) * unit * 2;
  for (let index = 0; index < count; index++) {
    const place = int(found, index);
    const dot = inline.always(byteDot(offset, codes + <usize>place * width, width));
    setFloat(estimates, index, squared - factor * <f32>dot + float(squares, place));
  }
  return count;
}

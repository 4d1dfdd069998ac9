// Predicts one user's ratings, in standard units. The arrays are those of `ItemModel`, `Blend` and `Predictor`.
import { float, int, setFloat } from "../wasm/arrays.as";
import { mulAdd, sumLanes } from "../wasm/lanes.as";
import {
  FEATURES,
  FULL_STRENGTH,
  LINK_RESIDUAL,
  LINK_WEIGHT,
  NEIGHBOUR_BIAS,
  OF_ITEM,
  OF_USER,
  REVIEW_FEATURES,
} from "./kernel-constants";
import { g } from "./transrev/transrev.kernel";

/** Co-review links of this total weight count as much as knowing nothing. */
const LINK_SHRINKAGE: f32 = 0.3;
/** A count n becomes the feature FEW / (FEW + n), which stays bounded. */
const FEW: f32 = 5;

export let taste: usize = 0;
/** By item: the user's rating of it, or NaN. */
export let rated: usize = 0;
export let effects: usize = 0;
export let neighbourBiases: usize = 0;
/** By item: q of each latent factor. */
export let itemFactors: usize = 0;
export let linkStarts: usize = 0;
export let linkItems: usize = 0;
export let linkStrengths: usize = 0;
export let w: usize = 0;
export let h: usize = 0;
export let features: usize = 0;
export let low: usize = 0;
export let high: usize = 0;
export let centre: usize = 0;
export let weights: usize = 0;

let dimensions = 0;
let stride = 0;
let factors = 0;
let b0: f32 = 0;

export function setUp(dimensionCount: i32, rowLength: i32, factorCount: i32, bias: f32): void {
  dimensions = dimensionCount;
  stride = rowLength;
  factors = factorCount;
  b0 = bias;
}

/** g(e_i − e_u). What follows a vector in its row meets the zeros that pad w. */
export function transrev(item: i32): f32 {
  const row = effects + 4 * item * stride;
  const bytes = 4 * dimensions;
  for (let at = 0; at < bytes; at += 16) v128.store(h + at, f32x4.add(v128.load(taste + at), v128.load(row + at)));
  return g(w, h, bytes, h) + b0 + float(taste, dimensions) + float(row, dimensions);
}

/** Σ p_u × q_i */
export function latent(item: i32): f32 {
  let sum: f32 = 0;
  for (let at = 0; at < factors; at++) sum += float(taste, stride + at) * float(itemFactors, item * factors + at);
  return sum;
}

/** Copies the effects of a row's review features, and how few reviews they rest on. */
function writeEffects(row: usize, first: i32): void {
  for (let at = 0; at < REVIEW_FEATURES; at++) setFloat(features, first + at, float(row, dimensions + 1 + at));
  setFloat(features, first + REVIEW_FEATURES, FEW / (FEW + float(row, stride - 1)));
}

export function writeFeatures(item: i32): void {
  let residuals: f32 = 0;
  let total: f32 = 0;
  for (let link = int(linkStarts, item), end = int(linkStarts, item + 1); link < end; link++) {
    const other = int(linkItems, link);
    const rating = float(rated, other);
    if (F32.isNaN(rating)) continue;
    const weight = <f32>load<u16>(linkStrengths + 2 * link) / <f32>FULL_STRENGTH;
    residuals += weight * (rating - float(taste, dimensions + 1) - float(effects, other * stride + dimensions + 1));
    total += weight;
  }
  setFloat(features, 0, 1);
  writeEffects(taste, OF_USER);
  writeEffects(effects + 4 * item * stride, OF_ITEM);
  setFloat(features, NEIGHBOUR_BIAS, float(neighbourBiases, item));
  setFloat(features, LINK_RESIDUAL, residuals / (total + LINK_SHRINKAGE));
  setFloat(features, LINK_WEIGHT, total / (total + LINK_SHRINKAGE));
}

/** zᵀWz for z = clamp(features, low, high) − centre, where W is zero above its diagonal. Leaves z in `features`. */
function correction(): f32 {
  for (let at = 0; at < 4 * FEATURES; at += 16) {
    const clamped = f32x4.pmin(f32x4.pmax(v128.load(features + at), v128.load(low + at)), v128.load(high + at));
    v128.store(features + at, f32x4.sub(clamped, v128.load(centre + at)));
  }
  let sum = f32x4.splat(0);
  for (let at = 0; at < 4 * FEATURES; at += 16) {
    let columns = f32x4.splat(0);
    for (let row = at; row < 4 * FEATURES; row += 4) {
      columns = mulAdd(v128.load32_splat(features + row), v128.load(weights + row * FEATURES + at), columns);
    }
    sum = mulAdd(columns, v128.load(features + at), sum);
  }
  return sumLanes(sum);
}

export function blend(item: i32): f32 {
  writeFeatures(item);
  return transrev(item) + latent(item) + correction();
}

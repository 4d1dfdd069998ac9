// The rating blend's correction. The arrays are those of `Blend`.
import { mulAdd, sumLanes } from "../wasm/lanes.as";

export let features: usize = 0;
export let low: usize = 0;
export let high: usize = 0;
export let centre: usize = 0;
export let weights: usize = 0;

function held(at: usize): v128 {
  const inRange = f32x4.pmin(f32x4.pmax(v128.load(features + at), v128.load(low + at)), v128.load(high + at));
  return f32x4.sub(inRange, v128.load(centre + at));
}

/** The sum of four rows of W, from `rows` on, each times one of the four factors. */
function mix(rows: usize, factors: v128): v128 {
  const first = f32x4.mul(v128.load(rows), v128.shuffle<f32>(factors, factors, 0, 0, 0, 0));
  const third = f32x4.mul(v128.load(rows, 128), v128.shuffle<f32>(factors, factors, 2, 2, 2, 2));
  return f32x4.add(
    mulAdd(v128.load(rows, 64), v128.shuffle<f32>(factors, factors, 1, 1, 1, 1), first),
    mulAdd(v128.load(rows, 192), v128.shuffle<f32>(factors, factors, 3, 3, 3, 3), third),
  );
}

/** zᵀWz for z = clamp(features, low, high) − centre, where W is zero above its diagonal. */
export function quadratic(): f32 {
  const a = inline.always(held(0));
  const b = inline.always(held(16));
  const c = inline.always(held(32));
  const d = inline.always(held(48));
  const w = weights;
  const upper = f32x4.add(inline.always(mix(w, a)), inline.always(mix(w + 256, b)));
  const ofA = f32x4.add(upper, f32x4.add(inline.always(mix(w + 512, c)), inline.always(mix(w + 768, d))));
  const ofB = f32x4.add(
    inline.always(mix(w + 272, b)),
    f32x4.add(inline.always(mix(w + 528, c)), inline.always(mix(w + 784, d))),
  );
  const ofC = f32x4.add(inline.always(mix(w + 544, c)), inline.always(mix(w + 800, d)));
  const ofD = inline.always(mix(w + 816, d));
  return sumLanes(f32x4.add(mulAdd(a, ofA, f32x4.mul(b, ofB)), mulAdd(c, ofC, f32x4.mul(d, ofD))));
}

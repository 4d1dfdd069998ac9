// Trains the ranking network: backpropagation, and Adam.

import { RANKING_FEATURES, WEIGHTS } from "../../../plugin/recommend/kernel-constants";
import { hidden, LAYER, multiply, passing, rows, scores, weights } from "../../../plugin/recommend/network.as";
import { addTo, mulAdd } from "../../../plugin/wasm/lanes.as";

export { forward, hidden, rows, scores, weights } from "../../../plugin/recommend/network.as";
export * from "../../../plugin/recommend/order.as";

/** The signals' means, the gradient, Adam's two running means of it, and the weights that decay leads to. */
export let means: usize = 0;
export let gradient: usize = 0;
export let drift: usize = 0;
export let energy: usize = 0;
export let prior: usize = 0;

/** After `forward`, once each score has been replaced by the loss's slope there: adds to the gradient. */
export function backward(count: i32): void {
  const outputs = weights + RANKING_FEATURES * LAYER;
  const sums = gradient + RANKING_FEATURES * LAYER;
  for (let own = hidden, score = scores, end = score + 4 * count; score < end; own += LAYER, score += 4) {
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(own + at);
      const slope = v128.and(v128.load32_splat(score), inline.always(passing(inputs, at)));
      addTo(sums + at, f32x4.mul(slope, inputs));
      v128.store(own + at, f32x4.mul(slope, v128.load(outputs + at)));
    }
  }
  inline.always(multiply(rows, 4, 4 * RANKING_FEATURES, RANKING_FEATURES, count, hidden, gradient));
}

/** Subtracts each signal's mean from the first rows. */
export function centre(count: i32): void {
  for (let row = rows, end = row + count * (4 * RANKING_FEATURES); row < end; row += 4 * RANKING_FEATURES) {
    for (let at = 0; at < 4 * RANKING_FEATURES; at += 16)
      v128.store(row + at, f32x4.sub(v128.load(row + at), v128.load(means + at)));
  }
}

/** A step of Adam on `share` of the gradient, which it then clears. */
export function step(rate: f32, share: f32, decay: f32): void {
  for (let at: usize = 0; at < <usize>(4 * WEIGHTS); at += 16) {
    const weight = v128.load(weights + at);
    const pull = f32x4.mul(f32x4.splat(decay), f32x4.sub(weight, v128.load(prior + at)));
    const slope = mulAdd(v128.load(gradient + at), f32x4.splat(share), pull);
    const mean = mulAdd(v128.load(drift + at), f32x4.splat(0.9), f32x4.mul(slope, f32x4.splat(0.1)));
    // The small term keeps an unused weight's figures out of the slow subnormal range.
    const fresh = mulAdd(f32x4.mul(slope, slope), f32x4.splat(0.01), f32x4.splat(1e-10));
    const square = mulAdd(v128.load(energy + at), f32x4.splat(0.99), fresh);
    v128.store(drift + at, mean);
    v128.store(energy + at, square);
    v128.store(gradient + at, f32x4.splat(0));
    v128.store(weights + at, f32x4.sub(weight, f32x4.div(f32x4.mul(f32x4.splat(rate), mean), f32x4.sqrt(square))));
  }
}

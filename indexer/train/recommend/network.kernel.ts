// Backpropagation through the ranking network.

import { hidden, LAYER, multiply, passing, rows, scores, weights } from "../../../plugin/recommend/network.as";
import { addTo } from "../../../plugin/wasm/lanes.as";

export { forward, hidden, rows, scores, weights } from "../../../plugin/recommend/network.as";

/** Laid out like the weights, with a spare row. */
export let gradient: usize = 0;

/** After `forward`, once each score has been replaced by the loss's slope there: adds to the gradient. */
export function backward(count: i32, width: i32): void {
  for (let own = hidden, score = scores, end = score + 4 * count; score < end; own += LAYER, score += 4) {
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(own + at);
      const slope = v128.and(v128.load32_splat(score), inline.always(passing(inputs, at)));
      addTo(gradient + at, f32x4.mul(slope, inputs));
      v128.store(own + at, f32x4.mul(slope, v128.load(weights + at)));
    }
  }
  inline.always(multiply(rows, 4, 4 * width, width, count, hidden, gradient + LAYER));
}

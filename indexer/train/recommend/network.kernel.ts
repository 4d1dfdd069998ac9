// Backpropagation through the ranking network.

import {
  columnOffsets,
  hidden,
  LAYER,
  multiply,
  passing,
  rowOffsets,
  rows,
  scores,
  weights,
} from "../../../plugin/recommend/network.as";
import { addTo, mulAdd } from "../../../plugin/wasm/lanes.as";

export {
  columnOffsets,
  forward,
  hidden,
  rowOffsets,
  rows,
  scores,
  weights,
} from "../../../plugin/recommend/network.as";

/** Laid out like the weights, with a spare row. */
export let gradient: usize = 0;
/** An example's rows as bytes, and what to add to each feature. */
export let bytes: usize = 0;
export let shifts: usize = 0;

/** Writes the rows from their bytes. A row's last lanes run into the next, which is written after it. */
export function decode(count: i32, width: i32, step: f32): void {
  for (let row = 0; row < count; row++) {
    for (let column = 0, cell = row * width; column < width; column += 4, cell += 4) {
      const whole = i32x4.extend_low_i16x8_u(v128.load8x8_u(bytes + cell));
      v128.store(
        rows + 4 * cell,
        mulAdd(f32x4.convert_i32x4_s(whole), f32x4.splat(step), v128.load(shifts + 4 * column)),
      );
    }
  }
}

/** After `forward`, once each score has been replaced by the loss's slope there: adds to the gradient. */
export function backward(count: i32, columns: i32): void {
  for (let own = hidden, score = scores, end = score + 4 * count; score < end; own += LAYER, score += 4) {
    for (let at = 0; at < LAYER; at += 16) {
      const inputs = v128.load(own + at);
      const slope = v128.and(v128.load32_splat(score), inline.always(passing(inputs, at)));
      addTo(gradient + at, f32x4.mul(slope, inputs));
      v128.store(own + at, f32x4.mul(slope, v128.load(weights + at)));
    }
  }
  for (let at = 0; at < LAYER; at += 64)
    multiply(columnOffsets, columns, rowOffsets, count, hidden + at, gradient + LAYER + at);
}

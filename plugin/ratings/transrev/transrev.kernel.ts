// TransRev's review embedding h and its regressor g. Pointers are byte offsets. Every vector is padded with zeros to a
// multiple of four floats, and no formula moves a padded zero.
import { mulAdd, sumLanes } from "../../wasm/lanes.as";

/** sigmoid(h) − ½ = tanh(h / 2) / 2, by the [7/6] Padé approximant, which reaches ±½ at ±9.94. */
function centredSigmoid(h: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(f32x4.mul(h, f32x4.splat(0.5)), f32x4.splat(-4.97)), f32x4.splat(4.97));
  const square = f32x4.mul(x, x);
  let above = f32x4.add(square, f32x4.splat(378));
  above = mulAdd(mulAdd(above, square, f32x4.splat(17325)), square, f32x4.splat(135135));
  let below = mulAdd(square, f32x4.splat(2 * 28), f32x4.splat(2 * 3150));
  below = mulAdd(mulAdd(below, square, f32x4.splat(2 * 62370)), square, f32x4.splat(2 * 135135));
  return f32x4.div(f32x4.mul(x, above), below);
}

/** h = mean(v_t) + h0, over the 16-bit word numbers from `first` up to `end`. */
export function embed(words: usize, first: usize, end: usize, h0: usize, bytes: usize, h: usize): void {
  const share = f32x4.splat(<f32>2 / <f32>max<usize>(2, end - first));
  for (let at: usize = 0; at < bytes; at += 16) {
    let sum = f32x4.splat(0);
    for (let token = first; token < end; token += 2) {
      sum = f32x4.add(sum, v128.load(words + at + <usize>load<u16>(token) * bytes));
    }
    v128.store(h + at, mulAdd(sum, share, v128.load(h0 + at)));
  }
}

/** g(h) without its biases: w · (sigmoid(h) − ½). Leaves the second factor in `activations`. */
export function g(w: usize, h: usize, bytes: usize, activations: usize): f32 {
  let lanes = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const value = inline.always(centredSigmoid(v128.load(h + at)));
    v128.store(activations + at, value);
    lanes = mulAdd(value, v128.load(w + at), lanes);
  }
  return sumLanes(lanes);
}

// TransRev's stochastic gradient descent. Vectors are laid out as in transrev.kernel.ts.
import { embed, g } from "../../../../plugin/ratings/transrev/transrev.kernel";
import { float, int, setFloat } from "../../../../plugin/wasm/arrays.as";
import { mulAdd } from "../../../../plugin/wasm/lanes.as";

/** By review: its user's node, its item's node and its number of words. The words follow one another in `tokens`. */
export let reviews: usize = 0;
export let ratings: usize = 0;
export let tokens: usize = 0;
/** By node, which is a user or an item: e and b. Node 0 stands for guests and stays zero. */
export let nodes: usize = 0;
export let biases: usize = 0;
export let words: usize = 0;
/** By node and by word: its share of μ at each step, which is μ over the number of steps that move it. */
export let nodePenalties: usize = 0;
export let wordPenalties: usize = 0;
export let w: usize = 0;
export let h0: usize = 0;
export let b0: usize = 0;
export let h: usize = 0;
export let activations: usize = 0;

/** What weight decay leaves of a parameter in one step. A heavy penalty stops at zero and cannot overshoot. */
function decay(rate: f32, penalty: f32): f32 {
  return rate * penalty < 1 ? 1 - rate * penalty : 0;
}

/** θ = kept × θ − rate × gradient, for four floats. */
function step(parameters: usize, kept: f32, rate: f32, gradient: v128): void {
  const decayed = f32x4.mul(v128.load(parameters), f32x4.splat(kept));
  v128.store(parameters, f32x4.sub(decayed, f32x4.mul(gradient, f32x4.splat(rate))));
}

/** One pass down ½ [Σ (g(h) − r)² + λ Σ ‖e_u + h − e_i‖² + μ ‖Θ‖²]. Returns the sum of (g(h) − r)². */
export function epoch(count: i32, bytes: usize, lambda: f32, mu: f32, nodeRate: f32, wordRate: f32, rate: f32): f64 {
  const kept = decay(rate, mu / <f32>count);
  let squaredErrors: f64 = 0;
  for (let row = 0, first = tokens; row < count; row++) {
    const user = int(reviews, 3 * row);
    const item = int(reviews, 3 * row + 1);
    const length = int(reviews, 3 * row + 2);
    const end = first + 2 * length;
    embed(words, first, end, h0, bytes, h);
    const bias = float(biases, user) + float(biases, item) + float(b0, 0);
    const error = g(w, h, bytes, activations) + bias - float(ratings, row);
    squaredErrors += error * error;

    const userRate: f32 = user === 0 ? 0 : nodeRate;
    const userKept = decay(userRate, float(nodePenalties, user));
    const itemKept = decay(nodeRate, float(nodePenalties, item));
    setFloat(biases, user, float(biases, user) * userKept - userRate * error);
    setFloat(biases, item, float(biases, item) * itemKept - nodeRate * error);
    setFloat(b0, 0, float(b0, 0) - rate * error);

    const errors = f32x4.splat(error);
    const perWord = wordRate / <f32>max(1, length);
    for (let at: usize = 0; at < bytes; at += 16) {
      const eu = nodes + <usize>user * bytes + at;
      const ei = nodes + <usize>item * bytes + at;
      const gap = f32x4.add(f32x4.sub(v128.load(eu), v128.load(ei)), v128.load(h + at));
      const translation = f32x4.mul(f32x4.splat(lambda), gap);
      const activation = v128.load(activations + at);
      const slope = f32x4.sub(f32x4.splat(0.25), f32x4.mul(activation, activation));
      const gradientOfH = mulAdd(f32x4.mul(errors, v128.load(w + at)), slope, translation);
      inline.always(step(eu, userKept, userRate, translation));
      inline.always(step(ei, itemKept, -nodeRate, translation));
      inline.always(step(w + at, kept, rate, f32x4.mul(errors, activation)));
      inline.always(step(h0 + at, kept, rate, gradientOfH));
      for (let token = first; token < end; token += 2) {
        const word = <i32>load<u16>(token);
        const wordKept = inline.always(decay(wordRate, float(wordPenalties, word)));
        inline.always(step(words + <usize>word * bytes + at, wordKept, perWord, gradientOfH));
      }
    }
    first = end;
  }
  return squaredErrors;
}

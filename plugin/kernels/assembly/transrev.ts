// TransRev's formulas. Pointers are byte offsets. Every vector is padded with zeros to `bytes`, a multiple of 64, and
// is handled sixteen floats at a time so that a block stays in four registers. No formula moves a padded zero.
import { mulAdd, sumLanes } from "./simd/lanes";

const BLOCK: usize = 64;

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
  for (let block: usize = 0; block < bytes; block += BLOCK) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let token = first; token < end; token += 2) {
      const v = words + block + <usize>load<u16>(token) * bytes;
      a = f32x4.add(a, v128.load(v));
      b = f32x4.add(b, v128.load(v, 16));
      c = f32x4.add(c, v128.load(v, 32));
      d = f32x4.add(d, v128.load(v, 48));
    }
    v128.store(h + block, mulAdd(a, share, v128.load(h0 + block)));
    v128.store(h + block, mulAdd(b, share, v128.load(h0 + block, 16)), 16);
    v128.store(h + block, mulAdd(c, share, v128.load(h0 + block, 32)), 32);
    v128.store(h + block, mulAdd(d, share, v128.load(h0 + block, 48)), 48);
  }
}

/** g(h) without its biases: w · (sigmoid(h) − ½). Leaves the second factor in `squashed`. */
export function regress(w: usize, h: usize, bytes: usize, squashed: usize): f32 {
  let lanes = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const value = centredSigmoid(v128.load(h + at));
    v128.store(squashed + at, value);
    lanes = mulAdd(value, v128.load(w + at), lanes);
  }
  return sumLanes(lanes);
}

/** What a step leaves of a parameter that pays this share of μ. A heavy penalty stops at zero and cannot overshoot. */
function kept(rate: f32, share: f32): f32 {
  const lost = rate * share;
  return lost < 1 ? 1 - lost : 0;
}

/** v_t = keep_t × v_t − step, for each word of a review. */
function moveWords(
  words: usize,
  penalties: usize,
  first: usize,
  end: usize,
  step: usize,
  bytes: usize,
  rate: f32,
): void {
  for (let block: usize = 0; block < bytes; block += BLOCK) {
    const a = v128.load(step + block);
    const b = v128.load(step + block, 16);
    const c = v128.load(step + block, 32);
    const d = v128.load(step + block, 48);
    for (let token = first; token < end; token += 2) {
      const word = <usize>load<u16>(token);
      const v = words + block + word * bytes;
      const keep = f32x4.splat(inline.always(kept(rate, load<f32>(penalties + (word << 2)))));
      v128.store(v, f32x4.sub(f32x4.mul(v128.load(v), keep), a));
      v128.store(v, f32x4.sub(f32x4.mul(v128.load(v, 16), keep), b), 16);
      v128.store(v, f32x4.sub(f32x4.mul(v128.load(v, 32), keep), c), 32);
      v128.store(v, f32x4.sub(f32x4.mul(v128.load(v, 48), keep), d), 48);
    }
  }
}

/**
 * One pass of SGD down ½ [Σ (g(h) − r)² + λ Σ ‖e_u + h − e_i‖² + μ ‖Θ‖²]. Returns the sum of (g(h) − r)².
 *
 *   reviews  user, item, rating and number of words, four bytes each; the word numbers follow one another in `tokens`
 *   nodes    e of each user and item. Node 0 stands for guests and stays zero
 *   biases   two floats a node: b, and its share of μ at each step (μ over its number of reviews)
 *   shared   w, h0, three vectors of scratch space, then b_0 and the share of μ for w and h0
 */
export function epoch(
  reviews: usize,
  count: i32,
  tokens: usize,
  nodes: usize,
  biases: usize,
  words: usize,
  wordPenalties: usize,
  shared: usize,
  bytes: usize,
  lambda: f32,
  nodeRate: f32,
  wordRate: f32,
  sharedRate: f32,
): f64 {
  const w = shared;
  const h0 = w + bytes;
  const h = h0 + bytes;
  const squashed = h + bytes;
  const wordStep = squashed + bytes;
  const b0 = wordStep + bytes;
  const sharedStep = f32x4.splat(-sharedRate);
  const sharedKeep = f32x4.splat(kept(sharedRate, load<f32>(b0, 4)));
  let squaredErrors: f64 = 0;
  for (let row = 0; row < count; row++, reviews += 16) {
    const user = load<usize>(reviews);
    const item = load<usize>(reviews, 4);
    const length = load<usize>(reviews, 12);
    const bu = biases + (user << 3);
    const bi = biases + (item << 3);
    const eu = nodes + user * bytes;
    const ei = nodes + item * bytes;
    const userRate = select<f32>(nodeRate, 0, user);
    const userKeep = inline.always(kept(userRate, load<f32>(bu, 4)));
    const itemKeep = inline.always(kept(nodeRate, load<f32>(bi, 4)));
    const end = tokens + (length << 1);

    inline.always(embed(words, tokens, end, h0, bytes, h));
    const bias = load<f32>(bu) + load<f32>(bi) + load<f32>(b0);
    const error = inline.always(regress(w, h, bytes, squashed)) + bias - load<f32>(reviews, 8);
    squaredErrors += error * error;
    store<f32>(bu, load<f32>(bu) * userKeep - userRate * error);
    store<f32>(bi, load<f32>(bi) * itemKeep - nodeRate * error);
    store<f32>(b0, load<f32>(b0) - sharedRate * error);

    const errors = f32x4.splat(error);
    const perWord = f32x4.splat(wordRate / <f32>max<usize>(1, length));
    for (let at: usize = 0; at < bytes; at += 16) {
      const from = v128.load(eu + at);
      const to = v128.load(ei + at);
      const weight = v128.load(w + at);
      const value = v128.load(squashed + at);
      const pull = f32x4.mul(f32x4.splat(lambda), f32x4.add(f32x4.sub(from, to), v128.load(h + at)));
      const slope = f32x4.sub(f32x4.splat(0.25), f32x4.mul(value, value));
      const towardsH = mulAdd(f32x4.mul(errors, weight), slope, pull);
      v128.store(eu + at, mulAdd(pull, f32x4.splat(-userRate), f32x4.mul(from, f32x4.splat(userKeep))));
      v128.store(ei + at, mulAdd(pull, f32x4.splat(nodeRate), f32x4.mul(to, f32x4.splat(itemKeep))));
      v128.store(w + at, mulAdd(f32x4.mul(errors, value), sharedStep, f32x4.mul(weight, sharedKeep)));
      v128.store(h0 + at, mulAdd(towardsH, sharedStep, f32x4.mul(v128.load(h0 + at), sharedKeep)));
      v128.store(wordStep + at, f32x4.mul(towardsH, perWord));
    }
    inline.always(moveWords(words, wordPenalties, tokens, end, wordStep, bytes, wordRate));
    tokens = end;
  }
  return squaredErrors;
}

// TransRev's formulas. Pointers are byte offsets. Every vector is padded with zeros to `bytes`, a multiple of 64, and
// is handled sixteen floats at a time so that a block stays in four registers. No formula moves a padded zero.
import { mulAdd, sumLanes } from "../../wasm/lanes.as";

const BLOCK: usize = 64;
const AHEAD = 32;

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
    if (bytes === BLOCK) break;
  }
}

/** Four floats of `regress`, added to `lanes`. */
function addReading(w: usize, h: usize, squashed: usize, at: usize, lanes: v128): v128 {
  const value = inline.always(centredSigmoid(v128.load(h + at)));
  v128.store(squashed + at, value);
  return mulAdd(value, v128.load(w + at), lanes);
}

/** g(h) without its biases: w · (sigmoid(h) − ½). Leaves the second factor in `squashed`. */
export function regress(w: usize, h: usize, bytes: usize, squashed: usize): f32 {
  let lanes = f32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += BLOCK) {
    lanes = inline.always(addReading(w, h, squashed, at, lanes));
    lanes = inline.always(addReading(w, h, squashed, at + 16, lanes));
    lanes = inline.always(addReading(w, h, squashed, at + 32, lanes));
    lanes = inline.always(addReading(w, h, squashed, at + 48, lanes));
    if (bytes === BLOCK) break;
  }
  return sumLanes(lanes);
}

/** What a step leaves of a parameter that pays this share of μ. A heavy penalty stops at zero and cannot overshoot. */
function kept(rates: v128, shares: v128): v128 {
  return f32x4.pmax(f32x4.splat(0), f32x4.sub(f32x4.splat(1), f32x4.mul(rates, shares)));
}

/** Moves four floats of e_u and e_i, and returns λ (e_u + h − e_i). */
function translate(
  eu: usize,
  ei: usize,
  h: usize,
  at: usize,
  lambda: v128,
  userRate: v128,
  userKeep: v128,
  itemRate: v128,
  itemKeep: v128,
): v128 {
  const from = v128.load(eu + at);
  const to = v128.load(ei + at);
  const pull = f32x4.mul(lambda, f32x4.add(f32x4.sub(from, to), v128.load(h + at)));
  v128.store(eu + at, f32x4.sub(f32x4.mul(from, userKeep), f32x4.mul(pull, userRate)));
  v128.store(ei + at, mulAdd(pull, itemRate, f32x4.mul(to, itemKeep)));
  return pull;
}

/** Moves four floats of w and h0, and returns the gradient of h. */
function moveShared(w: usize, bytes: usize, pull: v128, errors: v128, rate: v128, keep: v128): v128 {
  const weight = v128.load(w);
  const value = v128.load(w + 3 * bytes);
  const towardsH = mulAdd(f32x4.mul(errors, weight), f32x4.sub(f32x4.splat(0.25), f32x4.mul(value, value)), pull);
  v128.store(w, f32x4.sub(f32x4.mul(weight, keep), f32x4.mul(f32x4.mul(errors, value), rate)));
  v128.store(w + bytes, f32x4.sub(f32x4.mul(v128.load(w + bytes), keep), f32x4.mul(towardsH, rate)));
  return towardsH;
}

/** v_t = keep_t × v_t − step, in one block of each word of a review. */
function moveWords(
  words: usize,
  keeps: usize,
  first: usize,
  end: usize,
  bytes: usize,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
): void {
  for (let token = first; token < end; token += 2) {
    const word = <usize>load<u16>(token);
    const v = words + word * bytes;
    const keep = v128.load32_splat(keeps + (word << 2));
    v128.store(v, f32x4.sub(f32x4.mul(v128.load(v), keep), a));
    v128.store(v, f32x4.sub(f32x4.mul(v128.load(v, 16), keep), b), 16);
    v128.store(v, f32x4.sub(f32x4.mul(v128.load(v, 32), keep), c), 32);
    v128.store(v, f32x4.sub(f32x4.mul(v128.load(v, 48), keep), d), 48);
  }
}

/** Reads the rows of the coming reviews together, so that their cache misses overlap. WebAssembly has no prefetch. */
function touch(reviews: usize, count: i32, nodes: usize, biases: usize, bytes: usize): u32 {
  let seen: u32 = 0;
  for (const end = reviews + 16 * count; reviews < end; reviews += 16) {
    const user = load<usize>(reviews);
    const item = load<usize>(reviews, 4);
    seen |= load<u32>(nodes + user * bytes) | load<u32>(biases + (user << 3));
    seen |= load<u32>(nodes + item * bytes) | load<u32>(biases + (item << 3));
  }
  return seen;
}

/**
 * One pass of SGD down ½ [Σ (g(h) − r)² + λ Σ ‖e_u + h − e_i‖² + μ ‖Θ‖²]. Returns the sum of (g(h) − r)².
 *
 *   reviews  user, item, rating and number of words, four bytes each; the word numbers follow one another in `tokens`
 *   nodes    e of each user and item. Node 0 stands for guests and stays zero
 *   biases   two floats a node: b, and its share of μ at each step (μ over its number of reviews)
 *   keeps    what a step leaves of each word
 *
 * From address 0 lie w, h0, h, sigmoid(h) − ½, then b_0, the share of μ for w and h0, and the result of `touch`.
 */
function pass(
  reviews: usize,
  count: i32,
  tokens: usize,
  nodes: usize,
  biases: usize,
  words: usize,
  keeps: usize,
  bytes: usize,
  lambda: f32,
  nodeRate: f32,
  wordRate: f32,
  sharedRate: f32,
): f64 {
  const h = bytes * 2;
  const b0 = bytes * 4;
  const lambdas = f32x4.splat(lambda);
  const itemRate = f32x4.splat(nodeRate);
  const sharedRates = f32x4.splat(sharedRate);
  const sharedKeep = kept(sharedRates, v128.load32_splat(b0, 4));
  let squaredErrors: f64 = 0;
  for (let row = 0; row < count; row++, reviews += 16) {
    if ((row & (AHEAD - 1)) === 0)
      store<u32>(b0, inline.always(touch(reviews, min(AHEAD, count - row), nodes, biases, bytes)), 8);
    const length = load<usize>(reviews, 12);
    const end = tokens + (length << 1);
    inline.always(embed(words, tokens, end, bytes, bytes, h));

    const user = load<usize>(reviews);
    const item = load<usize>(reviews, 4);
    const bu = biases + (user << 3);
    const bi = biases + (item << 3);
    const bias = load<f32>(bu) + load<f32>(bi) + load<f32>(b0);
    const error = inline.always(regress(0, h, bytes, 3 * bytes)) + bias - load<f32>(reviews, 8);
    squaredErrors += error * error;

    const userRate = v128.and(itemRate, i32x4.splat(-(<i32>(user !== 0))));
    const userKeep = inline.always(kept(userRate, v128.load32_splat(bu, 4)));
    const itemKeep = inline.always(kept(itemRate, v128.load32_splat(bi, 4)));
    store<f32>(bu, load<f32>(bu) * f32x4.extract_lane(userKeep, 0) - f32x4.extract_lane(userRate, 0) * error);
    store<f32>(bi, load<f32>(bi) * f32x4.extract_lane(itemKeep, 0) - nodeRate * error);
    store<f32>(b0, load<f32>(b0) - sharedRate * error);

    const eu = nodes + user * bytes;
    const ei = nodes + item * bytes;
    const errors = f32x4.splat(error);
    const perWord = f32x4.splat(wordRate / <f32>(<i32>max<usize>(1, length)));
    for (let block: usize = 0; block < bytes; block += BLOCK) {
      const at: usize = bytes === BLOCK ? 0 : block;
      let a = inline.always(translate(eu, ei, h, at, lambdas, userRate, userKeep, itemRate, itemKeep));
      let b = inline.always(translate(eu, ei, h, at + 16, lambdas, userRate, userKeep, itemRate, itemKeep));
      let c = inline.always(translate(eu, ei, h, at + 32, lambdas, userRate, userKeep, itemRate, itemKeep));
      let d = inline.always(translate(eu, ei, h, at + 48, lambdas, userRate, userKeep, itemRate, itemKeep));
      a = f32x4.mul(inline.always(moveShared(at, bytes, a, errors, sharedRates, sharedKeep)), perWord);
      b = f32x4.mul(inline.always(moveShared(at + 16, bytes, b, errors, sharedRates, sharedKeep)), perWord);
      c = f32x4.mul(inline.always(moveShared(at + 32, bytes, c, errors, sharedRates, sharedKeep)), perWord);
      d = f32x4.mul(inline.always(moveShared(at + 48, bytes, d, errors, sharedRates, sharedKeep)), perWord);
      inline.always(moveWords(words + at, keeps, tokens, end, bytes, a, b, c, d));
      if (bytes === BLOCK) break;
    }
    tokens = end;
  }
  return squaredErrors;
}

/** Up to 16 dimensions get a copy of `pass` in which `bytes` is a constant, so its loops over blocks fall away. */
export function epoch(
  reviews: usize,
  count: i32,
  tokens: usize,
  nodes: usize,
  biases: usize,
  words: usize,
  keeps: usize,
  bytes: usize,
  lambda: f32,
  nodeRate: f32,
  wordRate: f32,
  sharedRate: f32,
): f64 {
  if (bytes === BLOCK)
    return inline.always(
      pass(reviews, count, tokens, nodes, biases, words, keeps, BLOCK, lambda, nodeRate, wordRate, sharedRate),
    );
  return pass(reviews, count, tokens, nodes, biases, words, keeps, bytes, lambda, nodeRate, wordRate, sharedRate);
}

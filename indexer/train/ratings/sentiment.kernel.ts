// Twelve linear sentiment models, trained side by side: a term has a weight in each. Pointers are byte offsets.
import { addTo } from "../../../plugin/wasm/lanes.as";

const BYTES: usize = 48;

/**
 * One pass of SGD over the texts. At a rate of 0 it only adds each text's readings to those of its review.
 *
 *   texts     rating, scale, number of terms, address of a mask and address of the review's readings, four bytes each
 *   mask      twelve floats: 1 for each model that may learn from the text, 0 for the others
 *   tokens    the 16-bit term numbers of one text after another
 */
export function epoch(texts: usize, count: i32, tokens: usize, weights: usize, rate: f32): void {
  for (let text = 0; text < count; text++, texts += 20) {
    const scale = v128.load32_splat(texts, 4);
    const end = tokens + (load<usize>(texts, 8) << 1);
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    for (let token = tokens; token < end; token += 2) {
      const weight = weights + <usize>load<u16>(token) * BYTES;
      a = f32x4.add(a, v128.load(weight));
      b = f32x4.add(b, v128.load(weight, 16));
      c = f32x4.add(c, v128.load(weight, 32));
    }
    a = f32x4.mul(a, scale);
    b = f32x4.mul(b, scale);
    c = f32x4.mul(c, scale);
    if (rate === 0) {
      inline.always(addTwelve(load<usize>(texts, 16), a, b, c));
    } else {
      const rating = v128.load32_splat(texts);
      const step = f32x4.mul(scale, f32x4.splat(rate));
      const mask = load<usize>(texts, 12);
      a = f32x4.mul(f32x4.sub(rating, a), f32x4.mul(step, v128.load(mask)));
      b = f32x4.mul(f32x4.sub(rating, b), f32x4.mul(step, v128.load(mask, 16)));
      c = f32x4.mul(f32x4.sub(rating, c), f32x4.mul(step, v128.load(mask, 32)));
      for (let token = tokens; token < end; token += 2) {
        inline.always(addTwelve(weights + <usize>load<u16>(token) * BYTES, a, b, c));
      }
    }
    tokens = end;
  }
}

function addTwelve(sums: usize, a: v128, b: v128, c: v128): void {
  addTo(sums, a);
  addTo(sums + 16, b);
  addTo(sums + 32, c);
}

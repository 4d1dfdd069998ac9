// Products with vectors that are stored as one signed byte a dimension. Pointers are byte offsets.

import { byteDot, quantise } from "./quantised.as";

/** out[n] = rows[n] · query, where `width` is a multiple of 16. The query is used up. */
export function dots(query: usize, rows: usize, count: i32, width: usize, out: usize): void {
  const step = quantise(query, width);
  if (step === 0) memory.fill(out, 0, 4 * <usize>count);
  for (let row = 0; row < count && step > 0; row++, rows += width, out += 4)
    store<f32>(out, step * <f32>inline.always(byteDot(query, rows, width)));
}

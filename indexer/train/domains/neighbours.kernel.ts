// Scans vectors of a signed byte a dimension for those near one of them. The width is a multiple of 16.

import { byteDot } from "../../../plugin/numeric/quantised.as";

export let rows: usize = 0;
/** One of the rows, in 16 bits a dimension, and its product with the row last found. */
export let query: usize = 0;
export let product: usize = 0;

export function aim(row: i32, width: i32): void {
  for (let at = 0; at < width; at += 8) v128.store(query + 2 * at, v128.load8x8_s(rows + row * width + at));
}

/** The first row from `row` on whose product with the query is above `least`, or else `end`. */
export function nextAbove(row: i32, end: i32, width: i32, least: i32): i32 {
  for (let vector = rows + row * width; row < end; row++, vector += width) {
    const dot = inline.always(byteDot(query, vector, width));
    if (dot > least) {
      store<i32>(product, dot);
      break;
    }
  }
  return row;
}

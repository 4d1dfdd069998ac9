import { scratchKernel } from "../wasm/load.js";

/** A vector as one signed byte a dimension: its values are `bytes[n] × scale`. */
export interface QuantisedVector {
  scale: number;
  bytes: Int8Array;
}

/** sum += factor × packed */
export function addQuantised(sum: Float32Array, factor: number, { scale, bytes }: QuantisedVector): void {
  const step = factor * scale;
  for (let index = 0; index < bytes.length; index++) sum[index] += step * bytes[index];
}

interface BytesKernel {
  dots(query: number, rows: number, count: number, width: number, out: number): void;
}

const scratch = scratchKernel<BytesKernel>("quantised");

/**
 * The dot product of each query with each row, one query after another. Rows lie back to back in `blocks`. Every
 * query is as long as a row, which is a multiple of 16. The result is overwritten by the next call.
 */
export function byteDots(queries: readonly Float32Array[], blocks: readonly Int8Array[]): Float32Array {
  const width = queries[0].length;
  const count = blocks.reduce((sum, block) => sum + block.length, 0) / width;
  const out = (4 + count) * width;
  const end = out + 4 * count * queries.length;
  const { run, bytes, floats } = scratch(end);
  let at = 4 * width;
  for (const block of blocks) {
    bytes.set(block, at);
    at += block.length;
  }
  for (let query = 0; query < queries.length; query++) {
    floats.set(queries[query]);
    run.dots(0, 4 * width, count, width, out + 4 * count * query);
  }
  return floats.subarray(out / 4, end / 4);
}

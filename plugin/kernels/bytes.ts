import { loadKernel, reserve } from "./load.js";

interface BytesKernel {
  dots(query: number, rows: number, count: number, width: number, out: number): void;
}

/** The largest query value that keeps a sum over 1,000 dimensions inside 32 bits. */
const QUERY_STEPS = 16_000;

let kernel: ReturnType<typeof loadKernel<BytesKernel>> | undefined;
let bytes = new Int8Array();
let shorts = new Int16Array();
let sums = new Int32Array();

/**
 * The dot product of each query with each row, one query after another. Rows are laid back to back in `blocks`. Every
 * query is as long as a row, which is a multiple of 16.
 */
export function byteDots(queries: readonly Float32Array[], blocks: readonly Int8Array[]): Float32Array {
  kernel ??= loadKernel<BytesKernel>("bytes");
  const width = queries[0].length;
  const count = blocks.reduce((sum, block) => sum + block.length, 0) / width;
  const out = (2 + count) * width;
  if (bytes.length < out + 4 * count) {
    reserve(kernel.memory, out + 4 * count);
    const { buffer } = kernel.memory;
    [bytes, shorts, sums] = [new Int8Array(buffer), new Int16Array(buffer), new Int32Array(buffer)];
  }
  let at = 2 * width;
  for (const block of blocks) {
    bytes.set(block, at);
    at += block.length;
  }
  const products = new Float32Array(queries.length * count);
  for (let which = 0; which < queries.length; which++) {
    const query = queries[which];
    let largest = 0;
    for (let place = 0; place < width; place++) largest = Math.max(largest, Math.abs(query[place]));
    if (largest === 0) continue;
    const step = largest / QUERY_STEPS;
    for (let place = 0; place < width; place++) shorts[place] = query[place] / step;
    kernel.dots(0, 2 * width, count, width, out);
    for (let row = 0; row < count; row++) products[which * count + row] = sums[(out >> 2) + row] * step;
  }
  return products;
}

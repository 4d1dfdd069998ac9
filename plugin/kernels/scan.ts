import { loadKernel, reserve } from "./load.js";

interface ScanKernel {
  squaredDistances(query: number, vectors: number, count: number, dimensions: number, out: number): void;
}

let kernel: ReturnType<typeof loadKernel<ScanKernel>> | undefined;
let floats = new Float32Array();

/** ‖v − query‖² for each of the vectors. The result is overwritten by the next call. */
export function squaredDistances(query: Float32Array, vectors: Float32Array): Float32Array {
  kernel ??= loadKernel<ScanKernel>("scan");
  const count = vectors.length / query.length;
  const out = query.length + vectors.length;
  if (floats.length < out + count) {
    reserve(kernel.memory, 4 * (out + count));
    floats = new Float32Array(kernel.memory.buffer);
  }
  floats.set(query);
  floats.set(vectors, query.length);
  kernel.squaredDistances(0, 4 * query.length, count, query.length, 4 * out);
  return floats.subarray(out, out + count);
}

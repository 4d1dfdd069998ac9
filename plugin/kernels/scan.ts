import { loadKernel, reserve } from "./load.js";

interface ScanKernel {
  squaredDistances(query: number, vectors: number, count: number, dimensions: number, out: number): void;
  nextWithin(row: number, end: number, dimensions: number, limit: number): number;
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

/** Where `nextWithin` expects the query, in floats. */
const QUERY_AT = 16;

/** Vectors that stay in a kernel's memory, to be scanned many times without a copy. */
export class ResidentVectors {
  /** For the caller to fill. */
  readonly vectors: Float32Array;
  private readonly kernel = loadKernel<ScanKernel>("scan");
  private readonly floats: Float32Array;

  constructor(
    private readonly count: number,
    private readonly dimensions: number,
  ) {
    const end = QUERY_AT + (count + 1) * dimensions;
    reserve(this.kernel.memory, 4 * end);
    this.floats = new Float32Array(this.kernel.memory.buffer);
    this.vectors = this.floats.subarray(QUERY_AT + dimensions, end);
  }

  /** Visits each row whose squared distance to `query` is within the limit that the last visit returned. */
  scan(query: Float32Array, visit: (row: number, squared: number) => number, only?: number[]): void {
    const { kernel, floats, count, dimensions } = this;
    floats.set(query, QUERY_AT);
    let limit = Infinity;
    if (only) {
      for (const row of only)
        if (kernel.nextWithin(row, row + 1, dimensions, limit) === row) limit = visit(row, floats[0]);
      return;
    }
    for (let row = kernel.nextWithin(0, count, dimensions, limit); row < count; ) {
      limit = visit(row, floats[0]);
      row = kernel.nextWithin(row + 1, count, dimensions, limit);
    }
  }
}

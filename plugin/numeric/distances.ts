import { loadKernel, scratchKernel } from "../wasm/load.js";

interface ScanKernel {
  squaredDistances(query: number, vectors: number, count: number, dimensions: number, out: number): void;
  nextWithin(row: number, end: number, dimensions: number, limit: number): number;
}

const scratch = scratchKernel<ScanKernel>("distances");

/** ‖v − query‖² for each of the vectors. The result is overwritten by the next call. */
export function squaredDistances(query: Float32Array, vectors: Float32Array): Float32Array {
  const count = vectors.length / query.length;
  const out = query.length + vectors.length;
  const { run, floats } = scratch(4 * (out + count));
  floats.set(query);
  floats.set(vectors, query.length);
  run.squaredDistances(0, 4 * query.length, count, query.length, 4 * out);
  return floats.subarray(out, out + count);
}

/** Where `nextWithin` expects the query, in floats. */
const QUERY_AT = 16;

/** Vectors that stay in a kernel's memory, to be scanned many times without a copy. */
export class ResidentVectors {
  /** For the caller to fill. */
  readonly vectors: Float32Array;
  private readonly kernel: ScanKernel;
  private readonly floats: Float32Array;

  constructor(
    count: number,
    private readonly dimensions: number,
  ) {
    const end = QUERY_AT + (count + 1) * dimensions;
    const kernel = loadKernel<ScanKernel>("distances", 4 * end);
    this.kernel = kernel;
    this.floats = new Float32Array(kernel.memory.buffer);
    this.vectors = this.floats.subarray(QUERY_AT + dimensions, end);
  }

  aim(query: Float32Array): void {
    this.floats.set(query, QUERY_AT);
  }

  /** The first row from `row` on whose squared distance to the query is at most `limit`, or else `end`. */
  nextWithin(row: number, end: number, limit: number): number {
    return this.kernel.nextWithin(row, end, this.dimensions, limit);
  }

  squaredAt(row: number): number {
    this.nextWithin(row, row + 1, Number.POSITIVE_INFINITY);
    return this.squared;
  }

  /** The squared distance of the row last found. */
  get squared(): number {
    return this.floats[0];
  }
}

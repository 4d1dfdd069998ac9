import { scratchKernel } from "../../plugin/wasm/load.js";
import { collectGarbage } from "../workers/task.js";

/** Row r has the entries from `starts[r]` up to `starts[r + 1]`. */
export interface Sparse {
  width: number;
  starts: ArrayLike<number>;
  columns: Int32Array | Uint16Array;
  values: Float32Array;
}

/** Row by row. */
export interface Dense {
  width: number;
  values: Float32Array;
}

export class SparseBuilder {
  private readonly starts = [0];
  private readonly columns: Sparse["columns"];
  private readonly values: Float32Array;
  private used = 0;

  /** `room` is a count of entries, which may be generous since unwritten pages take no memory, or a matrix to overwrite. */
  constructor(
    private readonly width: number,
    room: number | Sparse,
  ) {
    this.columns = typeof room === "number" ? new (width > 2 ** 16 ? Int32Array : Uint16Array)(room) : room.columns;
    this.values = typeof room === "number" ? new Float32Array(room) : room.values;
  }

  add(column: number, value: number): void {
    this.columns[this.used] = column;
    this.values[this.used++] = value;
  }

  endRow(): void {
    this.starts.push(this.used);
  }

  build(): Sparse {
    const { width, starts, columns, values, used } = this;
    return { width, starts, columns: columns.subarray(0, used), values: values.subarray(0, used) };
  }
}

interface MatrixKernel {
  addEntries(
    rows: number,
    columns: number,
    values: number,
    count: number,
    dense: number,
    width: number,
    out: number,
  ): void;
  addSquared(
    columns: number,
    values: number,
    count: number,
    dense: number,
    width: number,
    sum: number,
    out: number,
  ): void;
  addProduct(left: number, count: number, inner: number, right: number, width: number, out: number): void;
  addCross(left: number, right: number, count: number, width: number, out: number): void;
}

/** Sparse matrices stay outside the kernel, and pass through it this many entries at a time. */
const BLOCK = 2 ** 14;

let scratch = scratchKernel<MatrixKernel>("matrices");

/** An index of fewer postings leaves too little behind to be worth a pause. */
const LARGE = 2e6;

/** Gives back the kernel's memory and that of all unused matrices, after a step of work on an index of so many postings. */
export function releaseMatrices(postings: number): void {
  if (postings < LARGE) return;
  scratch = scratchKernel("matrices");
  collectGarbage();
}

/** Lays out the kernel's memory in floats: the zeroed result, then the inputs, then room for a block of entries. */
function layOut(result: number, ...inputs: Float32Array[]): { run: MatrixKernel; floats: Float32Array; at: number[] } {
  const at = [result];
  for (const input of inputs) at.push(at[at.length - 1] + input.length);
  const { run, floats } = scratch(4 * (at[inputs.length] + 3 * BLOCK));
  floats.fill(0, 0, result);
  for (const [index, input] of inputs.entries()) floats.set(input, at[index]);
  return { run, floats, at };
}

/** A result, copied out of the kernel. Writing it over `reusable` leaves nothing for the garbage collector. */
function copyOut(floats: Float32Array, length: number, reusable?: Dense): Float32Array {
  const values = reusable?.values.subarray(0, length) ?? new Float32Array(length);
  values.set(floats.subarray(0, length));
  return values;
}

function sparseProduct({ starts, columns, values }: Sparse, dense: Dense, height: number, transposed: boolean): Dense {
  const { width } = dense;
  const { run, floats, at } = layOut(height * width, dense.values);
  const integers = new Int32Array(floats.buffer);
  const [rowsAt, columnsAt, valuesAt] = [at[1], at[1] + BLOCK, at[1] + 2 * BLOCK];
  const [to, from] = transposed ? [columnsAt, rowsAt] : [rowsAt, columnsAt];
  for (let first = 0, row = 0; first < values.length; first += BLOCK) {
    const end = Math.min(first + BLOCK, values.length);
    for (let entry = first; entry < end; entry++) {
      while (starts[row + 1] <= entry) row++;
      integers[rowsAt + entry - first] = row;
    }
    integers.set(columns.subarray(first, end), columnsAt);
    floats.set(values.subarray(first, end), valuesAt);
    run.addEntries(4 * to, 4 * from, 4 * valuesAt, end - first, 4 * at[0], width, 0);
  }
  return { width, values: copyOut(floats, height * width) };
}

/** sparse × dense */
export function times(sparse: Sparse, dense: Dense): Dense {
  return sparseProduct(sparse, dense, sparse.starts.length - 1, false);
}

/** sparseᵀ × dense */
export function transposedTimes(sparse: Sparse, dense: Dense): Dense {
  return sparseProduct(sparse, dense, sparse.width, true);
}

/** sparseᵀ × sparse × dense, with no matrix in between. It overwrites `reusable`, which must be large enough. */
export function squaredTimes({ starts, columns, values }: Sparse, dense: Dense, reusable?: Dense): Dense {
  const {
    width,
    values: { length },
  } = dense;
  // A row has at most one entry for each row of `dense`.
  const longest = Math.ceil(length / Math.max(1, width));
  const { run, floats, at } = layOut(length, dense.values, new Float32Array(width + 2 * longest));
  const integers = new Int32Array(floats.buffer);
  const [columnsAt, valuesAt] = [at[1] + width, at[1] + width + longest];
  for (let row = 0; row < starts.length - 1; row++) {
    const [start, count] = [starts[row], starts[row + 1] - starts[row]];
    for (let entry = 0; entry < count; entry++) {
      integers[columnsAt + entry] = columns[start + entry];
      floats[valuesAt + entry] = values[start + entry];
    }
    run.addSquared(4 * columnsAt, 4 * valuesAt, count, 4 * at[0], width, 4 * at[1], 0);
  }
  return { width, values: copyOut(floats, length, reusable) };
}

/** left × right, where right is no wider than left, which it overwrites. */
export function productInPlace(left: Dense, right: Dense): Dense {
  const height = left.values.length / left.width;
  const { run, floats, at } = layOut(height * right.width, left.values, right.values);
  run.addProduct(4 * at[0], height, left.width, 4 * at[1], right.width, 0);
  return { width: right.width, values: copyOut(floats, height * right.width, left) };
}

/** leftᵀ × right, for two matrices of one shape whose product is known to be symmetric. */
export function symmetricProduct(left: Dense, right: Dense): number[][] {
  const { width } = left;
  const { run, floats, at } = layOut(2 * width * width, left.values, right.values);
  run.addCross(4 * at[0], 4 * at[1], left.values.length / width, width, 0);
  const lower = new Float64Array(floats.buffer);
  const product: number[][] = [];
  for (let a = 0; a < width; a++) {
    product.push([]);
    for (let b = 0; b < width; b++) product[a].push(lower[Math.max(a, b) * width + Math.min(a, b)]);
  }
  return product;
}

type Numbers = Int8Array | Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

interface Kind<Values> {
  new (buffer: SharedArrayBuffer): Values;
  BYTES_PER_ELEMENT: number;
}

/** Zeros in memory that a worker receives without a copy. */
export function sharedArray<Values extends Numbers>(kind: Kind<Values>, length: number): Values {
  return new kind(new SharedArrayBuffer(kind.BYTES_PER_ELEMENT * length));
}

/** Writes the values of these rows to the start of `to`, and returns it. */
export function pickInto<Values extends Numbers>(to: Values, from: Numbers, rows: Int32Array): Values {
  for (let index = 0; index < rows.length; index++) to[index] = from[rows[index]];
  return to;
}

/** The values of these rows, in shared memory. */
export function pickShared<Values extends Numbers>(from: Values, rows: Int32Array): Values {
  return pickInto(sharedArray(from.constructor as unknown as Kind<Values>, rows.length), from, rows);
}

export function sharedCopy<Values extends Numbers>(from: Values): Values {
  const copy = sharedArray(from.constructor as unknown as Kind<Values>, from.length);
  copy.set(from);
  return copy;
}

const BLOCK_BYTES = 2 ** 22;

/** Hands out short runs of bytes from large blocks of shared memory, since a buffer for each would be slow to pass on. */
export class SharedBytes {
  private block = new SharedArrayBuffer(0);
  private used = 0;

  /** Each run starts at a multiple of 8, from where V8 copies whole words. */
  take(length: number): Uint8Array {
    if (this.used + length > this.block.byteLength) {
      this.block = new SharedArrayBuffer(Math.max(BLOCK_BYTES, length));
      this.used = 0;
    }
    const bytes = new Uint8Array(this.block, this.used, length);
    this.used += 8 * Math.ceil(length / 8);
    return bytes;
  }

  copy(from: Uint8Array): Uint8Array {
    const bytes = this.take(from.length);
    bytes.set(from);
    return bytes;
  }
}

/** A list of numbers that grows off the heap. */
export class GrowableArray<Values extends Numbers> {
  length = 0;
  private room: Values;

  constructor(private readonly kind: Kind<Values>) {
    this.room = sharedArray(kind, 256);
  }

  push(value: number): void {
    if (this.length === this.room.length) {
      const larger = sharedArray(this.kind, 2 * this.length);
      larger.set(this.room);
      this.room = larger;
    }
    this.room[this.length++] = value;
  }

  at(index: number): number {
    return this.room[index];
  }

  /** A view of the numbers so far, which the next `push` may leave behind. */
  get values(): Values {
    return this.room.subarray(0, this.length) as Values;
  }
}

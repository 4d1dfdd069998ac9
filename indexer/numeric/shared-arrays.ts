type Numbers = Int8Array | Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

interface Kind<Values> {
  new (buffer: SharedArrayBuffer): Values;
  BYTES_PER_ELEMENT: number;
}

/** Zeros in memory that a worker receives without a copy. */
export function sharedArray<Values extends Numbers>(kind: Kind<Values>, length: number): Values {
  return new kind(new SharedArrayBuffer(kind.BYTES_PER_ELEMENT * length));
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

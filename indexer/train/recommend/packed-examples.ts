// A training example as one run of bytes in shared memory, which is how examples pass between threads.

import type { SharedBytes } from "../../numeric/shared-arrays.js";

/** The features' means are taken from about this many examples. */
const AVERAGED = 1_000;

/** An example holds each feature as a byte, in steps of one over this. */
export const STEPS = 16;

/** The candidates of one case. */
export interface RankingExample {
  /** A row of features for each. */
  rows: Uint8Array;
  /** What is added to each score: the logarithm of how many candidates it stands for. */
  offsets: number[];
  /** Of each in the loss. 0 unless it is a hidden item. */
  weights: number[];
}

/** The offsets and the weights as floats, and then the rows. */
export type PackedExample = Uint8Array;
/** The bytes of a candidate's offset and weight. */
export const HEADER_BYTES = 8;

export function packExample({ rows, offsets, weights }: RankingExample, memory: SharedBytes): PackedExample {
  const { length } = offsets;
  const packed = memory.take(HEADER_BYTES * length + rows.length);
  const floats = new Float32Array(packed.buffer, packed.byteOffset, 2 * length);
  floats.set(offsets);
  floats.set(weights, length);
  packed.set(rows, HEADER_BYTES * length);
  return packed;
}

/** Each feature's mean byte, and whether it has more than one value. */
export function survey(examples: PackedExample[], width: number): { means: Uint16Array; varies: Uint8Array } {
  // The bits that are set in all of a feature's bytes, and in any.
  const [sums, always, ever] = [new Int32Array(width), new Uint8Array(width).fill(255), new Uint8Array(width)];
  let count = 0;
  for (let index = 0; index < examples.length; index += Math.ceil(examples.length / AVERAGED)) {
    const packed = examples[index];
    for (let cell = (HEADER_BYTES * packed.length) / (HEADER_BYTES + width); cell < packed.length; count++) {
      for (let column = 0; column < width; column++, cell++) {
        sums[column] += packed[cell];
        always[column] &= packed[cell];
        ever[column] |= packed[cell];
      }
    }
  }
  return {
    means: Uint16Array.from(sums, (sum) => Math.round(sum / count)),
    varies: ever.map((bits, column) => bits & ~always[column]),
  };
}

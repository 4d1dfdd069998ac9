import { scratchKernel } from "../../wasm/load.js";

interface TransRevKernel {
  embed(words: number, first: number, end: number, h0: number, bytes: number, h: number): void;
  g(w: number, h: number, bytes: number, activations: number): number;
}

/** The floats that the kernel gives a vector. */
export function padded(dimensions: number): number {
  return 4 * Math.ceil(dimensions / 4);
}

/** What all reviews share. Both vectors have the model's dimensions. */
export interface Regression {
  w: Float32Array;
  h0: Float32Array;
  b0: number;
}

/** Turns words into h, and h into a rating. Its memory holds h, scratch space, w, h0, word vectors and word numbers. */
export class Regressor {
  /** Written by `embed` or by the caller, and read by `g`. Replaced by `setWords`. */
  h = new Float32Array();
  private readonly scratch = scratchKernel<TransRevKernel>("transrev");
  private kernel = this.scratch(0).run;
  private readonly bytes: number;
  private tokens = new Uint16Array();

  constructor(readonly regression: Regression) {
    this.bytes = 4 * padded(regression.w.length);
    this.setWords([], 0);
  }

  /** Gives `embed` its word vectors, singly or padded and back to back, and room for reviews of `longest` words. */
  setWords(vectors: readonly Float32Array[], longest: number): void {
    const { bytes, regression } = this;
    const end = vectors.reduce((sum, { length }) => sum + 4 * padded(length), 4 * bytes);
    this.kernel = this.scratch(end + 2 * longest).run;
    const { buffer } = this.kernel.memory;
    const floats = new Float32Array(buffer, 0, end / 4).fill(0);
    let next = (2 * bytes) / 4;
    for (const vector of [regression.w, regression.h0, ...vectors]) {
      floats.set(vector, next);
      next += padded(vector.length);
    }
    this.h = floats.subarray(0, regression.w.length);
    this.tokens = new Uint16Array(buffer, end, longest);
  }

  /** h = mean(v_t) + h0, where `tokens` are indexes among the word vectors. */
  embed(tokens: ArrayLike<number>): Float32Array {
    const { bytes } = this;
    const first = this.tokens.byteOffset;
    this.tokens.set(tokens);
    this.kernel.embed(4 * bytes, first, first + 2 * tokens.length, 3 * bytes, bytes, 0);
    return this.h;
  }

  /** g(h) without the biases of a user and an item: the rating that h reads as. */
  g(): number {
    return this.kernel.g(2 * this.bytes, 0, this.bytes, this.bytes) + this.regression.b0;
  }

  /** Writes what a review says about its user and item: h ≈ −e_u + e_i, then rating − g(h) ≈ b_u + b_i. */
  writeTargets(rating: number, targets: Float32Array, start: number): void {
    targets.set(this.h, start);
    targets[start + this.h.length] = rating - this.g();
  }
}

import { loadKernel, reserve } from "../kernels/load.js";
import { WEIGHTINGS } from "./evidence.js";
import { CHANNELS, type Links, MOST_LINKS, PORTRAIT } from "./model.js";
import { ASKER, OWN, SIGNALS } from "./signals.js";

/** The width of the hidden layer, which the kernel fixes. Unit 0 is linear. */
export const UNITS = 16;
/** `UNITS` weights for each signal, then the weight of each unit in the score. */
export const WEIGHTS = (SIGNALS + 1) * UNITS;
/** The most rows that the network takes at once. */
export const MOST_ROWS = 128;

/** Each argument but a count, a width or a day is an address. */
interface RankingKernel {
  gather(
    items: number,
    strengths: number,
    count: number,
    rowOf: number,
    column: number,
    weights: number,
    weightCount: number,
  ): void;
  portray(
    items: number,
    count: number,
    portraits: number,
    day: number,
    asker: number,
    rows: number,
    width: number,
  ): void;
  compress(rows: number, count: number, width: number, columns: number): void;
  forward(rows: number, count: number, width: number, weights: number, hidden: number, scores: number): void;
  backward(
    rows: number,
    count: number,
    width: number,
    weights: number,
    hidden: number,
    slopes: number,
    gradient: number,
  ): void;
}

// Addresses in the kernel's memory. Nothing is at 0, which marks an item without a row.
const AT_WEIGHTS = 16;
const AT_GRADIENT = AT_WEIGHTS + 4 * WEIGHTS;
const AT_ROWS = AT_GRADIENT + 4 * WEIGHTS;
const AT_HIDDEN = AT_ROWS + 4 * MOST_ROWS * SIGNALS;
const AT_SCORES = AT_HIDDEN + 4 * MOST_ROWS * UNITS;
const AT_ANCHOR = AT_SCORES + 4 * MOST_ROWS;
const AT_ASKER = AT_ANCHOR + 4 * WEIGHTINGS;
const AT_ITEMS = AT_ASKER + 4 * (SIGNALS - ASKER);
const AT_STRENGTHS = AT_ITEMS + 4 * Math.max(MOST_LINKS, MOST_ROWS);
const AT_ROW_OF = AT_STRENGTHS + CHANNELS * MOST_LINKS;

/** A network with one hidden layer that scores rows of signals, in the memory of a SIMD kernel. */
export class Network {
  readonly weights: Float32Array;
  readonly gradient: Float32Array;
  readonly rows: Float32Array;
  readonly portraits: Float32Array;
  private readonly kernel = loadKernel<RankingKernel>("ranking");
  private readonly floats: Float32Array;
  private readonly integers: Int32Array;
  private readonly bytes: Uint8Array;

  constructor(portraits: Float32Array = new Float32Array()) {
    // On a cache line's edge, so that reading a portrait takes two lines and not three.
    const atPortraits = 64 * Math.ceil((AT_ROW_OF + (4 * portraits.length) / PORTRAIT) / 64);
    reserve(this.kernel.memory, atPortraits + portraits.byteLength);
    const { buffer } = this.kernel.memory;
    this.floats = new Float32Array(buffer);
    this.integers = new Int32Array(buffer);
    this.bytes = new Uint8Array(buffer);
    this.weights = new Float32Array(buffer, AT_WEIGHTS, WEIGHTS);
    this.gradient = new Float32Array(buffer, AT_GRADIENT, WEIGHTS);
    this.rows = new Float32Array(buffer, AT_ROWS, MOST_ROWS * SIGNALS);
    this.portraits = new Float32Array(buffer, atPortraits, portraits.length);
    this.portraits.set(portraits);
  }

  /** Gives each of these distinct items a row, with all its signals but those that links bring. */
  open(items: Int32Array, day: number, asker: readonly number[]): void {
    this.rows.fill(0, 0, items.length * SIGNALS);
    this.integers.set(items, AT_ITEMS / 4);
    this.floats.set(asker, AT_ASKER / 4);
    this.kernel.portray(AT_ITEMS, items.length, this.portraits.byteOffset, day, AT_ASKER, AT_ROWS + 4 * OWN, SIGNALS);
    for (let place = 0; place < items.length; place++) {
      this.integers[AT_ROW_OF / 4 + items[place]] = AT_ROWS + 4 * SIGNALS * place;
    }
  }

  /** For each weight in turn, adds the links' strengths times that weight to the open rows, from `column` on. */
  gather(links: Links | undefined, column: number, weights: readonly number[]): void {
    if (!links) return;
    this.integers.set(links.items, AT_ITEMS / 4);
    this.bytes.set(links.strengths, AT_STRENGTHS);
    for (let place = 0; place < weights.length; place++) this.floats[AT_ANCHOR / 4 + place] = weights[place];
    this.kernel.gather(AT_ITEMS, AT_STRENGTHS, links.items.length, AT_ROW_OF, 4 * column, AT_ANCHOR, weights.length);
  }

  /** Takes the logarithms, after which the rows of the open items can be scored. */
  close(items: Int32Array): void {
    for (let place = 0; place < items.length; place++) this.integers[AT_ROW_OF / 4 + items[place]] = 0;
    this.kernel.compress(AT_ROWS, items.length, SIGNALS, ASKER);
  }

  /** The scores of the first rows. The next call overwrites them. */
  forward(count: number): Float32Array {
    this.kernel.forward(AT_ROWS, count, SIGNALS, AT_WEIGHTS, AT_HIDDEN, AT_SCORES);
    return this.floats.subarray(AT_SCORES / 4, AT_SCORES / 4 + count);
  }

  /** Adds to the gradient, once each score from `forward` has been replaced by the loss's slope there. */
  backward(count: number): void {
    this.kernel.backward(AT_ROWS, count, SIGNALS, AT_WEIGHTS, AT_HIDDEN, AT_SCORES, AT_GRADIENT);
  }
}

/** Turns scores into chances that sum to 1, in place. */
export function softmax(scores: Float32Array): Float32Array {
  let best = Number.NEGATIVE_INFINITY;
  let total = 0;
  for (let place = 0; place < scores.length; place++) if (scores[place] > best) best = scores[place];
  for (let place = 0; place < scores.length; place++) {
    scores[place] = Math.exp(scores[place] - best);
    total += scores[place];
  }
  for (let place = 0; place < scores.length; place++) scores[place] /= total;
  return scores;
}

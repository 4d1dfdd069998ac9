import { padded, type TransRevKernel } from "../../../../plugin/ratings/transrev/regressor.js";
import { loadKernel, reserve } from "../../../../plugin/wasm/load.js";
import type { Random } from "../../../numeric/random.js";
import type { Examples } from "./examples.js";

export interface Objective {
  dimensions: number;
  /** Weight of the translation loss. */
  lambda: number;
  /** Weight of ‖Θ‖² against the sum over all reviews: for words, w and h0, for users, and for items. */
  mu: number;
  userMu: number;
  itemMu: number;
}

/** Step sizes: of users and items, of words, and of what every review moves (w, h0 and b_0). */
export interface Rates {
  node: number;
  word: number;
  shared: number;
}

/** TransRev's parameters and training reviews in the kernel's memory. `assembly/transrev.ts` describes the layout. */
export class Descent {
  /** Floats from one vector to the next. */
  readonly stride: number;
  readonly nodes: Float32Array;
  readonly biases: Float32Array;
  readonly words: Float32Array;
  readonly shared: Float32Array;
  private readonly wordPenalties: Float32Array;
  /** What a step of the current epoch leaves of each word. */
  private readonly wordKeeps: Float32Array;
  private readonly reviews: Float32Array;
  private readonly tokens: Uint16Array;
  private readonly kernel = loadKernel<TransRevKernel>("transrev");

  /** Every epoch visits `rows` in the order given, so that reviews are read from memory in sequence. */
  constructor(
    private readonly examples: Examples,
    rows: Int32Array,
    private readonly objective: Objective,
    random: Random,
  ) {
    const { starts, users, items, words } = examples;
    const stride = padded(objective.dimensions);
    const nodes = 1 + users + items;
    const tokens = rows.reduce((sum, row) => sum + starts[row + 1] - starts[row], 0);
    // The kernel expects `shared` first. Vectors follow, so that each starts a cache line.
    const sizes = [5 * stride, nodes * stride, words * stride, 4 * rows.length, 2 * nodes, words, words];
    reserve(
      this.kernel.memory,
      sizes.reduce((sum, size) => sum + 4 * size, 2 * tokens),
    );
    const { buffer } = this.kernel.memory;
    let used = 0;
    [this.shared, this.nodes, this.words, this.reviews, this.biases, this.wordPenalties, this.wordKeeps] = sizes.map(
      (size) => {
        used += size;
        return new Float32Array(buffer, 4 * (used - size), size);
      },
    );
    this.tokens = new Uint16Array(buffer, 4 * used, tokens);
    this.stride = stride;
    this.load(rows);
    this.initialise(random);
  }

  userNode(user: number): number {
    return 1 + user;
  }

  itemNode(item: number): number {
    return 1 + this.examples.users + item;
  }

  /** The vector at a place of `nodes`, `words` or `shared`, without its padding. */
  vector(of: Float32Array, index: number): Float32Array {
    return of.subarray(index * this.stride, index * this.stride + this.objective.dimensions);
  }

  get b0(): number {
    return this.shared[4 * this.stride];
  }

  /** One pass over the reviews. Returns the mean of (g(h) − r)². */
  epoch(rates: Rates): number {
    const count = this.reviews.length / 4;
    const { wordKeeps, wordPenalties } = this;

    for (let word = 0; word < wordKeeps.length; word++)
      wordKeeps[word] = Math.max(0, 1 - Math.fround(Math.fround(rates.word) * wordPenalties[word]));
    const parts = [this.tokens, this.nodes, this.biases, this.words, wordKeeps];
    const sum = this.kernel.epoch(
      this.reviews.byteOffset,
      count,
      ...parts.map((part) => part.byteOffset),
      4 * this.stride,
      this.objective.lambda,
      rates.node,
      rates.word,
      rates.shared,
    );
    return sum / count;
  }

  /** Copies the reviews in, and counts in the place of each penalty the steps that will share it. */
  private load(rows: Int32Array): void {
    const { user, item, rating, starts, tokens } = this.examples;
    const { reviews, biases, wordPenalties } = this;
    const integers = new Int32Array(reviews.buffer, reviews.byteOffset, reviews.length);
    let next = 0;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      integers[4 * index] = this.userNode(user[row]);
      integers[4 * index + 1] = this.itemNode(item[row]);
      reviews[4 * index + 2] = rating[row];
      integers[4 * index + 3] = starts[row + 1] - starts[row];
      biases[2 * integers[4 * index] + 1]++;
      biases[2 * integers[4 * index + 1] + 1]++;
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        this.tokens[next++] = tokens[at];
        wordPenalties[tokens[at]]++;
      }
    }
  }

  /** Glorot's initialisation, and each count turned into a share of μ. What no review will move stays zero. */
  private initialise(random: Random): void {
    const { dimensions, mu, userMu, itemMu } = this.objective;
    const { biases, wordPenalties, stride } = this;
    const draw = (of: Float32Array, index: number, vectors: number): void => {
      const limit = Math.sqrt(6 / (vectors + dimensions));
      for (let at = 0; at < dimensions; at++) of[index * stride + at] = limit * (2 * random() - 1);
    };
    draw(this.shared, 0, 1);
    this.shared[4 * stride + 1] = mu / (this.reviews.length / 4);
    for (let word = 0; word < wordPenalties.length; word++) {
      if (wordPenalties[word] === 0) continue;
      draw(this.words, word, wordPenalties.length);
      wordPenalties[word] = mu / wordPenalties[word];
    }
    for (let node = 1; 2 * node < biases.length; node++) {
      if (biases[2 * node + 1] === 0) continue;
      draw(this.nodes, node, biases.length / 2);
      biases[2 * node + 1] = (node < this.itemNode(0) ? userMu : itemMu) / biases[2 * node + 1];
    }
  }
}

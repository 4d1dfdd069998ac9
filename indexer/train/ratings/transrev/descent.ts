import { padded } from "../../../../plugin/ratings/transrev/regressor.js";
import { loadKernelWith } from "../../../../plugin/wasm/load.js";
import type { Random } from "../../../numeric/random.js";
import { type Examples, tokensAt } from "./examples.js";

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

interface DescentKernel {
  epoch(count: number, bytes: number, lambda: number, mu: number, ...rates: number[]): number;
}

/** TransRev's parameters Θ and its training reviews, in the memory of descent.kernel.ts. */
export class Descent {
  /** Floats from one vector to the next. */
  readonly stride: number;
  readonly parameters: Record<"nodes" | "biases" | "words" | "w" | "h0" | "b0", Float32Array>;
  private readonly kernel: DescentKernel;

  /** Every epoch visits `rows` in the order given, so that reviews are read from memory in sequence. */
  constructor(
    private readonly examples: Examples,
    private readonly rows: Int32Array,
    private readonly objective: Objective,
    random: Random,
  ) {
    const { starts, users, items, words, user, item, rating } = examples;
    const stride = padded(objective.dimensions);
    const nodes = 1 + users + items;
    const { run, arrays } = loadKernelWith<DescentKernel>("descent")({
      reviews: [Int32Array, 3 * rows.length],
      ratings: [Float32Array, rows.length],
      tokens: [Uint16Array, rows.reduce((sum, row) => sum + starts[row + 1] - starts[row], 0)],
      nodes: [Float32Array, nodes * stride],
      biases: [Float32Array, nodes],
      words: [Float32Array, words * stride],
      nodePenalties: [Float32Array, nodes],
      wordPenalties: [Float32Array, words],
      w: [Float32Array, stride],
      h0: [Float32Array, stride],
      b0: [Float32Array, 1],
      h: [Float32Array, stride],
      activations: [Float32Array, stride],
    });
    this.stride = stride;
    this.parameters = arrays;
    this.kernel = run;
    // Each penalty first counts the steps that will share it.
    for (let index = 0, next = 0; index < rows.length; index++) {
      const row = rows[index];
      const tokens = tokensAt(examples, row);
      arrays.reviews[3 * index] = this.userNode(user[row]);
      arrays.reviews[3 * index + 1] = this.itemNode(item[row]);
      arrays.reviews[3 * index + 2] = tokens.length;
      arrays.ratings[index] = rating[row];
      arrays.nodePenalties[this.userNode(user[row])]++;
      arrays.nodePenalties[this.itemNode(item[row])]++;
      for (let at = 0; at < tokens.length; at++, next++) {
        arrays.tokens[next] = tokens[at];
        arrays.wordPenalties[tokens[at]]++;
      }
    }
    this.initialise(arrays.wordPenalties, arrays.nodePenalties, random);
  }

  userNode(user: number): number {
    return 1 + user;
  }

  itemNode(item: number): number {
    return 1 + this.examples.users + item;
  }

  /** One of the vectors of a parameter array, without its padding. */
  vector(of: Float32Array, index = 0): Float32Array {
    return of.subarray(index * this.stride, index * this.stride + this.objective.dimensions);
  }

  /** One pass over the reviews. Returns the mean of (g(h) − r)². */
  epoch({ node, word, shared }: Rates): number {
    const { lambda, mu } = this.objective;
    return this.kernel.epoch(this.rows.length, 4 * this.stride, lambda, mu, node, word, shared) / this.rows.length;
  }

  /** Glorot's initialisation, and each count turned into a share of μ. What no review will move stays zero. */
  private initialise(wordPenalties: Float32Array, nodePenalties: Float32Array, random: Random): void {
    const { dimensions, mu, userMu, itemMu } = this.objective;
    const { w, words, nodes } = this.parameters;
    const draw = (of: Float32Array, index: number, vectors: number): void => {
      const limit = Math.sqrt(6 / (vectors + dimensions));
      for (let at = 0; at < dimensions; at++) of[index * this.stride + at] = limit * (2 * random() - 1);
    };
    draw(w, 0, 1);
    for (let word = 0; word < wordPenalties.length; word++) {
      if (wordPenalties[word] === 0) continue;
      draw(words, word, wordPenalties.length);
      wordPenalties[word] = mu / wordPenalties[word];
    }
    for (let node = 1; node < nodePenalties.length; node++) {
      if (nodePenalties[node] === 0) continue;
      draw(nodes, node, nodePenalties.length);
      nodePenalties[node] = (node < this.itemNode(0) ? userMu : itemMu) / nodePenalties[node];
    }
  }
}

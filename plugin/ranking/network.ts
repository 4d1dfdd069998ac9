import type { Room } from "../kernels/load.js";
import { MOST_ROWS, SIGNALS, UNITS, WEIGHTS } from "../kernels/shapes/ranking.js";

/** The exports of `assembly/ranking/network.ts` and `order.ts`. */
export interface NetworkKernel {
  forward(count: number): void;
  softmax(count: number): void;
  sort(count: number): void;
  centre(count: number): void;
  backward(count: number): void;
  step(rate: number, share: number, decay: number): void;
}

/** What the kernel needs to score rows of signals and put them in order. */
export const NETWORK = {
  weights: [Float32Array, WEIGHTS],
  rows: [Float32Array, (MOST_ROWS + 1) * SIGNALS],
  hidden: [Float32Array, (MOST_ROWS + 1) * UNITS],
  scores: [Float32Array, MOST_ROWS],
  order: [Int32Array, MOST_ROWS],
} satisfies Record<string, Room>;

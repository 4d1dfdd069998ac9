import type { Regressor } from "./regressor.js";

/** Writes what a review says about its user and item: h ≈ −e_u + e_i, then rating − g(h) ≈ b_u + b_i. */
export function writeSignals(regressor: Regressor, rating: number, signals: Float32Array, start: number): void {
  signals.set(regressor.h, start);
  signals[start + regressor.h.length] = rating - regressor.g();
}

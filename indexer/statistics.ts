import type { Figure } from "../plugin/generation/manifest.js";

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let place = 0; place < values.length; place++) sum += values[place];
  return sum / values.length;
}

/** Of the mean. Zero for fewer than two values. */
export function standardError(values: ArrayLike<number>): number {
  if (values.length < 2) return 0;
  const centre = mean(values);
  return Math.sqrt(mean(Float64Array.from(values, (value) => (value - centre) ** 2)) / (values.length - 1));
}

/** NDCG@10 of a ranked list, where every relevant item has a gain of 1. */
export function ndcgAtTen<Item>(ranked: readonly Item[], relevant: readonly Item[]): number {
  const gain = (place: number): number => (place < 10 ? 1 / Math.log2(place + 2) : 0);
  const found = ranked.reduce((sum, item, place) => sum + (relevant.includes(item) ? gain(place) : 0), 0);
  return found / relevant.reduce((sum, _, place) => sum + gain(place), 0);
}

/** Compares a model with its baseline from their results on the same cases, of which there is at least one. */
export function figure(
  names: Pick<Figure, "task" | "model" | "metric" | "baseline">,
  model: ArrayLike<number>,
  baseline: ArrayLike<number>,
): Figure {
  return {
    ...names,
    value: mean(model),
    baselineValue: mean(baseline),
    cases: model.length,
    standardError: standardError(Float64Array.from(model, (value, place) => value - baseline[place])),
  };
}

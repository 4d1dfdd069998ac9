import type { Metric } from "../../plugin/stores/contract/manifest.js";

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum / values.length;
}

/** Of the mean. Zero for fewer than two values. */
export function standardError(values: ArrayLike<number>): number {
  if (values.length < 2) return 0;
  const centre = mean(values);
  return Math.sqrt(mean(Float64Array.from(values, (value) => (value - centre) ** 2)) / (values.length - 1));
}

const SAMPLE = 100_000;
/** Steps of the golden ratio spread evenly, and never fall in with a period of the rows. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The values of all of `count` rows where they are few, and else of a bounded number from all over. For quantiles. */
export function evenSample(count: number, valueAt: (row: number) => number): Float64Array {
  const sample = new Float64Array(Math.min(count, SAMPLE));
  for (let index = 0; index < sample.length; index++)
    sample[index] = valueAt(count <= SAMPLE ? index : Math.floor(((index * GOLDEN) % 1) * count));
  return sample;
}

/** NDCG@10 of a ranked list, where every relevant item has a gain of 1. */
export function ndcgAtTen<Item>(ranked: readonly Item[], relevant: readonly Item[]): number {
  const gain = (index: number): number => (index < 10 ? 1 / Math.log2(index + 2) : 0);
  const found = ranked.reduce((sum, item, index) => sum + (relevant.includes(item) ? gain(index) : 0), 0);
  return found / relevant.reduce((sum, _, index) => sum + gain(index), 0);
}

/** Compares a model with its baseline from their results on the same cases, of which there is at least one. */
export function metricOf(
  names: Pick<Metric, "task" | "model" | "metric" | "baseline">,
  model: ArrayLike<number>,
  baseline: ArrayLike<number>,
): Metric {
  return {
    ...names,
    value: mean(model),
    baselineValue: mean(baseline),
    cases: model.length,
    standardError: standardError(Float64Array.from(model, (value, index) => value - baseline[index])),
  };
}

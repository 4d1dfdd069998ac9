import { mean, standardError } from "../numeric/statistics.js";

/** At most this many hidden cases are measured in each test. */
export const MOST_CASES = 20_000;

/** A mean over cases, with its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** Methods side by side on the same hidden cases. */
export interface Comparison {
  test:
    | "ratings"
    | "nearest review"
    | "quotes"
    | "last review"
    | "date cut-off"
    | "next in a visit"
    | "cart"
    | "next order"
    | "new items"
    | "search"
    | "paper's protocol";
  cases: number;
  /** Revector's default comes first. */
  methods: { method: string; metrics: Record<string, Estimate> }[];
}

/** Every metric here lies between 0 and `max`. */
export function interval(value: number, error: number, max: number): Estimate {
  return { value, low: Math.max(0, value - 1.96 * error), high: Math.min(max, value + 1.96 * error) };
}

export function estimate(values: ArrayLike<number>, max = Number.POSITIVE_INFINITY): Estimate {
  return interval(mean(values), standardError(values), max);
}

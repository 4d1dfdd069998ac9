import type { Random } from "../../indexer/numeric/random.js";

export function pick<Value>(values: readonly Value[], random: Random): Value {
  return values[Math.floor(random() * values.length)];
}

/** Roughly normal, with mean 0 and standard deviation 1. */
export function normal(random: Random): number {
  return 2 * (random() + random() + random() - 1.5);
}

/** A rank below `count`, by Zipf's law: its chance is proportional to 1 / (rank + head). */
export function zipf(count: number, head: number, random: Random): number {
  return Math.floor(head * ((1 + count / head) ** random() - 1));
}

const STARTS = "Al Bren Cal Dor El Fen Gal Hal Is Jor Kel Lor Mar Nor Os Pel Quen Ros Sol Tor Ul Ver Wen".split(" ");
const MIDDLES = "a e i o u an el in or us ar en il".split(" ");
const ENDS = "vik dale mont wick by holm ford mere ton stad gard low nex ra vo tis don".split(" ");

/** A made-up name for each whole number. They stand for brands and places, and give the text its rare words. */
export function coinedName(number: number): string {
  let middle = "";
  let rest = Math.floor(number / (STARTS.length * ENDS.length));
  for (; rest > 0; rest = Math.floor((rest - 1) / MIDDLES.length)) middle += MIDDLES[(rest - 1) % MIDDLES.length];
  // The two lengths share no factor, so the remainders run through every pair.
  return STARTS[number % STARTS.length] + middle + ENDS[number % ENDS.length];
}

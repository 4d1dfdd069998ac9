// How old each row is, and how much it still counts.

import type { Interactions } from "./interactions.js";

/** The greatest of the values that are numbers, or 0. */
export function latestOf(values: Float32Array | Float64Array): number {
  let latest = 0;
  for (let row = 0; row < values.length; row++) if (values[row] > latest) latest = values[row];
  return latest;
}

/** For each row, the whole days from it to the latest row, or NaN. */
export function agesOf({ day, inputDay }: Interactions): Float32Array {
  const [today, lastInput] = [latestOf(day), latestOf(inputDay)];
  const ages = new Float32Array(day.length);
  for (let row = 0; row < day.length; row++)
    ages[row] = Number.isNaN(day[row]) ? Math.floor(lastInput - inputDay[row]) : today - day[row];
  return ages;
}

/** For each row: 1 on the latest day, half that every `halfLife` days before, and 0 without an age. */
export function fading(ages: Float32Array, halfLife: number): Float32Array {
  const byAge = new Float32Array(Math.min(latestOf(ages) + 1, 20 * halfLife));
  for (let age = 0; age < byAge.length; age++) byAge[age] = 0.5 ** (age / halfLife);
  const faded = new Float32Array(ages.length);
  for (let row = 0; row < ages.length; row++) if (ages[row] < byAge.length) faded[row] = byAge[ages[row]];
  return faded;
}

import { permutation, type Random } from "../../../numeric/random.js";
import { sharedArray } from "../../../numeric/shared-arrays.js";
import type { Ratings } from "./ratings.js";

export const FOLDS = 10;
/** With fewer reviews than this, validation is noise and the defaults stand. */
export const FEWEST_TO_VALIDATE = 50;

export interface Split {
  training: Int32Array;
  held: Int32Array;
}

/** Holds out one tenth of shuffled rows. */
export function foldOf(rows: Int32Array, fold: number): Split {
  const [start, end] = [fold, fold + 1].map((edge) => Math.floor((edge * rows.length) / FOLDS));
  const training = new Int32Array(rows.length - (end - start));
  training.set(rows.subarray(0, start));
  training.set(rows.subarray(end), start);
  return { training, held: rows.slice(start, end) };
}

/** As many folds as it takes to hold out about this many cases. */
export function foldsFor(reviews: number, cases: number): number {
  return Math.min(FOLDS, Math.ceil((cases * FOLDS) / reviews));
}

/** The fold of each review, and how many of the folds are held out in turn. */
export interface Folds {
  of: Uint8Array;
  used: number;
}

export function drawFolds(reviews: number, used: number, random: Random): Folds {
  const of = sharedArray(Uint8Array, reviews);
  for (let row = 0; row < reviews; row++) of[row] = Math.floor(random() * FOLDS);
  return { of, used };
}

/** At most `most` rows, shuffled. Users are drawn whole, so that histories are as long as they really are. */
export function sampleRows({ users, user }: Ratings, most: number, random: Random): Int32Array {
  const rows = permutation(user.length, random);
  if (rows.length <= most) return rows;
  const userDraws = new Float32Array(users).map(random);
  const draws = new Float32Array(user.length).map((_, row) => (user[row] < 0 ? random() : userDraws[user[row]]));
  const highest = draws.toSorted()[most];
  return rows.filter((row) => draws[row] <= highest).slice(0, most);
}

import { type Corpus, pickReviews } from "../../../corpus/corpus.js";

/** The reviews that have a rating, with the users and items up to the last that they name. */
export interface RatedPart extends Pick<Corpus, "users" | "items" | "reviews" | "scale"> {
  /** By row here: the review's number in the corpus. */
  numbers: Int32Array;
  /** By user of the corpus: their number here, or −1. Items keep their numbers. */
  userNumbers: Int32Array;
}

/** All that the rating models see, so that events and unrated reviews change no prediction. */
export function ratedPart(corpus: Corpus): RatedPart {
  const { user, rating } = corpus.reviews;
  const numbers = Int32Array.from(rating.keys()).filter((row) => !Number.isNaN(rating[row]));
  const { users, reviews } = pickReviews(corpus, numbers);
  const userNumbers = new Int32Array(corpus.users.length).fill(-1);
  for (const [row, number] of numbers.entries()) if (user[number] >= 0) userNumbers[user[number]] = reviews.user[row];
  const items = corpus.items.slice(0, 1 + reviews.item.reduce((last, item) => Math.max(last, item), -1));
  return { users, items, reviews, scale: corpus.scale, numbers, userNumbers };
}

/** A column of `width` values for each rated review, laid out by review number, with `filler` for the others. */
export function byReviewNumber(
  { numbers }: RatedPart,
  count: number,
  column: Float32Array,
  filler: number,
): Float32Array {
  if (numbers.length === count) return column;
  const width = column.length / numbers.length;
  const all = new Float32Array(count * width).fill(filler);
  for (const [row, number] of numbers.entries())
    all.set(column.subarray(row * width, (row + 1) * width), number * width);
  return all;
}

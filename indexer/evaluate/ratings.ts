import { inBatches } from "../../plugin/common/async.js";
import { LIMITS } from "../../plugin/common/limits.js";
import type { Engine } from "../../plugin/engine.js";
import { wording } from "../../plugin/explain/sentences.js";
import { groupRows, rowsOf } from "../../plugin/numeric/groups.js";
import type { RatingModelName } from "../../plugin/ratings/rater.js";
import { type Corpus, reviewAt, withReviews } from "../corpus/corpus.js";
import { permutation, type Random } from "../numeric/random.js";
import { mean } from "../numeric/statistics.js";
import { BASELINE, tunedBiases } from "../train/ratings/baseline/biases.js";
import { type Comparison, estimate, MOST_CASES } from "./measures.js";

interface Case {
  user: string;
  item: string;
  rating: number;
  /** Its title and body. */
  text: string;
  /** In the training corpus. */
  numbers: [user: number, item: number];
}

export interface RatingSplit {
  training: Corpus;
  cases: Case[];
}

/** Hides a random tenth. The cases are those of its reviews whose user and item the rest still holds. */
export function hideTenth(corpus: Corpus, random: Random): RatingSplit {
  const { reviews } = corpus;
  const hidden = new Set(
    permutation(reviews.count, random).subarray(0, Math.min(MOST_CASES, Math.floor(reviews.count / 10))),
  );
  const training = withReviews(corpus, (row) => !hidden.has(row));
  const users = new Map(training.users.map((id, user) => [id, user]));
  const items = new Set(training.reviews.item);
  const cases = [...hidden].flatMap((row): Case | [] => {
    const { user = "", item, rating, title, text } = reviewAt(corpus, row);
    const known = users.get(user);
    return known !== undefined && !Number.isNaN(rating) && items.has(reviews.item[row])
      ? { user, item, rating, text: `${title} ${text}`.trim(), numbers: [known, reviews.item[row]] }
      : [];
  });
  return { training, cases };
}

function errorsOf(method: string, cases: readonly Case[], predicted: readonly number[]): Comparison["methods"][number] {
  const errors = cases.map(({ rating }, index) => Math.abs(predicted[index] - rating));
  return { method, metrics: { MSE: estimate(errors.map((error) => error ** 2)), MAE: estimate(errors) } };
}

export async function compareRatings(
  engine: Engine,
  { training, cases }: RatingSplit,
  seed: number,
): Promise<Comparison> {
  const predicted = async (model: RatingModelName): Promise<number[]> => {
    const ratings: number[] = [];
    for await (const batch of inBatches(cases, LIMITS.pairs)) {
      const { predictions } = await engine.predict({ pairs: batch.map(({ user, item }) => ({ user, item })), model });
      ratings.push(...predictions.map(({ rating }) => rating));
    }
    return ratings;
  };
  const biases = tunedBiases(training, seed);
  const overall = mean(training.reviews.rating.filter(Number.isFinite));
  return {
    test: "ratings",
    cases: cases.length,
    methods: [
      errorsOf("Revector", cases, await predicted("blend")),
      errorsOf("TransRev alone", cases, await predicted("transrev")),
      errorsOf(
        BASELINE,
        cases,
        cases.map(({ numbers }) => biases(...numbers)),
      ),
      errorsOf(
        "mean rating",
        cases,
        cases.map(() => overall),
      ),
    ],
  };
}

/** How well the rating of the item's nearest review matches the hidden one, beside any of its reviews with text. */
export async function compareNearestReviews(
  engine: Engine,
  { training, cases }: RatingSplit,
  random: Random,
): Promise<Comparison> {
  const { item, rating } = training.reviews;
  const written = groupRows(
    item.map((number, row) => (wording(reviewAt(training, row)) && !Number.isNaN(rating[row]) ? number : -1)),
    training.items.length,
  );
  const answered: Case[] = [];
  const nearest: number[] = [];
  const drawn: number[] = [];
  for (const hidden of cases) {
    const rows = rowsOf(written, hidden.numbers[1]);
    const [review] = (await engine.nearestReviews({ user: hidden.user, item: hidden.item, limit: 1 })).reviews;
    if (review?.rating === undefined || rows.length === 0) continue;
    answered.push(hidden);
    nearest.push(review.rating);
    drawn.push(rating[rows[Math.floor(random() * rows.length)]]);
  }
  return {
    test: "nearest review",
    cases: answered.length,
    methods: [errorsOf("Revector", answered, nearest), errorsOf("random review", answered, drawn)],
  };
}

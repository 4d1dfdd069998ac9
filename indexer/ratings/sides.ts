import { FEATURE, FEATURES } from "../../plugin/ratings/blend.js";
import type { Shrinkage } from "../../plugin/ratings/effects.js";
import { MARKS } from "../../plugin/ratings/marks.js";
import type { ItemSide } from "../../plugin/ratings/model.js";
import { Predictor } from "../../plugin/ratings/predictor.js";
import type { Regression } from "../../plugin/transrev/regressor.js";
import { NOBODY, type Profile } from "../../plugin/users/profile.js";
import type { Reviews } from "../corpus.js";
import type { Groups } from "../groups.js";
import { seededRandom } from "../random.js";
import { companyOf, coReviewed, type Timelines, timelinesOf } from "./co-reviews.js";
import { fitEffects } from "./effects.js";
import type { Ratings } from "./ratings.js";
import { FOLDS } from "./splits.js";

/** What users and items are learned from, once the words are fixed. Its columns are in shared memory. */
export interface Evidence {
  ratings: Ratings;
  reviews: Pick<Reviews, "user" | "item" | "time" | "rating">;
  histories: Groups;
  /** By review: h, rating − g(h), then its marks. */
  signals: Float32Array;
  shrinkage: Shrinkage;
  regression: Regression;
}

/** Reviews as a model that never saw their ratings predicts them, in standard units. */
export interface Cases {
  rows: Int32Array;
  features: Float32Array;
  transrev: Float32Array;
  biases: Float32Array;
}

function learn(evidence: Evidence, held: Int32Array): { tastes: Float32Array; items: ItemSide; timelines: Timelines } {
  const { ratings, reviews, histories, signals, shrinkage } = evidence;
  const hidden = new Uint8Array(ratings.user.length);
  for (const row of held) hidden[row] = 1;
  const rows = new Int32Array(hidden.length - held.length);
  for (let row = 0, next = 0; row < hidden.length; row++) if (!hidden[row]) rows[next++] = row;
  const { user: tastes, item: effects } = fitEffects(ratings, rows, signals, shrinkage);
  const timelines = timelinesOf(reviews, histories, hidden);
  const links = coReviewed(timelines, ratings.items);
  const stride = shrinkage.item.length + 1;
  const company = companyOf(links, (item) => effects[(item + 1) * stride - 1 - MARKS]);
  return { tastes, items: { effects, coReviewed: links, company }, timelines };
}

/** Every user's taste, back to back, and the item side, from all reviews. */
export function learnSides(evidence: Evidence): { tastes: Float32Array; items: ItemSide } {
  const { tastes, items } = learn(evidence, new Int32Array());
  return { tastes, items };
}

/** Learns both sides without one fold of the reviews, and describes those as the served model would. */
export function outOfFold({ evidence, fold, seed }: { evidence: Evidence; fold: number; seed: number }): Cases {
  const { ratings, regression } = evidence;
  const random = seededRandom(seed);
  const drawn: number[] = [];
  for (let row = 0; row < ratings.user.length; row++) if (Math.floor(random() * FOLDS) === fold) drawn.push(row);
  const held = Int32Array.from(drawn);
  const { tastes, items, timelines } = learn(evidence, held);
  const predictor = new Predictor({ standard: ratings.standard, regression, items });
  const profileOf = (user: number): Profile => {
    const [first, end] = [timelines.starts[user], timelines.starts[user + 1]];
    return {
      taste: tastes.subarray(user * predictor.stride, (user + 1) * predictor.stride),
      items: timelines.item.subarray(first, end),
      ratings: timelines.rating.subarray(first, end),
      times: timelines.time.subarray(first, end),
    };
  };
  const features = new Float32Array(held.length * FEATURES);
  const [transrev, biases] = [new Float32Array(held.length), new Float32Array(held.length)];
  const own = new Float32Array(FEATURES);
  for (const [place, row] of held.entries()) {
    const profile = ratings.user[row] < 0 ? NOBODY : profileOf(ratings.user[row]);
    predictor.describe(profile, ratings.item[row], own);
    features.set(own, place * FEATURES);
    transrev[place] = predictor.transrev(profile, ratings.item[row]);
    // The first mark is the rating, so its two effects are the tuned biases.
    biases[place] = own[FEATURE.user] + own[FEATURE.item];
  }
  return { rows: held, features, transrev, biases };
}

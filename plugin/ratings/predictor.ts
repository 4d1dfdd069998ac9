import { mapYielding } from "../common/async.js";
import { slicesOf } from "../numeric/groups.js";
import { EMPTY_PROFILE, type Profile } from "../users/history.js";
import { loadKernelWith } from "../wasm/load.js";
import { FEATURES, REVIEW_FEATURES } from "./kernel-constants.js";
import type { Blend, ItemRatingModel, RatingModel } from "./model.js";
import { type RatingScaler, standardise } from "./scaler.js";
import { padded, type Regression } from "./transrev/regressor.js";

/** Only this many of a user's latest ratings are compared with an item. */
const RECENT = 200;
const COPIED_AT_ONCE = 256;
const ZEROS = new Float32Array(FEATURES);
const NO_BLEND: Blend = { low: ZEROS, high: ZEROS, centre: ZEROS, weights: new Float32Array(FEATURES ** 2) };

/** What the rating model reads of a user. Entries without a rating are passed over. */
export type RatedHistory = Pick<Profile, "taste" | "items" | "ratings">;

/** Each function takes an item's `rowOf`, and predicts for the user last set. */
interface PredictorKernel {
  setUp(dimensions: number, stride: number, factors: number, b0: number): void;
  transrev(row: number): number;
  latent(row: number): number;
  writeFeatures(row: number): void;
  blend(row: number): number;
}

type PredictorModel = Pick<RatingModel, "scaler" | "regression" | "items" | "blend">;

function instantiate(
  { w, b0 }: Regression,
  { coReviewed, factors, neighbourBiases }: ItemRatingModel,
  blend = NO_BLEND,
) {
  const [count, links] = [neighbourBiases.length, coReviewed.items.length];
  const stride = w.length + REVIEW_FEATURES + 2;
  // Two rows follow the items': one of zeros, and one for an item that is new.
  const { run, arrays } = loadKernelWith<PredictorKernel>("predictor")({
    ...blend,
    features: ZEROS,
    taste: [Float32Array, stride + factors.length],
    rated: [Float32Array, count],
    effects: [Float32Array, (count + 2) * stride],
    neighbourBiases: [Float32Array, count + 2],
    itemFactors: [Float32Array, (count + 2) * factors.length],
    linkStarts: [Int32Array, count + 3],
    linkItems: [Int32Array, links],
    linkStrengths: [Uint16Array, links],
    w,
    h: [Float32Array, padded(w.length)],
  });
  run.setUp(w.length, stride, factors.length, b0);
  arrays.linkStarts.fill(links, count);
  return { run, arrays, stride };
}

/** Predicts in standard units. Training and serving share it, so the blend is fitted on the features that it gets. */
export class Predictor {
  readonly run: PredictorKernel;
  readonly arrays: ReturnType<typeof instantiate>["arrays"];
  /** The length of an item's row, and of a taste without its factors. */
  readonly stride: number;
  private readonly scaler: RatingScaler;
  private readonly trained: Uint8Array;
  private user: RatedHistory = EMPTY_PROFILE;
  /** The items that have a rating in `rated`. */
  private readonly entered = new Int32Array(RECENT);
  private enteredCount = 0;

  /** With `isEmpty`, the items are not copied in: `load` does that in slices. */
  constructor({ scaler, regression, items, blend }: PredictorModel, { isEmpty = false } = {}) {
    const { run, arrays, stride } = instantiate(regression, items, blend);
    this.run = run;
    this.arrays = arrays;
    this.stride = stride;
    this.scaler = scaler;
    this.trained = new Uint8Array(items.neighbourBiases.length);
    if (!isEmpty) this.copyItems(items, 0, this.trained.length);
  }

  /** As the constructor, but other calls are answered meanwhile. */
  static async load(model: PredictorModel): Promise<Predictor> {
    const predictor = new Predictor(model, { isEmpty: true });
    await mapYielding(slicesOf(predictor.trained.length, COPIED_AT_ONCE), ([start, end]) =>
      predictor.copyItems(model.items, start, end),
    );
    return predictor;
  }

  wasTrainedOn(item: number): boolean {
    return item >= 0 && item < this.trained.length && this.trained[item] === 1;
  }

  /** The row of an item. `learned` stands in for one that training never saw, until the next call. */
  rowOf(item: number, learned?: Float32Array): number {
    if (!learned) return this.wasTrainedOn(item) ? item : this.trained.length;
    this.arrays.effects.set(learned, (this.trained.length + 1) * this.stride);
    return this.trained.length + 1;
  }

  setUser(user: RatedHistory): void {
    if (user === this.user) return;
    if (user.taste) this.arrays.taste.set(user.taste);
    else this.arrays.taste.fill(0);
    this.writeRatings(user);
    this.user = user;
  }

  private copyItems(
    { effects, neighbourBiases, coReviewed, factors }: ItemRatingModel,
    start: number,
    end: number,
  ): void {
    const { arrays, stride } = this;
    const [firstLink, endLink] = [coReviewed.starts[start], coReviewed.starts[end]];
    arrays.effects.set(effects.subarray(start * stride, end * stride), start * stride);
    arrays.linkItems.set(coReviewed.items.subarray(firstLink, endLink), firstLink);
    arrays.linkStrengths.set(coReviewed.strengths.subarray(firstLink, endLink), firstLink);
    for (let item = start; item < end; item++) {
      arrays.rated[item] = Number.NaN;
      arrays.neighbourBiases[item] = neighbourBiases[item];
      arrays.linkStarts[item] = coReviewed.starts[item];
      for (let at = 0; at < factors.length; at++)
        arrays.itemFactors[item * factors.length + at] = factors[at].items[item];
      this.trained[item] = Number(effects[(item + 1) * stride - 1] > 0);
    }
  }

  /** Puts a user's latest ratings in `rated`, in place of the last user's. */
  private writeRatings({ items, ratings }: RatedHistory): void {
    const { entered, scaler } = this;
    const { rated } = this.arrays;
    for (let index = 0; index < this.enteredCount; index++) rated[entered[index]] = Number.NaN;
    let count = 0;
    for (let index = items.length - 1; index >= 0 && count < RECENT; index--) {
      const item = items[index];
      const rating = ratings[index];
      if (Number.isNaN(rating) || !this.wasTrainedOn(item)) continue;
      rated[item] = standardise(scaler, rating);
      entered[count++] = item;
    }
    this.enteredCount = count;
  }
}

import { RevectorError } from "../common/errors.js";
import type { Generation } from "../generation/generation.js";
import { rowOf } from "../numeric/vectors.js";
import type { Scale } from "../stores/contract/manifest.js";
import { EMPTY_PROFILE, type Profile } from "../users/history.js";
import { solveEffects, updateEffects } from "./effects.js";
import { type Factor, residualsOf, solveUserFactor, subtractFactor } from "./factors.js";
import { RATING_MODEL } from "./model.js";
import { Predictor } from "./predictor.js";
import { type EncodedText, type RatedText, ReviewEncoder, type ReviewText } from "./review-encoder.js";
import { biasAt } from "./review-features.js";
import { onScale, standardise } from "./scaler.js";

export type { RatedText };
export type RatingModelName = "blend" | "transrev";

/** A trained user, some of whose reviews may no longer count. */
interface Revision {
  taste: Float32Array;
  kept: readonly Pick<RatedText, "item" | "rating">[];
  removed: readonly RatedText[];
}

/** The rating models pass over a review without a rating. */
function isRated({ rating }: Pick<RatedText, "rating">): boolean {
  return Number.isFinite(rating);
}

/**
 * The rating model of one generation. Ratings are on the shop's scale and inside it. An item number that the model
 * does not know, −1 included, and a profile without a taste get the best fallback.
 */
export class Rater {
  readonly scale: Scale;
  /** Of review, user and item vectors. */
  readonly dimensions: number;

  /** `newItems` has the effects of items that training saw no review of. */
  constructor(
    private readonly encoder: ReviewEncoder,
    private readonly predictor: Predictor,
    private readonly factors: readonly Factor[],
    private readonly newItems: ReadonlyMap<number, Float32Array> = new Map(),
  ) {
    const { scaler, regression } = encoder.model;
    this.scale = { min: scaler.min, max: scaler.max };
    this.dimensions = regression.w.length;
  }

  knowsItem(item: number): boolean {
    return this.predictor.wasTrainedOn(item) || this.newItems.has(item);
  }

  rate(profile: Profile, item: number, model: RatingModelName = "blend"): number {
    const { run } = this.predictor;
    this.predictor.setUser(profile);
    const row = this.rowOf(item);
    return onScale(this.encoder.model.scaler, model === "blend" ? run.blend(row) : run.transrev(row));
  }

  /** e_i − e_u: the vector of the review that this user would write. */
  expectedReview({ taste }: Profile, item: number): Float32Array {
    const own = this.effectsOfItem(item).subarray(0, this.dimensions);
    return own.map((value, at) => (taste ? taste[at] : 0) + value);
  }

  /** e_u. Zero for a profile without a taste. */
  userVector(profile: Profile): Float32Array {
    return this.expectedReview(profile, -1).map((value) => 0 - value);
  }

  /** e_i. Undefined for an item that the model does not know. */
  itemVector(item: number): Float32Array | undefined {
    return this.knowsItem(item) ? this.expectedReview(EMPTY_PROFILE, item) : undefined;
  }

  read(texts: readonly ReviewText[]): Promise<EncodedText[]> {
    return this.encoder.encode(texts);
  }

  /** The taste that these reviews, with any that were kept of an `earlier` taste, give their author without retraining. */
  async foldIn(reviews: readonly RatedText[], earlier?: Revision): Promise<Float32Array> {
    const [added, removed] = await Promise.all([this.solveUser(reviews), this.solveUser(earlier?.removed ?? [])]);
    const effects = earlier ? updateEffects(this.encoder.model.shrinkage.user, earlier.taste, added, removed) : added;
    const rated = [...(earlier?.kept ?? []), ...reviews].filter(isRated);
    return Float32Array.of(...effects, ...this.userFactors(biasAt(effects, 0, effects.length), rated));
  }

  /** This model, with each of the reviews' items that training never saw learned from them alone, as if by guests. */
  async withNewItems(all: readonly RatedText[]): Promise<Rater> {
    const { encoder, predictor } = this;
    const reviews = all.filter(isRated).filter(({ item }) => item >= 0 && !predictor.wasTrainedOn(item));
    const indexes = new Map([...new Set(reviews.map(({ item }) => item))].map((item, index) => [item, index]));
    const of = Int32Array.from(reviews, ({ item }) => indexes.get(item) as number);
    const effects = new Float32Array(indexes.size * predictor.stride);
    const guests = { of: of.map(() => -1), effects: new Float32Array() };
    solveEffects({ of, effects }, encoder.model.shrinkage.item, guests, await encoder.targets(reviews));
    const newItems = new Map(this.newItems);
    for (const [item, index] of indexes) newItems.set(item, rowOf(effects, predictor.stride, index));
    return new Rater(encoder, predictor, this.factors, newItems);
  }

  private rowOf(item: number): number {
    return this.predictor.rowOf(item, this.newItems.get(item));
  }

  private effectsOfItem(item: number): Float32Array {
    return rowOf(this.predictor.arrays.effects, this.predictor.stride, this.rowOf(item));
  }

  private async solveUser(all: readonly RatedText[]): Promise<Float32Array> {
    const reviews = all.filter(isRated);
    const { stride, arrays } = this.predictor;
    const user = { of: new Int32Array(reviews.length), effects: new Float32Array(stride) };
    const items = { of: Int32Array.from(reviews, ({ item }) => this.predictor.rowOf(item)), effects: arrays.effects };
    solveEffects(user, this.encoder.model.shrinkage.user, items, await this.encoder.targets(reviews));
    return user.effects;
  }

  /** p_u for each factor. */
  private userFactors(bias: number, rated: Revision["kept"]): number[] {
    const { predictor } = this;
    const item = Int32Array.from(rated, (each) => (predictor.wasTrainedOn(each.item) ? each.item : -1));
    const rating = Float32Array.from(rated, (each) => standardise(this.encoder.model.scaler, each.rating));
    let residuals = residualsOf(
      { user: new Int32Array(item.length), item, rating },
      Int32Array.from(item.keys()),
      (_, own) => bias + biasAt(predictor.arrays.effects, own, predictor.stride),
    );
    return this.factors.map((factor) => {
      const own = solveUserFactor(factor, residuals, 1);
      residuals = subtractFactor(residuals, own, factor);
      return own[0];
    });
  }
}

export async function loadRater(generation: Generation): Promise<Rater> {
  const { items, ...model } = await generation.whole(RATING_MODEL);
  return new Rater(new ReviewEncoder(generation, model), await Predictor.load({ ...model, items }), items.factors);
}

export function raterOf({ rater }: { rater: Rater | undefined }): Rater {
  if (rater) return rater;
  throw new RevectorError("no-model", "There is no rating model: this generation was built without --reviews.");
}

export function checkRating(rating: number, { min, max }: Scale, field: string): void {
  if (rating < min || rating > max) {
    throw new RevectorError("invalid", `${field}: ${rating} is outside the rating scale, ${min} to ${max}.`);
  }
}

import { Regressor } from "../transrev/regressor.js";
import { NOBODY, type Profile } from "../users/profile.js";
import { blender, FEATURE } from "./blend.js";
import { biasAt, MARKS } from "./marks.js";
import { FULL_STRENGTH, type Predictive } from "./model.js";
import { standardise } from "./standard.js";

/** Only this many of the latest items of a history are compared with an item. A place among them fits in a byte. */
const RECENT = 200;
/** Co-review links of this total weight count as much as knowing nothing. */
const LINK_SHRINKAGE = 0.3;
/** A count n becomes the feature FEW / (FEW + n), which stays bounded. */
const FEW = 5;

/** Predicts in standard units. Training and serving share it, so the blend is fitted on the features that it gets. */
export class Predictor {
  readonly regressor: Regressor;
  /** Of an item's row, and of a taste without its factors. */
  readonly stride: number;
  private readonly unknown: Float32Array;
  private readonly blend: ReturnType<typeof blender> | undefined;
  /** By item: how far from the end of `placed`'s history it stands, or 0. */
  private readonly places: Uint8Array;
  private placed = NOBODY;
  /** Written only so that the compiler keeps the reads of `preload`. */
  private readonly preloaded = new Float64Array(1);
  /** By item. A copy that is small enough to stay in the processor's cache. */
  private readonly biases: Float32Array;

  constructor(
    private readonly model: Predictive,
    /** The rows of items that training saw no review of. */
    readonly newItems: ReadonlyMap<number, Float32Array> = new Map(),
  ) {
    this.regressor = new Regressor(model.regression);
    this.stride = model.regression.w.length + 1 + MARKS + 1;
    this.unknown = new Float32Array(this.stride);
    this.blend = model.blend && blender(model.blend);
    this.places = new Uint8Array(model.items.company.length);
    this.biases = model.items.company.map((_, item) => biasAt(model.items.effects, item, this.stride));
  }

  wasTrainedOn(item: number): boolean {
    return item >= 0 && item < this.places.length && this.model.items.effects[(item + 1) * this.stride - 1] > 0;
  }

  /** g(e_i − e_u). Leaves e_i − e_u in `regressor.h`. */
  transrev({ taste = this.unknown }: Profile, item: number): number {
    return this.wasTrainedOn(item)
      ? this.regressor.predict(taste, 0, this.model.items.effects, item * this.stride)
      : this.regressor.predict(taste, 0, this.newItems.get(item) ?? this.unknown, 0);
  }

  /**
   * Reads a little of all that these pairs will need. A prediction mostly waits for memory, and in so short a loop the
   * waits overlap, which saves a fifth of a batch's time.
   */
  preload(profiles: readonly Profile[], items: ArrayLike<number>, start: number, end: number): void {
    const { effects, coReviewed } = this.model.items;
    const { stride } = this;
    let sum = 0;
    for (let pair = start; pair < end; pair++) {
      const { taste, items: history } = profiles[pair];
      const item = items[pair];
      if (taste && history.length > 0) sum += taste[0] + taste[stride - 1] + history[0];
      if (item < 0 || item >= this.places.length) continue;
      sum += effects[item * stride] + effects[(item + 1) * stride - 1];
      const [first, last] = [coReviewed.starts[item], coReviewed.starts[item + 1] - 1];
      if (last >= first)
        sum += coReviewed.items[first] + coReviewed.items[(first + last) >> 1] + coReviewed.items[last];
    }
    this.preloaded[0] = sum;
  }

  /** Σ p_u × q_i */
  leaning({ taste }: Profile, item: number): number {
    const { factors } = this.model.items;
    if (factors.length === 0 || !taste || !this.wasTrainedOn(item)) return 0;
    let sum = 0;
    for (let at = 0; at < factors.length; at++) sum += taste[this.stride + at] * factors[at].items[item];
    return sum;
  }

  blended(profile: Profile, item: number): number {
    const rating = this.transrev(profile, item) + this.leaning(profile, item);
    if (!this.blend) return rating;
    this.describe(profile, item, this.blend.features);
    return rating + this.blend.correction();
  }

  /** Writes the blend's features. */
  describe(profile: Profile, item: number, features: Float32Array): void {
    const { effects, company } = this.model.items;
    const trained = this.wasTrainedOn(item);
    features[0] = 1;
    this.describeSide(profile.taste ?? this.unknown, 0, features, FEATURE.user);
    if (trained) this.describeSide(effects, item * this.stride, features, FEATURE.item);
    else this.describeSide(this.newItems.get(item) ?? this.unknown, 0, features, FEATURE.item);
    features[FEATURE.company] = trained ? company[item] : 0;
    features[FEATURE.linkResidual] = features[FEATURE.linkWeight] = 0;
    if (trained) this.describeLinks(profile, item, features);
  }

  private describeSide(rows: Float32Array, start: number, features: Float32Array, first: number): void {
    const marks = start + this.stride - 1 - MARKS;
    for (let mark = 0; mark < MARKS; mark++) features[first + mark] = rows[marks + mark];
    features[first + MARKS] = FEW / (FEW + rows[marks + MARKS]);
  }

  private describeLinks(profile: Profile, item: number, features: Float32Array): void {
    const { places, biases } = this;
    const { starts, items, strengths } = this.model.items.coReviewed;
    if (profile !== this.placed) {
      this.place(this.placed, 0);
      this.place(profile, 1);
      this.placed = profile;
    }
    const userBias = features[FEATURE.user];
    let residuals = 0;
    let weights = 0;
    for (let link = starts[item], end = starts[item + 1]; link < end; link++) {
      const other = items[link];
      if (places[other] === 0) continue;
      const rating = standardise(this.model.standard, profile.ratings[profile.items.length - places[other]]);
      if (Number.isNaN(rating)) continue;
      const weight = strengths[link] / FULL_STRENGTH;
      residuals += weight * (rating - userBias - biases[other]);
      weights += weight;
    }
    features[FEATURE.linkResidual] = residuals / (weights + LINK_SHRINKAGE);
    features[FEATURE.linkWeight] = weights / (weights + LINK_SHRINKAGE);
  }

  private place({ items }: Profile, present: 0 | 1): void {
    const { places } = this;
    for (let back = Math.min(RECENT, items.length); back > 0; back--) {
      const item = items[items.length - back];
      if (item >= 0 && item < places.length) places[item] = present * back;
    }
  }
}

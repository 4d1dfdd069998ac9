import type { Generation } from "../generation/generation.js";
import { NOBODY } from "../users/profile.js";
import { solveSide } from "./effects.js";
import { explain, residualsOf, usersOn } from "./factors.js";
import { biasAt } from "./marks.js";
import { RATING_MODEL, type RatingModel } from "./model.js";
import { readTexts, signalsOf } from "./opinions.js";
import { Predictor } from "./predictor.js";
import type { Rater } from "./rater.js";
import { onScale, standardise } from "./standard.js";

/** The rows of this many pairs fit in the processor's nearest cache. */
const PRELOADED = 64;

export async function loadRater(generation: Generation): Promise<Rater> {
  const model = await generation.whole(RATING_MODEL);
  return raterOf(generation, model, new Predictor(model));
}

function raterOf(generation: Generation, model: RatingModel, predictor: Predictor): Rater {
  const { standard, shrinkage } = model;
  const { regressor, stride, newItems } = predictor;
  const reader = { generation, model, regressor };
  const dimensions = regressor.h.length;
  const knowsItem = (item: number): boolean => predictor.wasTrainedOn(item) || newItems.has(item);
  const expectedReview: Rater["expectedReview"] = (profile, item) => {
    predictor.transrev(profile, item);
    return regressor.h.slice();
  };
  return {
    scale: { min: standard.min, max: standard.max },
    dimensions,
    knowsItem,
    expectedReview,
    userVector: (profile) => expectedReview(profile, -1).map((value) => 0 - value),
    itemVector: (item) => (knowsItem(item) ? expectedReview(NOBODY, item) : undefined),
    read: (texts) => readTexts(reader, texts),
    ratingsBy: async (profile) => (item) => onScale(standard, predictor.blended(profile, item)),

    async ratePairs(profiles, items, name) {
      const ratings = new Float64Array(items.length);
      for (let pair = 0; pair < ratings.length; pair++) {
        if (pair % PRELOADED === 0) predictor.preload(profiles, items, pair, Math.min(pair + PRELOADED, items.length));
        const profile = profiles[pair];
        const value =
          name === "blend" ? predictor.blended(profile, items[pair]) : predictor.transrev(profile, items[pair]);
        ratings[pair] = onScale(standard, value);
      }
      return ratings;
    },

    async foldIn(opinions) {
      const user = { of: new Int32Array(opinions.length), effects: new Float32Array(stride) };
      const of = Int32Array.from(opinions, ({ item }) => (predictor.wasTrainedOn(item) ? item : -1));
      const items = { of, effects: model.items.effects };
      const rows = Int32Array.from(of.keys());
      solveSide(user, shrinkage.user, items, await signalsOf(reader, opinions), rows);
      const rating = Float32Array.from(opinions, (opinion) => standardise(standard, opinion.rating));
      const biases = (_: number, item: number): number =>
        biasAt(user.effects, 0, stride) + biasAt(items.effects, item, stride);
      let residuals = residualsOf({ user: user.of, item: of, rating }, rows, biases);
      const leanings = model.items.factors.map((factor) => {
        const own = usersOn(factor, residuals, 1);
        residuals = explain(residuals, own, factor);
        return own[0];
      });
      return Float32Array.of(...user.effects, ...leanings);
    },

    async withNewItems(all) {
      const opinions = all.filter(({ item }) => item >= 0 && !predictor.wasTrainedOn(item));
      if (opinions.length === 0) return raterOf(generation, model, predictor);
      const places = new Map([...new Set(opinions.map(({ item }) => item))].map((item, place) => [item, place]));
      const of = Int32Array.from(opinions, ({ item }) => places.get(item) as number);
      const effects = new Float32Array(places.size * stride);
      const guests = { of: of.map(() => -1), effects: new Float32Array() };
      solveSide({ of, effects }, shrinkage.item, guests, await signalsOf(reader, opinions), Int32Array.from(of.keys()));
      const rows = new Map(newItems);
      for (const [item, place] of places) rows.set(item, effects.subarray(place * stride, (place + 1) * stride));
      return raterOf(generation, model, new Predictor(model, rows));
    },
  };
}

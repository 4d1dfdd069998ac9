import type { Generation } from "../generation/generation.js";
import { Regressor } from "../transrev/regressor.js";
import { NOBODY } from "../users/profile.js";
import { type Side, solveSide, totalsOf } from "./effects.js";
import { explain, type Factor, residualsOf, usersOn } from "./factors.js";
import { biasAt } from "./marks.js";
import { RATING_MODEL, type RatingModel } from "./model.js";
import { readTexts, signalsOf } from "./opinions.js";
import { Predictor } from "./predictor.js";
import type { Opinion, Rater } from "./rater.js";
import { ROSTER_BYTES, Roster } from "./roster.js";
import { onScale, standardise } from "./standard.js";

/** What all raters of one generation share. */
interface Stored {
  generation: Generation;
  model: Omit<RatingModel, "items">;
  factors: Factor[];
  regressor: Regressor;
  predictor: Predictor;
  roster: Roster;
}

export async function loadRater(generation: Generation): Promise<Rater> {
  const { items, ...model } = await generation.whole(RATING_MODEL);
  const predictor = new Predictor({ ...model, items }, ROSTER_BYTES);
  const [regressor, roster] = [new Regressor(model.regression), new Roster(predictor)];
  return raterOf({ generation, model, factors: items.factors, regressor, predictor, roster }, new Map());
}

/** `newItems` has the rows of items that training saw no review of. */
function raterOf(stored: Stored, newItems: ReadonlyMap<number, Float32Array>): Rater {
  const { model, factors, predictor, roster } = stored;
  const { standard, shrinkage } = model;
  const { run, stride, batch } = predictor;
  const dimensions = model.regression.w.length;
  const knowsItem = (item: number): boolean => predictor.wasTrainedOn(item) || newItems.has(item);
  const rowOf = (item: number): number => predictor.rowOf(item, newItems.size > 0 ? newItems.get(item) : undefined);
  const expectedReview: Rater["expectedReview"] = ({ taste }, item) => {
    const [vector, row] = [new Float32Array(dimensions), rowOf(item) * stride];
    for (let at = 0; at < dimensions; at++) vector[at] = (taste ? taste[at] : 0) + predictor.effects[row + at];
    return vector;
  };
  const sideOf = async (of: Int32Array, count: number, opinions: readonly Opinion[]): Promise<Side> => ({
    of,
    effects: totalsOf(of, count, await signalsOf(stored, opinions), stride - 1, Int32Array.from(of.keys())),
  });
  return {
    scale: { min: standard.min, max: standard.max },
    dimensions,
    knowsItem,
    expectedReview,
    userVector: (profile) => expectedReview(profile, -1).map((value) => 0 - value),
    itemVector: (item) => (knowsItem(item) ? expectedReview(NOBODY, item) : undefined),
    read: (texts) => readTexts(stored, texts),
    rate: (profile, item) => onScale(standard, run.blended(predictor.seatOf(profile), rowOf(item))),

    rateAll: (users, items, name, describe) =>
      roster.seat(users, () => {
        for (let place = 0; place < items.length; place++) batch.items[place] = predictor.rowOf(items[place]);
        run.rateAll(items.length, name === "blend");
        const rateOne = name === "blend" ? run.blended : run.transrev;
        return items.map((item, place) => {
          const seat = batch.seats[place];
          const value = newItems.size > 0 && newItems.has(item) ? rateOne(seat, rowOf(item)) : batch.ratings[place];
          return describe(place, onScale(standard, value), seat !== roster.nobody);
        });
      }),

    async foldIn(opinions) {
      const user = await sideOf(new Int32Array(opinions.length), 1, opinions);
      const of = Int32Array.from(opinions, ({ item }) => (predictor.wasTrainedOn(item) ? item : -1));
      const items = { of, effects: predictor.effects };
      const rows = Int32Array.from(of.keys());
      solveSide(user, shrinkage.user, items);
      const rating = Float32Array.from(opinions, (opinion) => standardise(standard, opinion.rating));
      const biases = (_: number, item: number): number =>
        biasAt(user.effects, 0, stride) + biasAt(items.effects, item, stride);
      let residuals = residualsOf({ user: user.of, item: of, rating }, rows, biases);
      const leanings = factors.map((factor) => {
        const own = usersOn(factor, residuals, 1);
        residuals = explain(residuals, own, factor);
        return own[0];
      });
      return Float32Array.of(...user.effects, ...leanings);
    },

    async withNewItems(all) {
      const opinions = all.filter(({ item }) => item >= 0 && !predictor.wasTrainedOn(item));
      if (opinions.length === 0) return raterOf(stored, newItems);
      const places = new Map([...new Set(opinions.map(({ item }) => item))].map((item, place) => [item, place]));
      const of = Int32Array.from(opinions, ({ item }) => places.get(item) as number);
      const items = await sideOf(of, places.size, opinions);
      solveSide(items, shrinkage.item);
      const rows = new Map(newItems);
      for (const [item, place] of places) rows.set(item, items.effects.subarray(place * stride, (place + 1) * stride));
      return raterOf(stored, rows);
    },
  };
}

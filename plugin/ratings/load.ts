import type { Generation } from "../generation/generation.js";
import { EMPTY_PROFILE } from "../users/history.js";
import { foldIn, itemRows, type Stored } from "./fold-in.js";
import { RATING_MODEL } from "./model.js";
import { Predictor } from "./predictor.js";
import type { Rater } from "./rater.js";
import { readTexts } from "./review-encoder.js";
import { Roster, rosterBytes } from "./roster.js";
import { onScale } from "./scaler.js";
import { Regressor } from "./transrev/regressor.js";

export async function loadRater(generation: Generation): Promise<Rater> {
  const { items, ...model } = await generation.whole(RATING_MODEL);
  const predictor = new Predictor({ ...model, items }, rosterBytes(generation.manifest.counts));
  const stored = { generation, model, factors: items.factors, regressor: new Regressor(model.regression), predictor };
  return raterOf(stored, new Roster(predictor), new Map());
}

/** `newItems` has the rows of items that training saw no review of. */
function raterOf(stored: Stored, roster: Roster, newItems: ReadonlyMap<number, Float32Array>): Rater {
  const { model, predictor } = stored;
  const { standard } = model;
  const { run, stride, batch } = predictor;
  const dimensions = model.regression.w.length;
  const knowsItem = (item: number): boolean => predictor.wasTrainedOn(item) || newItems.has(item);
  const rowOf = (item: number): number => predictor.rowOf(item, newItems.size > 0 ? newItems.get(item) : undefined);
  const expectedReview: Rater["expectedReview"] = ({ taste }, item) => {
    const [vector, row] = [new Float32Array(dimensions), rowOf(item) * stride];
    for (let at = 0; at < dimensions; at++) vector[at] = (taste ? taste[at] : 0) + predictor.effects[row + at];
    return vector;
  };
  return {
    scale: { min: standard.min, max: standard.max },
    dimensions,
    knowsItem,
    expectedReview,
    userVector: (profile) => expectedReview(profile, -1).map((value) => 0 - value),
    itemVector: (item) => (knowsItem(item) ? expectedReview(EMPTY_PROFILE, item) : undefined),
    read: (texts) => readTexts(stored, texts),
    rate: (profile, item) => onScale(standard, run.blended(predictor.seatOf(profile), rowOf(item))),

    rateAll: (users, items, name, describe) =>
      roster.seat(users, () => {
        for (let index = 0; index < items.length; index++) batch.items[index] = predictor.rowOf(items[index]);
        run.rateAll(items.length, name === "blend");
        const rateOne = name === "blend" ? run.blended : run.transrev;
        return items.map((item, index) => {
          const seat = batch.seats[index];
          const value = newItems.size > 0 && newItems.has(item) ? rateOne(seat, rowOf(item)) : batch.ratings[index];
          return describe(index, onScale(standard, value), seat !== roster.nobody);
        });
      }),

    foldIn: (opinions, earlier) => foldIn(stored, opinions, earlier),

    async withNewItems(all) {
      const opinions = all.filter(({ item }) => item >= 0 && !predictor.wasTrainedOn(item));
      return raterOf(stored, roster, new Map([...newItems, ...(await itemRows(stored, opinions))]));
    },
  };
}

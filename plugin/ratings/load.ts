import type { Generation } from "../generation/generation.js";
import { Regressor } from "../transrev/regressor.js";
import { writeSignals } from "../transrev/signals.js";
import { termsOf, WORDS } from "../transrev/terms.js";
import type { Profile } from "../users/profile.js";
import { solveSide } from "./effects.js";
import { RATING_MODEL, type RatingModel } from "./model.js";
import type { Opinion, Rater, Reading } from "./rater.js";
import { onScale, standardise } from "./standard.js";

export async function loadRater(generation: Generation): Promise<Rater> {
  return raterOf(generation, await generation.whole(RATING_MODEL));
}

function raterOf(generation: Generation, model: RatingModel): Rater {
  const { standard, items, reviewed } = model;
  const regressor = new Regressor(model.regression);
  const dimensions = regressor.h.length;
  const width = dimensions + 1;
  const none = new Float32Array(width);
  const knowsItem = (item: number): boolean => reviewed[item] === 1;
  const rate = ({ taste = none }: Profile, item: number): number =>
    onScale(
      standard,
      knowsItem(item) ? regressor.predict(taste, 0, items, item * width) : regressor.predict(taste, 0, none, 0),
    );
  const read = async (texts: readonly { title: string; text: string }[]): Promise<Reading[]> => {
    const terms = texts.map((text) => termsOf(text, model.cutting));
    const rows = await generation.read(WORDS, terms.flat());
    let next = 0;
    return terms.map(({ length }) => {
      next += length;
      const vectors = rows.slice(next - length, next).flatMap((row) => (row ? [row.vector] : []));
      regressor.setWords(vectors, vectors.length);
      return { vector: regressor.embed([...vectors.keys()]).slice(), rating: onScale(standard, regressor.g()) };
    });
  };
  const signalsOf = async (opinions: readonly Opinion[]): Promise<Float32Array> => {
    const signals = new Float32Array(opinions.length * width);
    for (const [row, { vector }] of (await read(opinions)).entries()) {
      regressor.h.set(vector);
      writeSignals(regressor, standardise(standard, opinions[row].rating), signals, row * width);
    }
    return signals;
  };
  return {
    scale: { min: standard.min, max: standard.max },
    dimensions,
    knowsItem,
    read,
    ratePairs: async (profiles, targets) => profiles.map((profile, place) => rate(profile, targets[place])),
    ratingsBy: async (profile) => (item) => rate(profile, item),
    expectedReview(profile, item) {
      rate(profile, item);
      return regressor.h.slice();
    },
    userVector: ({ taste = none }) => taste.slice(0, dimensions).map((value) => 0 - value),
    itemVector: (item) => (knowsItem(item) ? items.slice(item * width, item * width + dimensions) : undefined),
    async foldIn(opinions) {
      const rows = Int32Array.from(opinions.keys());
      const of = Int32Array.from(opinions, ({ item }) => (knowsItem(item) ? item : -1));
      const side = { size: 1, of: new Int32Array(rows.length), shrinkage: model.shrinkage.user };
      return solveSide(side, { of, effects: items }, await signalsOf(opinions), rows);
    },
    async withNewItems(all) {
      const opinions = all.filter(({ item }) => item >= 0 && !knowsItem(item));
      const of = Int32Array.from(opinions, ({ item }) => item);
      const size = of.reduce((most, item) => Math.max(most, item + 1), reviewed.length);
      const nobody = { of: of.map(() => -1), effects: none };
      const side = { size, of, shrinkage: model.shrinkage.item };
      const grown = solveSide(side, nobody, await signalsOf(opinions), Int32Array.from(of.keys()));
      for (let at = 0; at < items.length; at++) grown[at] += items[at];
      const known = new Uint8Array(size);
      known.set(reviewed);
      for (const item of of) known[item] = 1;
      return raterOf(generation, { ...model, items: grown, reviewed: known });
    },
  };
}

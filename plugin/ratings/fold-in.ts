import { revised, solveSide } from "./effects.js";
import { explain, type Factor, residualsOf, usersOn } from "./factors.js";
import type { Predictor } from "./predictor.js";
import type { RatedText, Revision } from "./rater.js";
import { type ReviewEncoder, reviewTargets } from "./review-encoder.js";
import { biasAt } from "./review-features.js";
import { standardise } from "./scaler.js";

/** The stored rating model, ready for use. */
export interface Stored extends ReviewEncoder {
  factors: Factor[];
  predictor: Predictor;
}

async function effectsOf(stored: Stored, opinions: readonly RatedText[]): Promise<Float32Array> {
  const { predictor, model } = stored;
  const { stride } = predictor;
  const user = { of: new Int32Array(opinions.length), effects: new Float32Array(stride) };
  if (opinions.length === 0) return user.effects;
  const items = { of: user.of.map((_, index) => index), effects: new Float32Array(opinions.length * stride) };
  for (const [index, { item }] of opinions.entries()) {
    const row = predictor.rowOf(item) * stride;
    items.effects.set(predictor.effects.subarray(row, row + stride), index * stride);
  }
  solveSide(user, model.shrinkage.user, items, await reviewTargets(stored, opinions));
  return user.effects;
}

/** p_u for each factor. */
function leaningsOf({ predictor, model, factors }: Stored, bias: number, rated: Revision["kept"]): number[] {
  if (factors.length === 0) return [];
  const item = Int32Array.from(rated, (each) => (predictor.wasTrainedOn(each.item) ? each.item : -1));
  const rating = Float32Array.from(rated, (each) => standardise(model.standard, each.rating));
  const biases = (_: number, own: number): number => bias + biasAt(predictor.effects, own, predictor.stride);
  let residuals = residualsOf(
    { user: new Int32Array(item.length), item, rating },
    Int32Array.from(item.keys()),
    biases,
  );
  return factors.map((factor) => {
    const own = usersOn(factor, residuals, 1);
    residuals = explain(residuals, own, factor);
    return own[0];
  });
}

export async function foldIn(
  stored: Stored,
  opinions: readonly RatedText[],
  earlier?: Revision,
): Promise<Float32Array> {
  const [added, removed] = await Promise.all([effectsOf(stored, opinions), effectsOf(stored, earlier?.removed ?? [])]);
  const effects = earlier
    ? Float32Array.from(revised(stored.model.shrinkage.user, earlier.taste, added, removed))
    : added;
  const rated = [...(earlier?.kept ?? []), ...opinions];
  return Float32Array.of(...effects, ...leaningsOf(stored, biasAt(effects, 0, effects.length), rated));
}

/** The row of each of the opinions' items, as if guests had written them all. */
export async function itemRows(stored: Stored, opinions: readonly RatedText[]): Promise<[number, Float32Array][]> {
  const { stride } = stored.predictor;
  const indexes = new Map([...new Set(opinions.map(({ item }) => item))].map((item, index) => [item, index]));
  const of = Int32Array.from(opinions, ({ item }) => indexes.get(item) as number);
  const effects = new Float32Array(indexes.size * stride);
  const guests = { of: of.map(() => -1), effects: new Float32Array() };
  solveSide({ of, effects }, stored.model.shrinkage.item, guests, await reviewTargets(stored, opinions));
  return Array.from(indexes, ([item, index]) => [item, effects.subarray(index * stride, (index + 1) * stride)]);
}

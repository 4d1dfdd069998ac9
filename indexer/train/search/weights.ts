import { DENSE_SIGNALS } from "../../../plugin/search/dense-signals.js";
import { DESCRIPTION, REQUEST, REVIEW, SLOTS, TITLE } from "../../../plugin/search/fields.js";
import { MATCH_SIGNALS, POOLED_SIGNALS } from "../../../plugin/search/match-signals.js";
import type { Weights } from "../../../plugin/search/model.js";
import { SIZE_SIGNALS, sizeSignalOf } from "./priors.js";

const BY_FIELD = Array.from({ length: SLOTS }, (_, slot) => (slot === TITLE ? 1 : slot <= DESCRIPTION ? 0.5 : 0));

/** A weight for the number of requests, and one for that of reviews and of the documents of each further domain. */
function bySize(documents: number, requests: number): number[] {
  const weights = new Array<number>(SIZE_SIGNALS).fill(0).fill(documents, sizeSignalOf(REVIEW));
  return weights.with(sizeSignalOf(REQUEST), requests);
}

/** For data with too few requests to learn from, and where learning starts. */
export const FIXED_WEIGHTS: Weights = {
  match: [2, 0.7, 0.3, ...BY_FIELD],
  prior: bySize(0.7, 0.3),
  lengthNorm: bySize(-1.3, 0),
  dense: [2, 3, 1, 1, 0, 2, 3, 0, 0, 0],
};

export function flatten({ match, prior, lengthNorm, dense }: Weights): number[] {
  return [...match, ...prior, ...lengthNorm, ...dense];
}

export function unflatten(weights: readonly number[]): Weights {
  const rest = [...weights];
  const take = (count: number): number[] => rest.splice(0, count);
  return { match: take(MATCH_SIGNALS), prior: take(SIZE_SIGNALS), lengthNorm: take(SIZE_SIGNALS), dense: rest };
}

export const SEARCH_FEATURES = flatten(FIXED_WEIGHTS).length;

/** The signals of some items, item after item, with the dense ones at zero. */
export function withoutDense(signals: Float32Array): Float32Array {
  const copy = signals.slice();
  for (let end = SEARCH_FEATURES; end <= copy.length; end += SEARCH_FEATURES)
    copy.fill(0, end - DENSE_SIGNALS.length, end);
  return copy;
}

const FREE = Number.NEGATIVE_INFINITY;
const LOWEST_BY_SIZE = FIXED_WEIGHTS.prior.map((_, signal) => (signal === sizeSignalOf(REQUEST) ? 0 : FREE));

/**
 * The least that each weight may be. Having a word never counts against an item, and neither does any signal that a
 * request can raise: so having fewer requests never raises an item.
 */
export const LOWEST_WEIGHTS = flatten({
  match: FIXED_WEIGHTS.match.map((_, signal) => (signal === 0 ? 0.2 : 0)),
  prior: LOWEST_BY_SIZE,
  lengthNorm: LOWEST_BY_SIZE,
  dense: FIXED_WEIGHTS.dense.map((_, signal) => (signal < 2 ? 0 : FREE)),
});

/** The weights under readable names, for the manifest. */
export function describeWeights(
  { match, prior, lengthNorm, dense }: Weights,
  fields: readonly string[],
): [string, number][] {
  const names = fields.slice(0, SLOTS);
  if (fields.length > SLOTS) names[SLOTS - 1] = "other domains";
  const named = (labels: string[], weights: number[]): [string, number][] =>
    labels.map((label, index) => [label, Number(weights[index].toFixed(3))]);
  const matches = [...POOLED_SIGNALS, ...names].map((name) => `words in ${name}`);
  const sizes = ["length", ...names.slice(DESCRIPTION).map((name) => `documents in ${name}`)];
  const normalised = sizes.map((size) => `${size}, for common words`);
  return [
    ...named(matches, match),
    ...named(sizes, prior),
    ...named(normalised, lengthNorm),
    ...named(DENSE_SIGNALS, dense),
  ];
}

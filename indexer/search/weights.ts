import { DESCRIPTION, REQUEST, SLOTS, TITLE } from "../../plugin/search/fields.js";
import { MATCH_SIGNALS, POOLED_SIGNALS } from "../../plugin/search/matching.js";
import { MEANING_SIGNALS } from "../../plugin/search/meaning.js";
import type { Weights } from "../../plugin/search/model.js";
import { PRIOR_SIGNALS, priorSignalOf } from "./priors.js";

const BY_FIELD = Array.from({ length: SLOTS }, (_, slot) => (slot === TITLE ? 1 : slot <= DESCRIPTION ? 0.5 : 0));

/** For data with too few requests to learn from, and where learning starts. */
export const FIXED_WEIGHTS: Weights = {
  match: [2, 0.7, 0.3, ...BY_FIELD],
  prior: new Array(PRIOR_SIGNALS).fill(0),
  meaning: [3, 2, 1, 0, 0, 1, 2, 0, 0, 0],
};

/** The weights as one list: match, prior, meaning. */
export const SIGNALS = MATCH_SIGNALS + PRIOR_SIGNALS + MEANING_SIGNALS.length;

export function flatten({ match, prior, meaning }: Weights): number[] {
  return [...match, ...prior, ...meaning];
}

export function unflatten(weights: number[]): Weights {
  const meaningAt = MATCH_SIGNALS + PRIOR_SIGNALS;
  return {
    match: weights.slice(0, MATCH_SIGNALS),
    prior: weights.slice(MATCH_SIGNALS, meaningAt),
    meaning: weights.slice(meaningAt),
  };
}

const FREE = Number.NEGATIVE_INFINITY;

/**
 * The least that each weight may be. Having a word never counts against an item, and neither does any signal that a
 * request can raise: so having fewer requests never raises an item.
 */
export const LOWEST_WEIGHTS = flatten({
  match: FIXED_WEIGHTS.match.map((_, signal) => (signal === 0 ? 0.2 : 0)),
  prior: FIXED_WEIGHTS.prior.map((_, signal) => (signal === priorSignalOf(REQUEST) ? 0 : FREE)),
  meaning: FIXED_WEIGHTS.meaning.map((_, signal) => (signal < 2 ? 0 : FREE)),
});

/** The weights under readable names, for the manifest. */
export function describeWeights({ match, prior, meaning }: Weights, fields: readonly string[]): [string, number][] {
  const names = fields.slice(0, SLOTS);
  if (fields.length > SLOTS) names[SLOTS - 1] = "other domains";
  const named = (labels: string[], weights: number[]): [string, number][] =>
    labels.map((label, place) => [label, Number(weights[place].toFixed(3))]);
  return [
    ...named(
      [...POOLED_SIGNALS, ...names].map((name) => `words in ${name}`),
      match,
    ),
    ...named(["length", ...names.slice(DESCRIPTION).map((name) => `documents in ${name}`)], prior),
    ...named(MEANING_SIGNALS, meaning),
  ];
}

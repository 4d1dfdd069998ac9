// The weights that search starts from, the bounds within which they are learned, and their names.

import { ENCODER_FEATURES } from "../../../plugin/encoder/features.js";
import { DENSE_SIGNALS } from "../../../plugin/search/dense-signals.js";
import { ATTRIBUTES, DESCRIPTION, REQUEST, REVIEW, SLOTS } from "../../../plugin/search/fields.js";
import { POOLED_SIGNALS } from "../../../plugin/search/match-signals.js";
import type { ByKind, QueryKind, Weights } from "../../../plugin/search/model.js";
import { TITLE_SIGNALS } from "../../../plugin/search/title-signals.js";
import { SIZE_SIGNALS, sizeSignalOf, TITLE_LENGTH } from "./priors.js";
import type { Bounds } from "./softmax.js";

/** The weights of the first fields, and 0 for the others. */
function byField(...weights: number[]): number[] {
  return Array.from({ length: SLOTS }, (_, slot) => weights[slot] ?? 0);
}

/** A weight for the number of requests, and one for that of reviews and of the documents of each further domain. */
function bySize(documents: number, requests: number): number[] {
  const weights = new Array<number>(SIZE_SIGNALS).fill(0).fill(documents, sizeSignalOf(REVIEW));
  return weights.with(sizeSignalOf(REQUEST), requests);
}

/** Where learning starts, and what is served where there is nothing to learn from. */
export const FIXED_WEIGHTS: ByKind<Weights> = {
  short: {
    match: [1.5, 0.5, 0.2, ...byField(0, 1, 0.5, 0, 0.5)],
    prior: bySize(0.5, 0.1).with(TITLE_LENGTH, -0.5),
    lengthNorm: bySize(-0.8, 0),
    title: [10, 4, 20, 3, 1, 0.5, 4],
    dense: [0, 0, 0, 0, 0, 1, 1.5, 0, 0, 0],
    encoder: [2, 2, 2, 0],
  },
  long: {
    match: [2, 0.7, 0.3, ...byField(1, 0.5, 0.5)],
    prior: bySize(0.7, 0.3),
    lengthNorm: bySize(-1.3, 0),
    title: TITLE_SIGNALS.map(() => 0),
    dense: [2, 3, 1, 1, 0, 2, 3, 0, 0, 0],
    encoder: [3, 2, 1, 3],
  },
};

/** The order of the groups in an example's signals. Those from `dense` on play no part in finding candidates. */
const GROUPS = ["match", "prior", "lengthNorm", "title", "dense", "encoder"] as const;

function byGroup(make: (group: keyof Weights) => number[]): Weights {
  return Object.fromEntries(GROUPS.map((group) => [group, make(group)])) as unknown as Weights;
}

export function flatten(weights: Weights): number[] {
  return GROUPS.flatMap((group) => weights[group]);
}

export function unflatten(weights: readonly number[]): Weights {
  const rest = [...weights];
  return byGroup((group) => rest.splice(0, FIXED_WEIGHTS.long[group].length));
}

export const SIGNAL_COUNT = flatten(FIXED_WEIGHTS.long).length;
/** The index of each signal among them all. */
export const SIGNAL_INDEXES = unflatten([...new Array(SIGNAL_COUNT).keys()]);

/** The signals of some items, item after item, with those of vectors at zero. */
export function withoutVectors(signals: Float32Array): Float32Array {
  const copy = signals.slice();
  for (let at = 0; at < copy.length; at += SIGNAL_COUNT) copy.fill(0, at + SIGNAL_INDEXES.dense[0], at + SIGNAL_COUNT);
  return copy;
}

const FREE = Number.NEGATIVE_INFINITY;

/**
 * The least that each weight may be. Having a word never counts against an item, and neither does any signal that a
 * request can raise: so having fewer requests never raises an item. A title keeps enough weight for a known item to be
 * found, whatever the requests are like.
 */
function lowestWeights(kind: QueryKind): Weights {
  const { match, prior, title, dense, encoder } = FIXED_WEIGHTS[kind];
  const bySize = prior.map((_, signal) => (signal === sizeSignalOf(REQUEST) ? 0 : FREE));
  return {
    match: match.map((_, signal) =>
      signal === 0 || (kind === "short" && signal === POOLED_SIGNALS.length + ATTRIBUTES) ? 0.2 : 0,
    ),
    prior: bySize,
    lengthNorm: bySize,
    title: title.map((weight) => (weight > 0 ? weight / 2 : FREE)),
    dense: dense.map((_, signal) => (signal < 2 ? 0 : FREE)),
    encoder: encoder.map(() => 0),
  };
}

/** `penalties` says how strongly each group is drawn towards `centre`. */
export function boundsOf(kind: QueryKind, centre: Weights, penalties: Record<keyof Weights, number>): Bounds {
  return {
    centre: flatten(centre),
    lowest: flatten(lowestWeights(kind)),
    penalties: flatten(byGroup((group) => centre[group].map(() => penalties[group]))),
  };
}

function labelsOf(fields: readonly string[]): Record<keyof Weights, readonly string[]> {
  const names = fields.slice(0, SLOTS);
  if (fields.length > SLOTS) names[SLOTS - 1] = "other domains";
  const sizes = ["length", "length of the title", ...names.slice(DESCRIPTION).map((name) => `documents in ${name}`)];
  return {
    match: [...POOLED_SIGNALS, ...names].map((name) => `words in ${name}`),
    prior: sizes,
    lengthNorm: sizes.map((size) => `${size}, for common words`),
    title: TITLE_SIGNALS,
    dense: DENSE_SIGNALS,
    encoder: ENCODER_FEATURES,
  };
}

/** The weights, with those that are given by name in their place. */
export function withNamed(weights: Weights, fields: readonly string[], named: Record<string, number> = {}): Weights {
  const labels = labelsOf(fields);
  return byGroup((group) => weights[group].map((weight, at) => named[labels[group][at]] ?? weight));
}

/** The weights under readable names, for the manifest. */
export function describeWeights(weights: Weights, fields: readonly string[]): [string, number][] {
  const labels = labelsOf(fields);
  return GROUPS.flatMap((group) =>
    labels[group].map((label, at): [string, number] => [label, Number(weights[group][at].toFixed(3))]),
  );
}

import { type Evidence, WEIGHTINGS } from "./evidence.js";
import { CHANNELS, type RankingModel, TRAIT, TRAITS } from "./model.js";

// A candidate's row of signals. The network takes those before ASKER as log₂(1 + x).
//
//   LINKED    each channel of the links from the history, under each weighting of the history
//   TRENDING  each channel of the trend on the asker's latest day
//   OWN       the item's traits
//   LATELY    its reviews up to the asker's latest day: in about a week, two months and ever, and its age
//   ASKER     who is asking, what kind of item they review, how far this one is from that, and a constant 1
export const LINKED = 0;
export const TRENDING = LINKED + WEIGHTINGS * CHANNELS;
export const OWN = TRENDING + CHANNELS;
export const LATELY = OWN + TRAITS;
export const ASKER = LATELY + 4;
export const SIGNALS = ASKER + 8;

/** The mean of log₂(1 + trait) over the history, its recent items counting most. */
function usual({ anchors }: Evidence, traits: Float32Array, trait: number): number {
  let [sum, total] = [0, Number.MIN_VALUE];
  for (const { item, pull } of anchors) {
    sum += pull * Math.log2(1 + traits[item * TRAITS + trait]);
    total += pull;
  }
  return sum / total;
}

/** Writes the signals from OWN on, which need no links. */
export function describe(model: RankingModel, evidence: Evidence, items: Int32Array, rows: Float32Array): void {
  const { traits, days, dayStarts } = model;
  const { day } = evidence;
  const idle = Math.log1p(model.today - day);
  const length = Math.log1p(evidence.seen.length);
  const visit = Math.log1p(evidence.visit);
  const reviews = usual(evidence, traits, TRAIT.reviews);
  const reviewerLength = usual(evidence, traits, TRAIT.reviewerLength);
  const reviewerVisit = usual(evidence, traits, TRAIT.reviewerVisit);
  const typicalLength = 2 ** reviewerLength;
  for (let place = 0, row = 0; place < items.length; place++, row += SIGNALS) {
    const item = items[place];
    for (let trait = 0; trait < TRAITS; trait++) rows[row + OWN + trait] = traits[item * TRAITS + trait];

    const start = dayStarts[item];
    const end = dayStarts[item + 1];
    let week = 0;
    let months = 0;
    let at = start;
    for (; at < end && days[at] <= day; at++) {
      const squaredAge = (day - days[at]) * (day - days[at]);
      week += 100 / (100 + squaredAge);
      months += 3600 / (3600 + squaredAge);
    }
    const reviewsEach = rows[row + OWN + TRAIT.reviews] / Math.max(1, end - start);
    rows[row + LATELY] = 4 * reviewsEach * week;
    rows[row + LATELY + 1] = 2 * reviewsEach * months;
    rows[row + LATELY + 2] = reviewsEach * (at - start);
    rows[row + LATELY + 3] = at > start ? (day - days[start]) / 10 : 0;

    const ownLength = 1 + rows[row + OWN + TRAIT.reviewerLength];
    rows[row + ASKER] = idle;
    rows[row + ASKER + 1] = length;
    rows[row + ASKER + 2] = visit;
    rows[row + ASKER + 3] = reviews;
    rows[row + ASKER + 4] = reviewerLength;
    rows[row + ASKER + 5] = reviewerVisit;
    rows[row + ASKER + 6] = (4 * Math.abs(ownLength - typicalLength)) / (ownLength + typicalLength);
    rows[row + ASKER + 7] = 1;
  }
}

import { type Evidence, WEIGHTINGS } from "./evidence.js";
import { CHANNELS, PORTRAIT, type RankingModel, TRAIT, TRAITS } from "./model.js";

// A candidate's row of signals. The network takes those before ASKER as log₂(1 + x).
//
//   LINKED    each channel of the links from the history, under each weighting of the history
//   TRENDING  each channel of the trend on the asker's latest day
//   OWN       the item's traits
//   LATELY    its reviews up to the asker's latest day: in about ten days, two months and ever, and its age then
//   ASKER     who is asking, what kind of item they review, how far this one is from that, and a constant 1
export const LINKED = 0;
export const TRENDING = LINKED + WEIGHTINGS * CHANNELS;
export const OWN = TRENDING + CHANNELS;
export const LATELY = OWN + TRAITS;
export const ASKER = LATELY + 4;
export const SIGNALS = ASKER + 8;

/** The signals from ASKER on. The kernel turns the seventh into its gap from each item's `reviewerLength`. */
export function askerSignals({ portraits, today }: RankingModel, { anchors, day, seen, visit }: Evidence): number[] {
  let [reviews, reviewerLength, reviewerVisit, total] = [0, 0, 0, Number.MIN_VALUE];
  for (const { item, pull } of anchors) {
    reviews += pull * Math.log2(1 + portraits[item * PORTRAIT + TRAIT.reviews]);
    reviewerLength += pull * Math.log2(1 + portraits[item * PORTRAIT + TRAIT.reviewerLength]);
    reviewerVisit += pull * Math.log2(1 + portraits[item * PORTRAIT + TRAIT.reviewerVisit]);
    total += pull;
  }
  const [idle, length] = [Math.log1p(today - day), Math.log1p(seen.length)];
  const usualLength = reviewerLength / total;
  return [idle, length, Math.log1p(visit), reviews / total, usualLength, reviewerVisit / total, 2 ** usualLength, 1];
}

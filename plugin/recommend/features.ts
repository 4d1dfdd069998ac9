import { ITEM_FEATURES } from "./kernel-constants.js";
import { type RankingModel, TRAIT } from "./model.js";
import type { UserFeatures } from "./seeds.js";

/** Writes the signals from ASKER on. The kernel turns the seventh into its gap from each item's `reviewerLength`. */
export function writeAsker({ portraits, today }: RankingModel, evidence: UserFeatures, signals: Float32Array): void {
  let reviews = 0;
  let reviewerLength = 0;
  let reviewerVisit = 0;
  let total = Number.MIN_VALUE;
  for (const { item, pull } of evidence.anchors) {
    reviews += pull * Math.log2(1 + portraits[item * ITEM_FEATURES + TRAIT.reviews]);
    reviewerLength += pull * Math.log2(1 + portraits[item * ITEM_FEATURES + TRAIT.reviewerLength]);
    reviewerVisit += pull * Math.log2(1 + portraits[item * ITEM_FEATURES + TRAIT.reviewerVisit]);
    total += pull;
  }
  signals[0] = Math.log1p(today - evidence.day);
  signals[1] = Math.log1p(evidence.seen.length);
  signals[2] = Math.log1p(evidence.visit);
  signals[3] = reviews / total;
  signals[4] = reviewerLength / total;
  signals[5] = reviewerVisit / total;
  signals[6] = 2 ** signals[4];
  signals[7] = 1;
}

/** For each item, the root of how recent its reviews are beside the shop's, shrunk to 1. All 1 without times. */
export function freshness({ portraits, bestsellers }: RankingModel): Float32Array {
  const column = (trait: number): Float32Array =>
    new Float32Array(bestsellers.length).map((_, item) => portraits[item * ITEM_FEATURES + trait]);
  const total = (values: Float32Array): number => values.reduce((sum, value) => sum + value, 0);
  const [recent, reviews] = [column(TRAIT.recent + 2), column(TRAIT.reviews)];
  const usual = total(recent) / total(reviews);
  return recent.map((count, item) => (usual > 0 ? Math.sqrt((count / usual + 2) / (reviews[item] + 2)) : 1));
}

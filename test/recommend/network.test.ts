import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { tallyFor } from "../../indexer/train/recommend/link-rows.js";
import { addGradient, learn } from "../../indexer/train/recommend/network.js";
import {
  ASKER,
  CHANNELS,
  ITEM_FEATURES,
  ITEM_STATISTICS,
  OWN,
  RANKING_FEATURES,
  UNITS,
  WEIGHTS,
} from "../../plugin/recommend/kernel-constants.js";
import { strengthOf, TRAIT } from "../../plugin/recommend/model.js";
import { Ranker } from "../../plugin/recommend/ranker.js";
import { loadKernelWith } from "../../plugin/wasm/load.js";

const runs = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };

/** The bytes that stand for strengths of 1 and 5. */
const [ONE, FIVE] = [128, 146];

function rankerOf(portraits) {
  const bestsellers = new Int32Array(portraits.length / ITEM_FEATURES).map((_, item) => item);
  return new Ranker({ today: 200, portraits, bestsellers, weights: new Float32Array() });
}

function evidenceOf(day, weights, links) {
  return { anchors: [{ item: 0, pull: 1, weights }], day, seen: [0], visit: 1, links: [links] };
}

/** The logarithm that the network takes: linear between powers of two. */
function compressed(value) {
  const power = Math.floor(Math.log2(1 + value));
  return power + (1 + value) / 2 ** power - 1;
}

function plainScore(weights, row) {
  let score = 0;
  for (let unit = 0; unit < UNITS; unit++) {
    const input = row.reduce((sum, signal, index) => sum + signal * weights[index * UNITS + unit], 0);
    score += weights[RANKING_FEATURES * UNITS + unit] * (unit === 0 ? input : Math.max(0, input));
  }
  return score;
}

it("follows the gradient that finite differences give", () => {
  const random = seededRandom(1);
  const draw = (length) => Array.from({ length }, () => Math.fround(random() - 0.5));
  const [weights, rows] = [draw(WEIGHTS), [1, 2, 3, 4, 5].map(() => draw(RANKING_FEATURES))];
  const lesson = { rows: Float32Array.from(rows.flat()), targets: [1, 4], weight: 0.5 };
  const loss = (moved) => {
    const odds = rows.map((row) => Math.exp(plainScore(moved, row)));
    const total = odds.reduce((sum, value) => sum + value);
    return -lesson.weight * lesson.targets.reduce((sum, target) => sum + Math.log(odds[target] / total), 0);
  };
  const network = learn([], random);
  network.arrays.weights.set(weights);
  addGradient(network, lesson);
  weights.forEach((weight, at) => {
    const slope = (loss(weights.with(at, weight + 1e-6)) - loss(weights.with(at, weight - 1e-6))) / 2e-6;
    expect(network.arrays.gradient[at]).toBeCloseTo(slope, 4);
  });
});

it("gathers weighted strengths into the rows of the items asked for alone", () => {
  const strengths = new Uint8Array(2 * CHANNELS).fill(ONE).with(CHANNELS + 5, FIVE);
  const evidence = evidenceOf(0, [1, 3, 0, 0], { items: Int32Array.of(4, 2), strengths });
  const rows = rankerOf(new Float32Array(10 * ITEM_FEATURES)).signals(evidence, [7, 2]);
  expect([...rows.subarray(0, OWN)]).toEqual(Array(OWN).fill(0));
  // log₂(1 + x) for x = 1, 3 × 1 and 3 × 5.
  expect([0, CHANNELS, CHANNELS + 5].map((signal) => rows[RANKING_FEATURES + signal])).toEqual([1, 2, 4]);
});

it("counts an item's reviews up to the asker's day, and none after it", () => {
  const portraits = new Float32Array(2 * ITEM_FEATURES).fill(Number.POSITIVE_INFINITY, ITEM_FEATURES + ITEM_STATISTICS);
  portraits[TRAIT.reviewerLength] = 15;
  portraits[ITEM_FEATURES + TRAIT.reviews] = 6;
  portraits[ITEM_FEATURES + TRAIT.reviewerLength] = 3;
  portraits.set([40, 100, 101], ITEM_FEATURES + ITEM_STATISTICS);
  const row = rankerOf(portraits).signals(evidenceOf(100, [1, 1, 1, 1]), [1]);
  // Each sampled day stands for two reviews. Those of day 40 are 60 days old.
  const lately = [4 * 2 * (1 + 1 / 37), 2 * 2 * (1 + 1 / 2), 2 * 2, 60 / 10];
  const own = [...portraits.subarray(ITEM_FEATURES, ITEM_FEATURES + ITEM_STATISTICS), ...lately];
  expect([...row.subarray(OWN, ASKER)]).toEqual(own.map((value) => expect.closeTo(compressed(value), 4)));
  const asker = [Math.log1p(100), Math.log1p(1), Math.log1p(1), 0, 4, 0, (4 * (16 - 4)) / (16 + 4), 1];
  expect([...row.subarray(ASKER)]).toEqual(asker.map((value) => expect.closeTo(value, 4)));
});

function rankingKernel(items) {
  const portraits = new Float32Array(items * ITEM_FEATURES);
  return new Ranker({ today: 0, portraits, bestsellers: new Int32Array(items), weights: new Float32Array() });
}

it("stores a strength to within a sixteenth", () => {
  const { run, arrays } = loadKernelWith("trends")({
    ...tallyFor(1),
    counts: [Float32Array, CHANNELS],
    reviewed: [Int32Array, 4000],
  });
  const property = fc.property(fc.integer({ min: 1, max: 4000 }), (reviews) => {
    arrays.counts.fill(0);
    run.trend(0, 0, reviews, 0, 1);
    // On its own day a review counts 2 in each channel, and their blend is 0.37 of that.
    expect(Math.abs(strengthOf({ strengths: arrays.rowStrengths }, 0) / (0.74 * reviews) - 1)).toBeLessThan(1 / 16);
  });
  fc.assert(property, runs);
});

it("keeps the strongest candidates, the earlier of equal ones", () => {
  const { run, arrays } = rankingKernel(40);
  const property = fc.property(
    fc.array(fc.constantFrom(0, 1, 7, 1e9), { maxLength: 40, size: "max" }),
    fc.nat(12),
    (strengths, count) => {
      arrays.found.set([...strengths.keys()]);
      arrays.rough.set(strengths);
      const kept = arrays.found.subarray(0, run.keepPool(strengths.length, count));
      const best = [...strengths.keys()].sort((a, b) => strengths[b] - strengths[a]).slice(0, count);
      expect([...kept]).toEqual(best.sort((a, b) => a - b));
    },
  );
  fc.assert(property, runs);
});

it("turns scores into chances, and orders them with the earlier of equal ones first", () => {
  const { run, arrays } = rankingKernel(0);
  const score = fc.integer({ min: -12, max: 12 }).map((quarters) => 1.25 * quarters);
  const property = fc.property(fc.array(score, { maxLength: 128, size: "max" }), (scores) => {
    arrays.scores.set(scores);
    run.softmax(scores.length);
    run.sort(scores.length);
    const total = scores.reduce((sum, value) => sum + Math.exp(value), 0);
    expect(scores.map((value, index) => (arrays.scores[index] * total) / Math.exp(value))).toEqual(
      scores.map(() => expect.closeTo(1, 4)),
    );
    expect([...arrays.order.subarray(0, scores.length)]).toEqual(
      [...scores.keys()].sort((a, b) => scores[b] - scores[a]),
    );
  });
  fc.assert(property, runs);
});

import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { tallyFor } from "../../indexer/train/recommend/link-rows.js";
import { Network } from "../../indexer/train/recommend/network.js";
import { CHANNELS, Channel, UNITS } from "../../plugin/recommend/kernel-constants.js";
import { SAMPLED_DAYS, strengthOf } from "../../plugin/recommend/model.js";
import { Ranker } from "../../plugin/recommend/ranker.js";
import { loadKernelWith } from "../../plugin/wasm/load.js";

const runs = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };

/** The bytes that stand for strengths of 1 and 5. */
const [ONE, FIVE] = [128, 146];
const ITEMS = 40;

function rankerOf(inputs = {}) {
  const column = () => new Float32Array(ITEMS);
  return new Ranker({
    today: 200,
    features: { reviews: column(), historyLength: column(), visitLength: column() },
    sampledDays: new Float32Array(ITEMS * SAMPLED_DAYS).fill(Number.POSITIVE_INFINITY),
    freshness: column().fill(1),
    bestsellers: Int32Array.from(column().keys()),
    network: { inputs, output: Float32Array.of(1) },
  });
}

function userOf(day, links?) {
  return { seeds: [{ item: 0, liking: 1, steps: 0, age: 30, weight: 1 }], day, seen: [0], links: [links] };
}

/** One item's features by name, with the network's logarithm undone. That is linear between powers of two. */
function featuresOf(ranker, user, item) {
  const row = ranker.features(user, [item]);
  return Object.fromEntries(ranker.names.map((name, at) => [name, 2 ** Math.floor(row[at]) * (1 + (row[at] % 1)) - 1]));
}

function plainScore(weights, row) {
  let score = 0;
  for (let unit = 0; unit < UNITS; unit++) {
    const input = row.reduce((sum, feature, index) => sum + feature * weights[(index + 1) * UNITS + unit], 0);
    score += weights[unit] * (unit === 0 ? input : Math.max(0, input));
  }
  return score;
}

it("follows the gradient that finite differences give", () => {
  const random = seededRandom(1);
  const draw = (length) => Array.from({ length }, () => Math.fround(random() - 0.5));
  const network = new Network([..."abcdefg"]);
  const [weights, rows] = [draw(8 * UNITS), [1, 2, 3, 4, 5].map(() => draw(7))];
  const example = { rows: Float32Array.from(rows.flat()), targets: [1, 4], weight: 0.5 };
  const loss = (moved) => {
    const odds = rows.map((row) => Math.exp(plainScore(moved, row)));
    const total = odds.reduce((sum, value) => sum + value);
    return -example.weight * example.targets.reduce((sum, target) => sum + Math.log(odds[target] / total), 0);
  };
  network.arrays.weights.set(weights);
  network.addGradient(example);
  weights.forEach((weight, at) => {
    const slope = (loss(weights.with(at, weight + 1e-6)) - loss(weights.with(at, weight - 1e-6))) / 2e-6;
    expect(network.arrays.gradient[at]).toBeCloseTo(slope, 4);
  });
});

const LINKS = {
  items: Int32Array.of(4, 2),
  strengths: new Uint8Array(2 * CHANNELS).fill(ONE).with(CHANNELS + Channel.text, FIVE),
};

it("sums each channel of the links under each weighting", () => {
  expect(featuresOf(rankerOf(), userOf(0, LINKS), 2)).toMatchObject({
    "links.blend.byRecency": 1,
    "links.blend.byAge": 0.5,
    "links.text.byAge": 2.5,
    "links.text.latestDay": 0,
  });
  expect(featuresOf(rankerOf(), userOf(0, LINKS), 7)["links.blend.byRecency"]).toBe(0);
});

it("finds stored weights by the names of their features", () => {
  const ranker = rankerOf({ "links.text.byRecency": Float32Array.of(2) });
  expect(ranker.score(userOf(0, LINKS), [7, 4, 2])).toEqual([0, 2, 5]);
});

it("counts an item's reviews up to the user's day, and none after it", () => {
  const ranker = rankerOf();
  ranker.model.sampledDays.set([40, 100, 101], SAMPLED_DAYS);
  expect(featuresOf(ranker, userOf(100), 1)).toMatchObject({
    "pair.reviewsInTwoMonths": 2 * (1 + 1 / 2),
    "pair.reviewsSoFar": 2,
    "pair.ageThen": 6,
    "user.daysAway": 100,
  });
});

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
  const { run, arrays } = rankerOf().kernel;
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

import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../../indexer/random.js";
import { addGradient } from "../../indexer/ranking/learn.js";
import { CHANNELS, PORTRAIT, packStrength, STRENGTHS, TRAIT, TRAITS } from "../../plugin/ranking/model.js";
import { Network, UNITS, WEIGHTS } from "../../plugin/ranking/network.js";
import { ASKER, LATELY, OWN, SIGNALS } from "../../plugin/ranking/signals.js";
import { keepStrongest } from "../../plugin/ranking/strongest.js";

const runs = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };

const ASKING = [1, 2, 3, 4, 5, 6, 12, 1];

function plainScore(weights, row) {
  let score = 0;
  for (let unit = 0; unit < UNITS; unit++) {
    const input = row.reduce((sum, signal, place) => sum + signal * weights[place * UNITS + unit], 0);
    score += weights[SIGNALS * UNITS + unit] * (unit === 0 ? input : Math.max(0, input));
  }
  return score;
}

it("follows the gradient that finite differences give", () => {
  const random = seededRandom(1);
  const draw = (length) => Array.from({ length }, () => Math.fround(random() - 0.5));
  const [weights, rows] = [draw(WEIGHTS), [1, 2, 3, 4, 5].map(() => draw(SIGNALS))];
  const lesson = { rows: Float32Array.from(rows.flat()), targets: [1, 4], weight: 0.5 };
  const loss = (moved) => {
    const odds = rows.map((row) => Math.exp(plainScore(moved, row)));
    const total = odds.reduce((sum, value) => sum + value);
    return -lesson.weight * lesson.targets.reduce((sum, target) => sum + Math.log(odds[target] / total), 0);
  };
  const network = new Network();
  network.weights.set(weights);
  addGradient(network, lesson);
  weights.forEach((weight, at) => {
    const slope = (loss(weights.with(at, weight + 1e-6)) - loss(weights.with(at, weight - 1e-6))) / 2e-6;
    expect(network.gradient[at]).toBeCloseTo(slope, 4);
  });
});

it("gathers weighted strengths into the rows of open items alone", () => {
  const network = new Network(new Float32Array(10 * PORTRAIT));
  const [open, strengths] = [Int32Array.of(7, 2), new Uint8Array(2 * CHANNELS).fill(packStrength(1))];
  strengths[CHANNELS + 5] = packStrength(5);
  network.open(open, 0, ASKING);
  network.gather({ items: Int32Array.of(4, 2), strengths }, 0, [1, 3]);
  network.close(open);
  expect([...network.rows.subarray(0, OWN)]).toEqual(Array(OWN).fill(0));
  // log₂(1 + x) for x = 1, 3 × 1 and 3 × 5.
  expect([0, CHANNELS, CHANNELS + 5].map((signal) => network.rows[SIGNALS + signal])).toEqual([1, 2, 4]);
});

it("counts an item's reviews up to the asker's day, and none after it", () => {
  const portrait = new Float32Array(PORTRAIT).fill(Number.POSITIVE_INFINITY).fill(0, 0, TRAITS);
  portrait[TRAIT.reviews] = 6;
  portrait[TRAIT.reviewerLength] = 3;
  portrait.set([40, 100, 101], TRAITS);
  const network = new Network(portrait);
  network.open(Int32Array.of(0), 100, ASKING);
  expect(network.rows.slice(OWN, LATELY)).toEqual(portrait.slice(0, TRAITS));
  // Each sampled day stands for two reviews. Those of day 40 are 60 days old.
  const lately = [4 * 2 * (1 + 1 / 37), 2 * 2 * (1 + 1 / 2), 2 * 2, 60 / 10];
  expect([...network.rows.subarray(LATELY, ASKER)]).toEqual(lately.map((value) => expect.closeTo(value, 4)));
  expect([...network.rows.subarray(ASKER, SIGNALS)]).toEqual(ASKING.with(6, (4 * (12 - 4)) / (12 + 4)));
});

it("stores a strength to within a sixteenth", () => {
  const property = fc.property(fc.double({ min: 1e-4, max: 6e4, noNaN: true }), (strength) => {
    expect(Math.abs(STRENGTHS[packStrength(strength)] / strength - 1)).toBeLessThan(1 / 16);
  });
  fc.assert(property, runs);
});

it("keeps the strongest candidates, the earlier of equal ones", () => {
  const property = fc.property(fc.array(fc.constantFrom(0, 1, 7, 255)), fc.nat(12), (grades, count) => {
    const items = Int32Array.from(grades.keys());
    const kept = items.subarray(0, keepStrongest(items, Uint8Array.from(grades), items.length, count));
    const best = [...grades.keys()].sort((a, b) => grades[b] - grades[a]).slice(0, count);
    expect([...kept]).toEqual(best.sort((a, b) => a - b));
  });
  fc.assert(property, runs);
});

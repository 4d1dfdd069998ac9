import fc from "fast-check";
import { expect, it } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { fromMinifloat, toMinifloat } from "../../plugin/numeric/minifloat.js";
import { CHANNELS, Channel, SAMPLED_DAYS, UNITS } from "../../plugin/recommend/kernel-constants.js";
import { Ranker } from "../../plugin/recommend/ranker.js";
import { seedsOf } from "../../plugin/recommend/seeds.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { INTERACTION, toProfile } from "../../plugin/users/history.js";

const runs = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) };

/** The bytes that stand for strengths of 1 and 5. */
const [ONE, FIVE] = [128, 146];
const ITEMS = 40;

function rankerOf(inputs = {}, output = Float32Array.of(1)) {
  const column = () => new Float32Array(ITEMS);
  const names = ["count", "lastMonth", "repeatRate", "historyLength", "visitLength", "entryRate"];
  return new Ranker(
    {
      now: 200 * DAY_MS,
      middle: 3,
      typeOf: [0, 1, 2, 3],
      repeatShare: 0.2,
      togetherBy: Channel.sameOrder,
      features: Object.fromEntries(names.map((name) => [name, column()])),
      sampledDays: new Float32Array(ITEMS * SAMPLED_DAYS).fill(Number.POSITIVE_INFINITY),
      freshness: column().fill(1),
      bestsellers: Int32Array.from(column().keys()),
      networks: { next: { inputs, output } },
    },
    { allFeatures: true },
  );
}

/** Entries are `[item, type, day, rating?]`. The first has the links. */
function userOf(entries, links?) {
  const history = entries.map(([item, type, day, rating = Number.NaN]) => ({
    item,
    type: INTERACTION[type],
    time: day * DAY_MS,
    rating,
  }));
  const read = seedsOf(toProfile(history, undefined), rankerOf().model);
  return { ...read, links: read.seeds.map(({ steps }) => (steps === entries.length - 1 ? links : undefined)) };
}

/** One item's features by name, with the network's logarithm undone. That is linear between powers of two. */
function featuresOf(ranker, user, item) {
  ranker.features(user, [item]);
  const row = ranker.inputs(0);
  return Object.fromEntries(ranker.names.map((name, at) => [name, 2 ** Math.floor(row[at]) * (1 + (row[at] % 1)) - 1]));
}

const LINKS = {
  items: Int32Array.of(4, 2),
  strengths: new Uint8Array(2 * CHANNELS).fill(ONE).with(CHANNELS + Channel.text, FIVE),
};

it("sums each channel of the links under each weighting", () => {
  const user = userOf(
    [
      [0, "purchase", 10],
      [1, "view", 40],
    ],
    LINKS,
  );
  expect(featuresOf(rankerOf(), user, 2)).toMatchObject({
    "links.blend.byRecency": expect.closeTo(0.7),
    "links.blend.byAge": 0.5,
    "links.text.byAge": 2.5,
    "links.text.latestVisit": 0,
    "links.blend.bought": expect.closeTo(8 / 9),
    "links.blend.viewed": 0,
  });
  expect(featuresOf(rankerOf(), user, 7)["links.blend.byRecency"]).toBe(0);
});

it("counts a candidate's own entries, by type and by visit", () => {
  const user = userOf([
    [2, "purchase", 10],
    [3, "view", 40],
    [2, "view", 40.01],
    [2, "cart", 40.02],
  ]);
  expect(featuresOf(rankerOf(), user, 2)).toMatchObject({
    "repeat.count": 3,
    "repeat.latestVisit": 2,
    "repeat.bought": 1,
    "repeat.carted": 1,
    "user.visits": 1,
    "user.justCarted": 1,
  });
});

it("keeps an item disliked when it is viewed again", () => {
  const { seeds } = userOf([
    [2, "review", 10, 1],
    [2, "view", 40],
  ]);
  expect(seeds.map(({ liking }) => liking)).toEqual([0.25, 0.25]);
});

it("finds stored weights by the names of their features", () => {
  const ranker = rankerOf({ "links.text.byRecency": Float32Array.of(2) });
  expect(ranker.score(userOf([[0, "view", 0]], LINKS), [7, 4, 2])).toEqual([0, 2, 5]);
});

it("counts an item's rows up to the user's day, and none after it", () => {
  const ranker = rankerOf();
  ranker.model.sampledDays.set([40, 100, 101], SAMPLED_DAYS);
  expect(featuresOf(ranker, userOf([[0, "view", 100]]), 1)).toMatchObject({
    "pair.countInTwoMonths": 2 * (1 + 1 / 2),
    "pair.countSoFar": 2,
    "pair.ageThen": 6,
    "user.daysAway": 100,
  });
});

it("stores a strength to within a sixteenth", () => {
  const property = fc.property(fc.double({ min: 0.001, max: 60_000, noNaN: true }), (strength) => {
    expect(Math.abs(fromMinifloat(toMinifloat(strength)) / strength - 1)).toBeLessThanOrEqual(1 / 16);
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

it("scores as the network does in floating point", () => {
  const random = seededRandom(1);
  const draw = () => Float32Array.from({ length: UNITS }, () => random() - 0.5);
  const [inputs, output] = [Object.fromEntries(rankerOf().names.map((name) => [name, draw()])), draw()];
  const ranker = rankerOf(inputs, output);
  const strengths = fc.uint8Array({ minLength: 2 * CHANNELS, maxLength: 2 * CHANNELS });
  const property = fc.property(strengths, fc.nat(5), fc.nat(200), (bytes, seen, day) => {
    const history = [
      [0, "purchase", 0],
      [seen, "view", day],
    ];
    const scores = ranker.score(userOf(history, { ...LINKS, strengths: bytes }), [2, 3, 4]);
    for (const [index, score] of scores.entries()) {
      const row = ranker.inputs(index);
      const sum = (unit) => ranker.names.reduce((total, name, at) => total + row[at] * inputs[name][unit], 0);
      const plain = output.reduce(
        (total, weight, unit) => total + weight * (unit ? Math.max(0, sum(unit)) : sum(0)),
        0,
      );
      expect(Math.abs(score - plain)).toBeLessThan(0.1);
    }
  });
  fc.assert(property, { ...runs, numRuns: runs.numRuns / 5 });
});

it("gives training the same inputs, rounded to bytes", () => {
  const ranker = rankerOf();
  ranker.features(userOf([[2, "view", 30]], LINKS), [2, 3, 4]);
  const rounded = [2, 0].flatMap((index) => ranker.inputs(index).map((input) => Math.round(16 * input)));
  expect([...ranker.inputBytes([2, 0], 16)]).toEqual(rounded);
});

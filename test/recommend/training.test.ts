import { expect, it } from "vitest";
import { permutation, seededRandom } from "../../indexer/numeric/random.js";
import { SharedBytes } from "../../indexer/numeric/shared-arrays.js";
import { arrange } from "../../indexer/train/recommend/interactions.js";
import { describeItems } from "../../indexer/train/recommend/item-features.js";
import { rowAt } from "../../indexer/train/recommend/link-rows.js";
import { Links } from "../../indexer/train/recommend/links.js";
import { logOf } from "../../indexer/train/recommend/log.js";
import { Network } from "../../indexer/train/recommend/network.js";
import { packExample, STEPS } from "../../indexer/train/recommend/packed-examples.js";
import { titleNeighbours } from "../../indexer/train/recommend/titles.js";
import { UNITS } from "../../plugin/recommend/kernel-constants.js";
import { INTERACTION } from "../../plugin/users/history.js";

it("follows the gradient that finite differences give", () => {
  const random = seededRandom(1);
  const names = [..."abcdefghij", "bias"];
  const bytes = Uint8Array.from({ length: 5 * names.length }, () => 1 + 30 * random());
  const example = { rows: bytes, offsets: [1, 0, 0.5, 2, 0], weights: [0, 0.5, 0, 0, 0.25] };
  const network = new Network(names, { inputs: {}, output: [] }, [packExample(example, new SharedBytes())]);
  const { arrays, run } = network;
  const rows = example.offsets.map((_, row) =>
    names.map((_, column) => (bytes[names.length * row + column] - arrays.means[column]) / STEPS),
  );
  const scoreOf = (weights, row) =>
    weights.slice(0, UNITS).reduce((score, output, unit) => {
      const input = row.reduce((sum, feature, index) => sum + feature * weights[(index + 1) * UNITS + unit], 0);
      return score + output * (unit === 0 ? input : Math.max(0, input));
    }, 0);
  const loss = (weights) => {
    const odds = rows.map((row, index) => Math.exp(scoreOf(weights, row) + example.offsets[index]));
    const total = odds.reduce((sum, value) => sum + value);
    return -example.weights.reduce((sum, weight, index) => sum + weight * Math.log(odds[index] / total), 0);
  };
  const weights = Array.from({ length: (names.length + 1) * UNITS }, () => Math.fround(random() - 0.5));
  arrays.weights.set(weights);
  run.roundWeights();
  expect([...network.score(bytes)]).toEqual(rows.map((row) => expect.closeTo(scoreOf(weights, row), 3)));
  run.addGradient(0, rows.length);
  weights.forEach((weight, at) => {
    const slope = (loss(weights.with(at, weight + 1e-6)) - loss(weights.with(at, weight - 1e-6))) / 2e-6;
    expect(Math.abs(arrays.gradient[at] - slope)).toBeLessThan(2e-4);
  });
});

it.each([
  ["with times", (row) => 1_000 * (1_000 - row), 0],
  ["without times", () => Number.NaN, 886],
])("keeps rare types whole and the latest of a common one, in too long a log %s", (_, timeOf, firstView) => {
  const rows = Int32Array.from({ length: 1_000 }, (_, row) => row);
  const type = Uint8Array.from(rows, (row) => (row % 10 === 9 ? INTERACTION.purchase : INTERACTION.view));
  const events = { user: rows, session: rows, order: rows, item: rows, type, time: Float64Array.from(rows, timeOf) };
  const reviews = { user: [0], item: [7], rating: [4], time: [0] };
  const log = logOf({ events, reviews }, 205);
  const itemsOf = (kind) => [...log.item.filter((_, row) => log.type[row] === kind)];
  expect(itemsOf(INTERACTION.purchase)).toHaveLength(100);
  expect(itemsOf(INTERACTION.review)).toEqual([7]);
  expect(itemsOf(INTERACTION.view).length).toBeCloseTo(100, -1);
  for (const item of itemsOf(INTERACTION.view)) expect(Math.abs(item - firstView - 55)).toBeLessThan(60);
});

it.each([1, 2, 3])("finds an item's links alike, whether it is asked for alone or with all (seed %i)", (seed) => {
  const random = seededRandom(seed);
  const [itemCount, draw] = [150, (count) => Int32Array.from({ length: 900 }, () => count * random())];
  const none = new Int32Array(900).fill(-1);
  const type = Uint8Array.from(draw(10), (value) => (value === 0 ? INTERACTION.purchase : INTERACTION.view));
  const events = { user: none, session: draw(200), order: none, item: draw(itemCount), type, time: draw(1e9) };
  const shop = { userCount: 0, sessionCount: 200, orderCount: 0, itemCount, mentions: new Int32Array(itemCount) };
  const interactions = arrange(logOf({ ...shop, events, reviews: { user: [], item: [], time: [] } }));
  const title = titleNeighbours(Array.from({ length: itemCount }, (_, item) => `brand${item % 30} kind${item % 7}`));
  const linksOf = () => new Links(interactions, describeItems(interactions), { title, text: title });
  const [all, lazy] = [linksOf().all(), linksOf()];
  for (const item of permutation(itemCount, random).subarray(0, 20)) {
    expect(all.sizes[item]).toBeGreaterThan(10);
    expect(lazy.of(item)).toEqual(rowAt(all, item));
  }
});

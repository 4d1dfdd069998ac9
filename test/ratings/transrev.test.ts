import { beforeAll, describe, expect, test } from "vitest";
import { vectorRows } from "../../indexer/export/vectors.js";
import { mean } from "../../indexer/numeric/statistics.js";
import { tunedBiases } from "../../indexer/train/ratings/baseline/biases.js";
import { paperProtocol } from "../../indexer/train/ratings/transrev/protocol.js";
import { Workers } from "../../indexer/workers/pool.js";
import { words } from "../../plugin/inspect/words.js";
import { EMPTY_PROFILE } from "../../plugin/users/history.js";
import { corpusOf, inline, meanSquaredError, plantedRatings, train } from "./trained.js";

const { rows, hidden } = plantedRatings();
let shop: Awaited<ReturnType<typeof train>>;
beforeAll(async () => {
  shop = await train(rows);
});
const vectorAt = ({ trained }, row) =>
  trained.reviewVectors.slice(row * trained.dimensions, (row + 1) * trained.dimensions);

/** As much of a view as the word lists read, in which every review stands. */
const viewOf = (generation) => ({ generation, reviews: async (numbers) => numbers.map(() => ({})) });

describe("reading", () => {
  test("negation and accents read rightly", async () => {
    for (const text of ["not good", "Terrible!", "TRÈS MAUVAIS"]) expect(await shop.reads(text)).toBeLessThan(2.4);
    for (const text of ["not bad", "good", "très bien"]) expect(await shop.reads(text)).toBeGreaterThan(3.6);
  });

  test("without bigrams, word order is lost", async () => {
    const plain = await train(rows, { bigrams: false });
    expect(await plain.reads("not bad")).toBeCloseTo(await plain.reads("bad not"), 5);
    expect(await shop.reads("not bad")).toBeGreaterThan((await shop.reads("bad not")) + 0.5);
  });

  test("the body is read where the title has no word", async () => {
    const readings = await shop.rater.read([
      { title: "★★", text: "terrible" },
      { title: "terrible", text: "excellent" },
    ]);
    expect(readings[0].vector).toEqual(readings[1].vector);
  });

  test("a text gets the same vector in training and when it is served", async () => {
    const readings = await shop.rater.read(rows.map(({ title }) => ({ title, text: "" })));
    expect(Float32Array.from(readings.flatMap(({ vector }) => [...vector]))).toEqual(
      Float32Array.from(shop.trained.reviewVectors),
    );
    expect(readings[7].rating).toBeCloseTo(shop.trained.sentiments[7], 4);
  });

  test("a review without words has the vector of unknown words, and no sentiment", async () => {
    const mixed = await train(rows.map((row, index) => (index % 4 ? row : { ...row, title: "" })));
    const [unknown] = await mixed.rater.read([{ title: "zzz qqq", text: "" }]);
    expect([...vectorAt(mixed, 0)]).toEqual([...unknown.vector]);
    expect(mixed.trained.sentiments[0]).toBeNaN();
    expect(mixed.trained.sentiments[1]).not.toBeNaN();
  });

  test("words that only one user has written are not kept", async () => {
    const signed = await train(rows.map((row) => (row.user === 3 ? { ...row, title: "zebediah okay good" } : row)));
    const kept = [...signed.tables.get("words").keys()];
    expect(kept).toContain("not good");
    expect(kept.filter((term) => term.includes("zebediah") || term === "okay good")).toEqual([]);
  });

  test("the word map shows no word that fewer than three people wrote, in a tiny set too", async () => {
    const titles = ["zebediah good", "quirky good", "quirky good", "quirky zebediah", "quirky"];
    const { generation } = await train(
      [0, 1, 2, 1, 2].map((user, item) => ({ user, item, rating: 4, title: titles[item] })),
    );
    expect((await words(viewOf(generation), { limit: 9 })).words.map(({ word }) => word)).toEqual(["good"]);
  });

  test("an export of word vectors has none of those words either", async () => {
    const { generation } = await train(
      ["zebediah good", "good", "good"].map((title, user) => ({ user, item: 0, rating: 4, title, text: "fine" })),
    );
    const exported = [];
    for await (const { id } of vectorRows(viewOf(generation), ["word"])) exported.push(id);
    expect(exported).toEqual(["good"]);
  });

  test("the word map lists the commonest words with their mean rating, less any that were erased", async () => {
    const { generation, tables } = await train(rows, { epochs: 1 });
    const holding = rows.filter(({ title }) => title.includes("good"));
    const [first, ...others] = (await words(viewOf(generation), { limit: 3 })).words;
    expect(others).toHaveLength(2);
    expect(first).toMatchObject({ word: "good", reviews: holding.length });
    expect(first.rating).toBeCloseTo(mean(holding.map(({ rating }) => rating)), 4);
    tables.get("words").delete("good");
    const left = (await words(viewOf(generation), { limit: 500 })).words.map(({ word }) => word);
    expect(left).toContain("terrible");
    expect(left.filter((word) => word === "good" || word.includes(" "))).toEqual([]);
  });
});

describe("predicting", () => {
  test("TransRev predicts hidden ratings as well as tuned biases, and far better than the mean", async () => {
    const biases = tunedBiases(corpusOf(rows), 1);
    const error = meanSquaredError(await shop.predict(hidden, "transrev"), hidden);
    expect(error).toBeLessThan(
      1.03 *
        meanSquaredError(
          hidden.map(({ user, item }) => biases(user, item)),
          hidden,
        ),
    );
    expect(error).toBeLessThan(
      0.6 *
        meanSquaredError(
          hidden.map(() => 3),
          hidden,
        ),
    );
  });

  test("the expected review is e_i − e_u, and lies nearer to praise for a pair that is rated higher", async () => {
    const [praise, blame] = await shop.rater.read(["excellent", "terrible"].map((title) => ({ title, text: "" })));
    const predicted = await shop.predict(hidden, "transrev");
    const [high, low] = [Math.max, Math.min].map((extreme) => hidden[predicted.indexOf(extreme(...predicted))]);
    const expected = ({ user, item }) => shop.rater.expectedReview(shop.profileOf(user), item);
    const distance = (pair, { vector }) => Math.hypot(...expected(pair).map((value, at) => value - vector[at]));
    expect(distance(high, praise)).toBeLessThan(distance(high, blame));
    expect(distance(low, blame)).toBeLessThan(distance(low, praise));
    const from = shop.rater.userVector(shop.profileOf(high.user));
    expect(shop.rater.itemVector(high.item).map((value, at) => value - from[at])).toEqual(expected(high));
    expect(shop.rater.userVector(EMPTY_PROFILE)).toEqual(new Float32Array(16));
  });
});

describe("training", () => {
  test("the model is the same with one thread or three, and differs with the seed", async () => {
    const bytesOf = (tables) =>
      [...tables.values()].flatMap((table) => [...table].map(([key, bytes]) => `${key} ${bytes.toString("hex")}`));
    for (const threads of [1, 3]) {
      const workers = new Workers(undefined, threads);
      const { tables, trained } = await train(rows, { workers }).finally(() => workers.close());
      expect(bytesOf(tables)).toEqual(bytesOf(shop.tables));
      expect([...trained.taste(5)]).toEqual([...shop.trained.taste(5)]);
    }
    expect(vectorAt(await train(rows, { seed: 2 }), 0)).not.toEqual(vectorAt(shop, 0));
  });

  test("it stops early, and reports a falling curve", () => {
    const { trainingCurve: curve, settings } = shop.trained;
    expect(curve.length).toBeGreaterThan(settings.transrev.epochs);
    expect(curve.at(-1).training).toBeLessThan(curve[0].training);
    expect(curve.at(-1).validation).toBeLessThan(curve[0].validation);
  });

  test("settings that the user fixes are kept", async () => {
    const fixed = { dimensions: 10, lambda: 0.3, mu: 2.5, learningRate: 0.1, epochs: 7, bigrams: false };
    const { trained } = await train(rows, fixed);
    expect(trained.settings.transrev).toMatchObject({ ...fixed, userMu: 2.5, itemMu: 2.5 });
    expect(trained.trainingCurve).toHaveLength(7);
    expect(trained.reviewVectors).toHaveLength(10 * rows.length);
  });

  test("a setting out of range is refused by name", async () => {
    await expect(train(rows, { lambda: 0 })).rejects.toThrow(/^lambda: /);
    await expect(train(rows, { dimensions: 129 })).rejects.toThrow(/^dimensions: /);
    await expect(train(rows, { rate: 1 })).rejects.toThrow("rate: unknown parameter");
  });

  test("a learning rate that diverges is lowered until the model is sound", async () => {
    const retried = await train(rows, { learningRate: 50 });
    expect(retried.trained.settings.transrev.learningRate).toBeLessThan(5);
    expect(retried.trained.reviewVectors.every(Number.isFinite)).toBe(true);
    expect(await retried.reads("terrible")).toBeLessThan(2.4);
  });

  test("one that cannot be mended is an error that names it", async () => {
    await expect(train(rows, { learningRate: 1e12 })).rejects.toThrow(/diverged with a learning rate of 1000000000000/);
  });

  test("a heavy μ flattens the model and does not diverge", async () => {
    const flat = await train(rows, { mu: 1e6 });
    expect(flat.trained.settings.transrev.learningRate).toBe(0.2);
    expect(flat.trained.reviewVectors.filter((value) => Math.abs(value) > 0.01)).toHaveLength(0);
  });

  test("the paper's protocol scores every k on the same tenth as the baseline", async () => {
    const training = { seed: 1, workers: inline, progress() {} };
    const { baseline, models } = await paperProtocol(corpusOf(rows.slice(0, 1000)), training);
    expect(models.map(({ dimensions }) => dimensions)).toEqual([4, 8, 16, 32, 64]);
    expect(baseline).toHaveLength(100);
    for (const { errors } of models) expect(mean(errors) / mean(baseline)).toBeCloseTo(1, 0.7);
    expect(await paperProtocol(corpusOf(rows.map((row) => ({ ...row, user: -1 }))), training)).toBeUndefined();
  });
});

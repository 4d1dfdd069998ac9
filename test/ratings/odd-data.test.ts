import fc from "fast-check";
import { expect, test } from "vitest";
import { meanSquaredError, plantedRatings, train } from "./trained.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 25);
const { rows, hidden } = plantedRatings({ users: 120 });

test.each([
  [0, 1],
  [-1, 1],
  [1, 10],
  [0, 100],
])("ratings from %d to %d get the predictions of 1 to 5, rescaled", async (min, max) => {
  const rescale = (rating) => min + ((rating - 1) / 4) * (max - min);
  const [usual, other] = await Promise.all([
    train(rows),
    train(
      rows.map((row) => ({ ...row, rating: rescale(row.rating) })),
      { scale: { min, max } },
    ),
  ]);
  const expected = (await usual.predict(hidden)).map((rating) =>
    expect.closeTo(rescale(rating), 3 - Math.log10(max - min)),
  );
  expect(await other.predict(hidden)).toEqual(expected);
});

test("without any text, ratings are still learned, and a note says what is not", async () => {
  const { predict, reads, trained } = await train(rows.map((row) => ({ ...row, title: "" })));
  expect(meanSquaredError(await predict(hidden), hidden)).toBeLessThan(
    0.6 *
      meanSquaredError(
        hidden.map(() => 3),
        hidden,
      ),
  );
  expect(await reads("excellent")).toBe(await reads("terrible"));
  expect(trained.notes.join()).toMatch(/no text/);
});

test("ten rows make a model that tells their praise from their blame", async () => {
  const ten = Array.from({ length: 10 }, (_, user) => ({
    user,
    item: Math.floor(user / 4),
    rating: user < 4 || user === 8 ? 1 : 5,
    title: user < 4 || user === 8 ? "awful" : "lovely",
  }));
  const { predict, reads, trained } = await train(ten);
  const [bad, good] = await predict([0, 1].map((item) => ({ user: -1, item })));
  expect(good).toBeGreaterThan(bad + 1);
  expect(await reads("lovely")).toBeGreaterThan((await reads("awful")) + 1);
  expect(trained.notes.join()).toMatch(/too few/);
});

test("where all ratings are equal, that rating is predicted", async () => {
  const { predict, reads, trained } = await train(rows.map((row) => ({ ...row, rating: 4 })));
  for (const rating of [...(await predict(hidden)), await reads("terrible")]) expect(rating).toBeCloseTo(4, 6);
  expect(trained.notes).toEqual(["All ratings are equal, so every prediction is 4."]);
});

test("guests inform items and words", async () => {
  const { predict, reads, trained } = await train(rows.map((row) => ({ ...row, user: -1 })));
  const pairs = hidden.map((pair) => ({ ...pair, user: -1 }));
  expect(meanSquaredError(await predict(pairs), pairs)).toBeLessThan(
    0.85 *
      meanSquaredError(
        pairs.map(() => 3),
        pairs,
      ),
  );
  expect(await reads("terrible")).toBeLessThan(2);
  expect(trained.notes.join()).toMatch(/No review has a user/);
});

test("one user with 50,000 reviews and one item with half of all keep a taste small and the model linear", async () => {
  const many = Array.from({ length: 100_000 }, (_, n) => ({
    user: n % 2 ? 0 : 1 + n / 2,
    item: n % 2 ? (n + 1) / 2 : 0,
    rating: 1 + (n % 2) * 3 + (n % 3 ? 0 : 1),
  }));
  const { trained, tables, predict } = await train(many, { epochs: 2, lambda: 1, mu: 2 });
  expect(trained.taste(0).byteLength).toBeLessThan(100);
  expect(tables.get("rating-model").get("whole").length).toBeLessThan(300 * 50_000);
  expect(
    await predict([
      { user: 0, item: 77 },
      { user: 9, item: 0 },
    ]),
  ).toEqual([expect.closeTo(4.3, 0), expect.closeTo(1.3, 0)]);
});

test("any small set of reviews gives finite vectors and predictions inside the scale", async () => {
  const review = fc.record({
    user: fc.integer({ min: -1, max: 12 }),
    item: fc.nat(12),
    rating: fc.constantFrom(1, 1.5, 4, 5, 5),
    title: fc.oneof(
      fc.constantFrom("", "good", "not good", "__proto__", "とても良い"),
      fc.string({ unit: "grapheme" }),
    ),
    time: fc.option(fc.nat(), { nil: undefined }),
  });
  const sets = fc.uniqueArray(review, {
    minLength: 1,
    maxLength: 120,
    size: "max",
    selector: ({ user, item }) => `${user} ${item}`,
  });
  const check = async (reviews) => {
    const { trained, predict, reads } = await train(reviews);
    const pairs = [...reviews, { user: -1, item: -1 }];
    const ratings = [...(await predict(pairs)), ...(await predict(pairs, "transrev")), await reads("good")];
    expect(ratings.filter((rating) => !(rating >= 1 && rating <= 5))).toEqual([]);
    const figures = trained.quality.flatMap(({ value, baselineValue, standardError }) => [
      value,
      baselineValue,
      standardError,
    ]);
    expect([...trained.reviewVectors, ...figures].every(Number.isFinite)).toBe(true);
  };
  await fc.assert(fc.asyncProperty(sets, check), { seed: 1, numRuns: RUNS });
});

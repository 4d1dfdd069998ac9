import fc from "fast-check";
import { expect, test } from "vitest";
import { indexReviewsTask } from "../../indexer/train/explain/postings.js";
import { nearReviews, REVIEW_POSTINGS } from "../../plugin/explain/review-index.js";
import { TermSpace } from "../../plugin/explain/term-vectors.js";
import { rowsOf } from "../../plugin/numeric/groups.js";

const TERMS = 40;
const idf = Float32Array.from({ length: TERMS }, (_, term) => 1 + term / 10);
const space = new TermSpace(idf);
const distanceOf = (dot, height) => 1 - dot + (1 - height) ** 2;

/** The index of these reviews, each a list of terms and a rating. */
function indexOf(reviews, erased = []) {
  const content = space.rowsOf(reviews.map(([terms]) => space.reviewRow(terms)));
  const ratings = Float64Array.from(reviews, ([, rating]) => rating);
  const rows = Int32Array.from(reviews.keys());
  const postings = indexReviewsTask.run({ content, idf, rows, ratings, scale: { min: 1, max: 5 } });
  const postingsOf = (term) => REVIEW_POSTINGS.erasure(rowsOf(postings, term), `${term}`, { reviews: new Set(erased) });
  const generation = { read: async (_, terms) => Array.from(terms, postingsOf) };
  return { content, near: (target, count) => nearReviews(generation, target, count, distanceOf) };
}

function unitVector(terms) {
  return { terms: Uint16Array.from(terms), values: new Float32Array(terms.length).fill(terms.length ** -0.5) };
}

test("the index finds the reviews that a scan does, within the rounding of its weights", async () => {
  const terms = fc.uniqueArray(fc.nat(TERMS - 1), { minLength: 6, maxLength: 15 });
  const repeating = terms.map((own) => [...own, ...own.slice(0, 2)]);
  const reviews = fc.array(fc.tuple(repeating, fc.integer({ min: 1, max: 5 })), { minLength: 1, size: "large" });
  const property = fc.asyncProperty(reviews, terms, async (all, asked) => {
    const { content, near } = indexOf(all);
    const target = unitVector(asked);
    const found = await near(target, 5);
    const sum = space.sumOf([[target, 1]]);
    const exact = (row) => distanceOf(sum.dotRow(content, row), (all[row][1] - 1) / 4);
    const scanned = [...all.keys()].filter((row) => sum.dotRow(content, row) > 0).sort((a, b) => exact(a) - exact(b));
    expect(found).toHaveLength(Math.min(5, scanned.length));
    for (const [rank, row] of found.entries()) expect(exact(row) - exact(scanned[rank])).toBeLessThan(0.08);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("a term in too many reviews keeps those in which it weighs most, and an erased one is gone", async () => {
  const reviews = Array.from({ length: 3_000 }, (_, row) => [
    row < 2_998 ? [0, 31, 32, 33, 34, 35] : [0, 1, 2, 3, 4, 5],
    5,
  ]);
  const found = await indexOf(reviews, [2_998]).near(unitVector([0]), 3_000);
  expect([found.length, found[0]]).toEqual([1_999, 2_999]);
});

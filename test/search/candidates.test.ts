import fc from "fast-check";
import { expect, test } from "vitest";
import { ItemSet } from "../../plugin/numeric/item-set.js";
import { commonnessOf, retrieve } from "../../plugin/search/candidates.js";
import { TitleCoverage } from "../../plugin/search/words/coverage.js";
import { SURE } from "../../plugin/search/words/variants.js";

const RUNS = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 100) };
const ITEMS = 70;
const ALL = [...new Array(ITEMS).keys()];

const items = fc.subarray(ALL).map((some) => Int32Array.from(some));
// Quarters add up without rounding, so equal scores stay equal.
const quarters = (min, length) =>
  fc.array(fc.integer({ min, max: 8 }), { minLength: length, maxLength: length }).map((all) => all.map((n) => n / 4));
const keyword = fc
  .array(fc.record({ items, confidence: fc.constantFrom(1, 0.75, 0.5) }), { maxLength: 3 })
  .map((variants) => ({ variants: variants.sort((a, b) => b.confidence - a.confidence) }));
const confidenceIn = ({ variants }, item) => variants.find((variant) => variant.items.includes(item))?.confidence ?? 0;

test("the candidates are the best of all allowed items that have a word, with ties to the lower item", async () => {
  const clause = fc.tuple(items, quarters(0, ITEMS)).map(([having, impacts]) => ({
    share: 0.5,
    term: { items: having, short: Float32Array.from(having, (item) => impacts[item]), commonness: 1 },
  }));
  // The last items came after the reindex, and share a prior.
  const prior = quarters(-8, ITEMS - 5).map((values) => Float32Array.from(values));
  const parts = [fc.array(clause, { maxLength: 3 }), fc.tuple(keyword, keyword), prior, prior, items];
  await fc.assert(
    fc.asyncProperty(
      ...parts,
      fc.integer({ min: 1, max: 80 }),
      async (clauses, keywords, base, lengthNorm, allowed, count) => {
        const highest = { base: Math.max(...base), lengthNorm: Math.max(...lengthNorm) };
        const model = { priors: { short: { base, lengthNorm, highest } }, weights: { short: { title: [4, 2, 3] } } };
        const query = { kind: "short", clauses, keywords, shares: [0.25, 0.75] };
        const plain = [...allowed].flatMap((item) => {
          const impacts = clauses.flatMap(({ term }) => term.short[term.items.indexOf(item)] ?? []);
          const [first, second] = keywords.map((each) => confidenceIn(each, item));
          if (impacts.length + first + second === 0) return [];
          const known = Math.min(item, base.length - 1);
          const title = 2 * first + 4 * second + (Math.min(first, second) >= SURE ? 3 : 0);
          const priors = base[known] + commonnessOf(clauses) * lengthNorm[known];
          return { item, score: impacts.reduce((sum, impact) => sum + impact / 2, title + priors) };
        });
        plain.sort((a, b) => b.score - a.score || a.item - b.item);
        for (let again = 0; again < 2; again++) {
          const found = await retrieve(model, query, new ItemSet(ITEMS).add(allowed), count);
          expect(found).toEqual(
            plain.slice(0, count).map(({ item, score }) => ({ item, score: expect.closeTo(score) })),
          );
        }
      },
    ),
    RUNS,
  );
});

test("queries that yield on the way keep their sums apart from each other's, and from a quick one's", async () => {
  const count = 100_000;
  const zeros = new Float32Array(count + 1);
  const priors = { base: zeros, lengthNorm: zeros, highest: { base: 0, lengthNorm: 0 } };
  const model = { priors: { long: priors }, weights: { long: { title: [] } } };
  const best = (favourite, clauses) => {
    const term = { items: Int32Array.from(zeros.keys()).slice(0, count), long: zeros.slice(1), commonness: 0 };
    term.long[favourite] = 1;
    const query = { kind: "long", clauses: new Array(clauses).fill({ term, share: 1 }), keywords: [], shares: [] };
    return retrieve(model, query, ItemSet.all(count), 1);
  };
  const slow = [best(5, 8), best(6, 7)];
  await new Promise(setImmediate);
  expect((await Promise.all([...slow, best(7, 1)])).flat()).toEqual([
    { item: 5, score: 8 },
    { item: 6, score: 7 },
    { item: 7, score: 1 },
  ]);
});

test("the coverage of titles is that of counting each listed title's keywords", () => {
  fc.assert(
    fc.property(fc.array(keyword, { minLength: 2, maxLength: 6 }), items, items, (keywords, listed, guess) => {
      const coverage = new TitleCoverage({ listed: new ItemSet(ITEMS).add(listed) }, keywords);
      const lacked = (item) => [...keywords.keys()].filter((at) => confidenceIn(keywords[at], item) < SURE);
      const titles = [...listed].map(lacked);
      const only = titles.reduce((bits, lacks) => (lacks.length === 1 ? bits | (1 << lacks[0]) : bits), 0);
      expect(coverage.onlyLacking()).toBe(titles.some(({ length }) => length === 0) ? 0 : only);
      const beside = [...guess.filter((item) => listed.includes(item))].map((item) => lacked(item).filter(Boolean));
      expect(coverage.support({ items: guess }, 0)).toBe(
        Math.max(0, ...beside.map(({ length }) => keywords.length - length)),
      );
      if (titles.some(({ length }) => keywords.length - length >= 2)) expect(coverage.hasTitleWith(2)).toBe(true);
    }),
    RUNS,
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { topIndexes } from "../../plugin/numeric/top-k.js";

test("the top places are those of a full sort, with ties in order and unusable scores left out", () => {
  const score = fc.oneof(fc.integer({ min: -5, max: 5 }), fc.constantFrom(Number.NaN, Number.NEGATIVE_INFINITY));
  fc.assert(
    fc.property(fc.array(fc.tuple(score, fc.boolean()), { size: "medium" }), fc.nat(30), (rows, count) => {
      const scores = rows.map(([value]) => value);
      const allowed = Uint8Array.from(rows, ([, passes]) => Number(passes));
      const sorted = [...scores.keys()]
        .filter((index) => allowed[index] && Number.isFinite(scores[index]))
        .sort((a, b) => scores[b] - scores[a] || a - b);
      expect([...topIndexes(scores, count, allowed)]).toEqual(sorted.slice(0, count));
    }),
    { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) },
  );
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { toJson } from "../../server/reply.js";

test("an answer of any length reads back as it was", async () => {
  const lists = fc.record({
    name: fc.constantFrom("items", "predictions"),
    length: fc.nat(2_500),
    id: fc.string({ unit: "grapheme" }),
  });
  const property = fc.asyncProperty(lists, async ({ name, length, id }) => {
    const answer = { basis: "user", [name]: Array.from({ length }, (_, score) => ({ id, score })), generation: "g" };
    expect(JSON.parse(`${await toJson(answer)}`)).toEqual(answer);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

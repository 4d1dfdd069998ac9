import { expect, test } from "vitest";
import { startWins } from "../../indexer/train/search/learn.js";
import { vectorsWithout } from "../../indexer/train/search/lsa.js";
import { DIMENSIONS } from "../../plugin/search/model.js";

/** The gains of a model that answers the first so many of 100 requests. */
const answering = (count) => Array.from({ length: 100 }, (_, n) => Number(n < count));

test.each([
  ["stay when they lead", 50, 40, false],
  ["stay when the starting weights lead within the noise", 50, 51, false],
  ["give way to the starting weights when they clearly lead", 40, 60, true],
])("learned weights %s", (_, learned, fixed, expected) => {
  expect(startWins(answering(learned), answering(fixed))).toBe(expected);
});

test("a held-out request takes its own vector from each of its items, and no other", () => {
  // Item 0 has its own vector and those of requests 10 and 11, and item 1 its own and those of 11 and 12.
  const links = { text: Int32Array.of(10, 11, 11, 12), item: Int32Array.of(0, 0, 1, 1) };
  const bytes = Int8Array.from([1, 10, 11, 2, 11, 12].flatMap((mark) => new Array(DIMENSIONS).fill(mark)));
  const left = vectorsWithout({ starts: Int32Array.of(0, 3, 6), bytes }, links, new Set([11]));
  expect([...left.starts]).toEqual([0, 2, 4]);
  expect([0, 1, 2, 3].map((row) => left.bytes[row * DIMENSIONS])).toEqual([1, 10, 2, 12]);
});

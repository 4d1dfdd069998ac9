import { expect, test } from "vitest";
import { winner } from "../../indexer/train/search/model-selection.js";

/** The gains of a scoring that answers the first so many of 100 requests. */
const answering = (count) => Array.from({ length: 100 }, (_, n) => Number(n < count));

test.each([
  ["stay when they lead", [50, 40, 30], 30, 0],
  ["stay when a fallback leads by luck", [50, 51, 30], 30, 0],
  ["give way to fixed weights that clearly lead", [40, 60, 30], 30, 1],
  ["give way to the best fallback when they are behind BM25", [29, 28, 30], 30, 2],
])("learned weights %s", (_, counts, baseline, expected) => {
  expect(winner(counts.map(answering), answering(baseline))).toBe(expected);
});

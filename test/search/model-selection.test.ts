import { expect, test } from "vitest";
import { startWins } from "../../indexer/train/search/learn.js";

/** The gains of a model that answers the first so many of 100 requests. */
const answering = (count) => Array.from({ length: 100 }, (_, n) => Number(n < count));

test.each([
  ["stay when they lead", 50, 40, false],
  ["stay when the starting weights lead within the noise", 50, 51, false],
  ["give way to the starting weights when they clearly lead", 40, 60, true],
])("learned weights %s", (_, learned, fixed, expected) => {
  expect(startWins(answering(learned), answering(fixed))).toBe(expected);
});

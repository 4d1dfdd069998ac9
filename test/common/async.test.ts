import { expect, test } from "vitest";
import { inSlices, mapYielding } from "../../plugin/common/async.js";

test("a long list is mapped in order, and waiting work runs before its end", async () => {
  const entries = Array.from({ length: 200 }, (_, index) => index);
  let done = 0;
  const doneAtTurn = new Promise((resolve) => setImmediate(() => resolve(done)));
  const doubled = await mapYielding(entries, (entry) => {
    for (const until = performance.now() + 0.1; performance.now() < until; );
    done++;
    return 2 * entry;
  });
  expect(doubled).toEqual(entries.map((entry) => 2 * entry));
  expect(await doneAtTurn).toBeLessThan(entries.length);
});

test("a request that needs two turns is answered between two slices", async () => {
  const events = [];
  await inSlices(3, 2, (start, end) => {
    if (start === 0) setImmediate(() => setImmediate(() => events.push("other")));
    events.push([start, end]);
    return [];
  });
  expect(events).toEqual([[0, 2], "other", [2, 3]]);
});

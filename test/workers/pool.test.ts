import { Piscina } from "piscina";
import { expect, test, vi } from "vitest";
import { titleNeighboursTask } from "../../indexer/train/recommend/titles.js";
import { Workers } from "../../indexer/workers/pool.js";

test.each([
  ["side by side", Number.POSITIVE_INFINITY, 2],
  ["one at a time in a process that holds too much memory", 0, 1],
])("tasks run %s", async (_, mostBytes, expected) => {
  let [running, most] = [0, 0];
  const run = vi.spyOn(Piscina.prototype, "run").mockImplementation(async ({ input }) => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    return input;
  });
  const workers = new Workers(undefined, 2, mostBytes);
  const inputs = [["a"], ["b"], ["c"], ["d"]];
  expect(await Promise.all(inputs.map((input) => workers.run(titleNeighboursTask, input)))).toEqual(inputs);
  expect(most).toBe(expected);
  await workers.close();
  run.mockRestore();
});

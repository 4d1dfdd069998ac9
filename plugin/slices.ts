import { setImmediate } from "node:timers/promises";

/** Works through `count` entries a slice at a time, and lets other requests have a turn in between. */
export async function inSlices<Result>(
  count: number,
  size: number,
  work: (start: number, end: number) => Promise<Result[]> | Result[],
): Promise<Result[]> {
  const results = await work(0, Math.min(size, count));
  for (let start = size; start < count; start += size) {
    await setImmediate();
    results.push(...(await work(start, Math.min(start + size, count))));
  }
  return results;
}

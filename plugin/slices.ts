import { setImmediate } from "node:timers/promises";

/** Another request needs one turn of the event loop to be accepted, one to be read and one to be answered. */
const TURNS = 3;
const HOLD_MS = 0.5;
const STEPS_PER_LOOK = 16;

/** Lets the requests that are waiting be answered. */
export async function giveWay(): Promise<void> {
  for (let turn = 0; turn < TURNS; turn++) await setImmediate();
}

/** Tells a loop when it has held other requests up for long enough. A short loop never reads the clock. */
export class Pace {
  private steps = 0;
  private since = 0;

  /** To be asked once a step. */
  isDue(): boolean {
    if (++this.steps % STEPS_PER_LOOK !== 0) return false;
    const now = performance.now();
    this.since ||= now;
    if (now - this.since < HOLD_MS) return false;
    this.since = 0;
    return true;
  }
}

/** Maps a list, and gives way whenever that has taken long. */
export async function mapPaced<Entry, Result>(
  entries: readonly Entry[],
  work: (entry: Entry, place: number) => Result,
): Promise<Result[]> {
  const pace = new Pace();
  const results: Result[] = [];
  for (let place = 0; place < entries.length; place++) {
    results.push(work(entries[place], place));
    if (pace.isDue()) await giveWay();
  }
  return results;
}

/** Works through `count` entries a slice at a time. Where there are several slices, it gives way around each. */
export async function inSlices<Result>(
  count: number,
  size: number,
  work: (start: number, end: number) => Promise<Result[]> | Result[],
): Promise<Result[]> {
  if (count <= size) return work(0, count);
  const results: Result[] = [];
  await giveWay();
  for (let start = 0; start < count; start += size) {
    results.push(...(await work(start, Math.min(start + size, count))));
    await giveWay();
  }
  return results;
}

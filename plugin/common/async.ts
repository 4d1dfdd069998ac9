import { setImmediate } from "node:timers/promises";

export type Sequence<T> = Iterable<T> | AsyncIterable<T>;

/** Another call needs one turn of the event loop to be accepted, one to be read and one to be answered. */
const TURNS = 3;
const SLICE_MS = 0.5;
const STEPS_PER_CLOCK_READ = 16;

/** Lets the calls that are waiting be answered. */
export async function yieldToEventLoop(): Promise<void> {
  for (let turn = 0; turn < TURNS; turn++) await setImmediate();
}

/** Tells a loop when it has held other calls up for long enough. A short loop never reads the clock. */
export class TimeSlice {
  private steps = 0;
  private since = 0;

  /** To be asked once a step. */
  isDue(): boolean {
    if (++this.steps % STEPS_PER_CLOCK_READ !== 0) return false;
    const now = performance.now();
    this.since ||= now;
    if (now - this.since < SLICE_MS) return false;
    this.since = 0;
    return true;
  }
}

/** Maps a list, and yields to the event loop whenever that has taken long. */
export async function mapYielding<Entry, Result>(
  entries: readonly Entry[],
  work: (entry: Entry, index: number) => Result,
): Promise<Result[]> {
  const slice = new TimeSlice();
  const results: Result[] = [];
  for (let index = 0; index < entries.length; index++) {
    results.push(work(entries[index], index));
    if (slice.isDue()) await yieldToEventLoop();
  }
  return results;
}

/** Works through `count` entries a slice at a time. Where there are several slices, it yields around each. */
export async function inSlices<Result>(
  count: number,
  size: number,
  work: (start: number, end: number) => Promise<Result[]> | Result[],
): Promise<Result[]> {
  if (count <= size) return work(0, count);
  const results: Result[] = [];
  await yieldToEventLoop();
  for (let start = 0; start < count; start += size) {
    results.push(...(await work(start, Math.min(start + size, count))));
    await yieldToEventLoop();
  }
  return results;
}

/** For a promise that is awaited later, or never if something else fails first: its failure then ends no process. */
export function awaitedLater<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => undefined);
  return promise;
}

export async function* inBatches<Entry>(entries: Sequence<Entry>, size: number): AsyncIterable<Entry[]> {
  let batch: Entry[] = [];
  for await (const entry of entries) {
    if (batch.push(entry) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

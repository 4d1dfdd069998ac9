import type { Readable } from "node:stream";

/** No timing makes more calls than this, however fast they are. */
const MOST_CALLS = 200_000;

export interface Timing {
  /** Calls a second. */
  rate: number;
  /** In milliseconds. */
  p50: number;
  p99: number;
  /** How much of a core the calling process used. */
  callerCores: number;
}

export interface Length {
  seconds: number;
  /** In seconds. As long as the timing by default. */
  warmUp?: number;
}

/** The element for a turn, going round the list. */
export function at<Value>(list: readonly Value[], turn: number): Value {
  return list[turn % list.length];
}

export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(share * values.length))];
}

/** Calls `call(0)`, `call(1)` and so on from `lanes` loops, each of which waits for its last call. */
export async function timeCalls(
  call: (turn: number) => unknown,
  { seconds, warmUp = seconds }: Length,
  lanes = 1,
): Promise<Timing> {
  let turn = 0;
  async function run(length: number): Promise<Timing> {
    const latencies: number[] = [];
    const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
    async function lane(): Promise<void> {
      for (let now = startedAt; now - startedAt < 1000 * length && latencies.length < MOST_CALLS; ) {
        const sentAt = performance.now();
        await call(turn++);
        now = performance.now();
        latencies.push(now - sentAt);
      }
    }
    await Promise.all(Array.from({ length: lanes }, lane));
    const elapsed = (performance.now() - startedAt) / 1000;
    const { user, system } = process.cpuUsage(cpuBefore);
    return {
      rate: latencies.length / elapsed,
      p50: quantile(latencies, 0.5),
      p99: quantile(latencies, 0.99),
      callerCores: (user + system) / 1e6 / elapsed,
    };
  }
  await run(warmUp);
  return run(seconds);
}

export async function medianOf(times: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < times) values.push(await measure());
  return quantile(values, 0.5);
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** Lines a second of a stream, from its first chunk to its end, or to a time limit where the reading stops. */
export async function timeLines(stream: Readable, seconds: number): Promise<{ rate: number }> {
  let [firstAt, lastAt, lines] = [0, 0, 0];
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    lastAt = performance.now();
    if (firstAt === 0) firstAt = lastAt;
    else for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, end + 1)) lines++;
    if (lastAt - firstAt > 1000 * seconds) break;
  }
  return { rate: (1000 * lines) / (lastAt - firstAt) };
}

/** No timing makes more calls than this, however fast they are. */
const MOST_CALLS = 200_000;

export function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(share * values.length))];
}

/** Calls `call(0)`, `call(1)` and so on from `lanes` loops, for `seconds` after a warm-up of the same length. */
export async function timeCalls(call, seconds, lanes = 1) {
  let turn = 0;
  async function run() {
    const latencies = [];
    const [startedAt, cpuBefore] = [performance.now(), process.cpuUsage()];
    async function lane() {
      for (let now = startedAt; now - startedAt < 1000 * seconds && latencies.length < MOST_CALLS; ) {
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
  await run();
  return run();
}

export async function medianOf(times, measure) {
  const values = [];
  while (values.length < times) values.push(await measure());
  return quantile(values, 0.5);
}

/** Lines a second of a stream, from its first chunk to its end, or to a time limit where the reading stops. */
export async function timeLines(stream, seconds) {
  let [firstAt, lastAt, lines] = [undefined, 0, 0];
  for await (const chunk of stream) {
    lastAt = performance.now();
    if (firstAt === undefined) firstAt = lastAt;
    else for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
    if (lastAt - firstAt > 1000 * seconds) break;
  }
  return { rate: (1000 * lines) / (lastAt - firstAt) };
}

// Reindexes with the options in its argument, and prints the time and memory used so far as each stage begins.

import { reindex } from "#built/index.js";

function report(stage: string): void {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const { rss, heapUsed } = process.memoryUsage();
  const [wall, cpu] = [process.uptime(), (userCPUTime + systemCPUTime) / 1e6].map(Math.round);
  const [now, heap, peak] = [rss, heapUsed, 1024 * maxRSS].map((bytes) => (bytes / 2 ** 30).toFixed(2));
  console.log(`${wall} s, CPU ${cpu} s, ${now} GiB (main heap ${heap}, peak ${peak}): ${stage}`);
}

const { generation } = await reindex({
  ...JSON.parse(process.argv[2]),
  onProgress: (message) => /^Read \d/.test(message) || report(message),
});
report(`Published ${JSON.stringify(generation.counts)}`);

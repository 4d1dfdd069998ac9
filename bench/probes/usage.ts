// Tells the parent the CPU time and the peak resident memory of the whole process, worker threads included.

import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

function report(): void {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  writeSync(3, JSON.stringify({ cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMiB: maxRSS / 1024 }));
}

if (isMainThread) process.on("exit", report);

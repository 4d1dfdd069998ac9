import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

// The peak resident memory of the whole process, worker threads included, in bytes.
if (isMainThread) process.on("exit", () => writeSync(3, `${1024 * process.resourceUsage().maxRSS}`));

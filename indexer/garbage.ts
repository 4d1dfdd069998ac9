import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** A smaller process has too little to give back to be worth a pause. */
const LARGE_BYTES = 600 * 2 ** 20;

let collect: (() => void) | undefined;

/** Frees this thread's dead arrays now. Numeric work makes few objects, so the collector would leave them for long. */
export function collectGarbage(): void {
  if (process.memoryUsage.rss() < LARGE_BYTES) return;
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc") as () => void;
  }
  collect();
}

import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { builtModule } from "../../plugin/common/built.js";

/** A function that a worker thread can find. */
export interface Task<Input, Output> {
  module: string;
  name: string;
  run(input: Input): Output;
}

/** The tasks of the modules that this thread has loaded, by module and name. */
const tasks = new Map<string, (input: never) => unknown>();

/** Declares a task, at the top level of the module whose `import.meta.url` is given. */
export function defineTask<Input, Output>(url: string, run: (input: Input) => Output): Task<Input, Output> {
  const task = { module: builtModule(url), name: run.name, run };
  tasks.set(`${task.module} ${task.name}`, run);
  return task;
}

/** The file that worker threads start from. */
export const WORKER_ENTRY = builtModule(import.meta.url);

/** What a worker runs. It frees what the last task returned, and then this one's temporary arrays. */
export default async function runTask({
  module,
  name,
  input,
}: {
  module: string;
  name: string;
  input: never;
}): Promise<unknown> {
  collectGarbage();
  await import(pathToFileURL(module).href);
  const result = await (tasks.get(`${module} ${name}`) as (input: never) => unknown)(input);
  collectGarbage();
  return result;
}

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

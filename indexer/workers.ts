import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { builtFile } from "../plugin/built.js";
import type { Task } from "./task.js";

/** The threads of one reindex. Results must never depend on how many there are. */
export class Workers {
  private readonly pool: Piscina;

  constructor(
    private readonly signal?: AbortSignal,
    readonly threads = Math.min(8, availableParallelism()),
  ) {
    this.pool = new Piscina({
      filename: builtFile("indexer/task.js"),
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: 2_000,
    });
  }

  /** Calls `task`, which the built `module` (such as "indexer/transrev/fit.js") exports, in another thread. */
  run<Input, Output>(module: string, task: (input: Input) => Output, input: Input): Promise<Awaited<Output>> {
    // A signal for each task, since Node warns of a leak past ten listeners on one.
    const signal = this.signal && AbortSignal.any([this.signal]);
    return this.pool.run({ module, name: task.name, input } satisfies Task, { signal });
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}

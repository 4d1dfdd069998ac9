import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import type { Task } from "./task.js";
import { WORKER_ENTRY } from "./task.js";

/** The threads of one reindex. Results must never depend on how many there are. */
export class Workers {
  private readonly pool: Piscina;

  constructor(
    private readonly signal?: AbortSignal,
    threads = Math.min(8, availableParallelism()),
  ) {
    this.pool = new Piscina({
      filename: WORKER_ENTRY,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: 2_000,
    });
  }

  /** Runs a task in another thread. Its input and output are copied, except for arrays in shared memory. */
  run<Input, Output>({ module, name }: Task<Input, Output>, input: NoInfer<Input>): Promise<Awaited<Output>> {
    // A signal for each task, since Node warns of a leak past ten listeners on one.
    const signal = this.signal && AbortSignal.any([this.signal]);
    return this.pool.run({ module, name, input }, { signal });
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}

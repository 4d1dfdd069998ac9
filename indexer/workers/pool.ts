import { availableParallelism, totalmem } from "node:os";
import { Piscina } from "piscina";
import type { Task } from "./task.js";
import { WORKER_ENTRY } from "./task.js";

/** A quarter of the machine's or the container's memory, and at least 2 GiB. */
function crowdedBytes(): number {
  return Math.max(2 ** 31, Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 4);
}

/** The threads of one reindex. Results must never depend on how many there are. */
export class Workers {
  private readonly pool: Piscina;
  /** Starts each task that waits for a thread, in the order of their calls. */
  private readonly waiting: (() => void)[] = [];
  private running = 0;
  private isClosed = false;

  /** While the process holds more than `mostBytes`, tasks run one at a time, so that their peaks do not add up. */
  constructor(
    private readonly signal?: AbortSignal,
    private readonly threads = Math.min(8, availableParallelism()),
    private readonly mostBytes = crowdedBytes(),
  ) {
    this.pool = new Piscina({
      filename: WORKER_ENTRY,
      minThreads: 0,
      maxThreads: threads,
      idleTimeout: 2_000,
    });
  }

  /** Runs a task in another thread. Its input and output are copied, except for arrays in shared memory. */
  async run<Input, Output>({ module, name }: Task<Input, Output>, input: NoInfer<Input>): Promise<Awaited<Output>> {
    await new Promise<void>((start) => {
      this.waiting.push(start);
      this.admit();
    });
    try {
      if (this.isClosed) throw new Error("The training has ended.");
      // A signal for each task, since Node warns of a leak past ten listeners on one.
      const signal = this.signal && AbortSignal.any([this.signal]);
      return await this.pool.run({ module, name, input }, { signal });
    } finally {
      this.running--;
      this.admit();
    }
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.pool.destroy();
  }

  private admit(): void {
    const room = process.memoryUsage.rss() > this.mostBytes ? 1 : this.threads;
    for (; this.running < room && this.waiting.length > 0; this.running++) this.waiting.shift()?.();
  }
}

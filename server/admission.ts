import { setImmediate } from "node:timers/promises";
import { yieldToEventLoop } from "../plugin/common/async.js";
import { RevectorError } from "../plugin/common/errors.js";
import { LIMITS } from "../plugin/common/limits.js";
import { Problem } from "./problems.js";

const MAX_PENDING_BYTES = 32 * LIMITS.bodyBytes;
/** Parsing more than this has held other calls up, so they go first. */
const LARGE_BODY_BYTES = 2 ** 17;

/** Bounds the calls in progress. It counts calls and bytes, not time, so a slow machine is not an overloaded one. */
export class Admission {
  pending = 0;
  private bytes = 0;

  constructor(private readonly maxPending = 1_024) {
    if (!Number.isInteger(maxPending) || maxPending < 1) {
      throw new RevectorError("invalid", `maxPending must be a whole number, 1 or more, not ${maxPending}`);
    }
  }

  /** Reads a call's input and answers it, or throws if there is no room for it. */
  async run<Input, Output>(
    read: (hold: (bytes: number) => void) => Promise<Input>,
    answer: (input: Input) => Promise<Output>,
  ): Promise<Output> {
    if (this.pending >= this.maxPending) throw overloaded(`the maxPending limit of ${this.maxPending} calls`);
    let held = 0;
    this.pending++;
    try {
      const input = await read((bytes) => {
        if (this.bytes + bytes > MAX_PENDING_BYTES) throw overloaded(`the limit of ${MAX_PENDING_BYTES} body bytes`);
        this.bytes += bytes;
        held += bytes;
      });
      // The embedded store answers without yielding. Letting the other sockets be read first brings their calls into
      // the count; otherwise they would queue unseen in the kernel.
      await (held > LARGE_BODY_BYTES ? yieldToEventLoop() : setImmediate());
      return await answer(input);
    } finally {
      this.pending--;
      this.bytes -= held;
    }
  }
}

function overloaded(limit: string): Problem {
  return new Problem("overloaded", `The server is at ${limit} in progress. Try again shortly`);
}

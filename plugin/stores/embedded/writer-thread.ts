// Runs a SQLite file's transactions in a thread of their own, so that a server answers calls while they reach the disk.

import { once } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { builtModule } from "../../common/built.js";
import { sqlite } from "./addons.js";
import { codeOf } from "./failures.js";
import { type Command, transactionsOf, WRITE_SETTINGS } from "./transaction.js";

/** A page that several transactions changed is copied from the log once, so a long log means less writing. */
const LOG_PAGES = 10_000;

/** An error's code does not cross between threads by itself. */
type Failure = { code: string; message: string } | undefined;

export class WriterThread {
  private worker?: Worker;

  constructor(private readonly path: string) {}

  /** Not to be called while an earlier call is under way. */
  async run(commands: readonly Command[]): Promise<void> {
    this.worker ??= this.start();
    const { worker } = this;
    worker.ref();
    worker.postMessage(commands);
    const [failure]: Failure[] = await once(worker, "message").finally(() => worker.unref());
    if (failure) throw Object.assign(new Error(failure.message), failure);
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
    this.worker = undefined;
  }

  private start(): Worker {
    const options = { workerData: { revectorSqlitePath: this.path }, execArgv: [] };
    // The call under way fails with the error, and the next one starts another thread.
    return new Worker(builtModule(import.meta.url), options).on("error", () => {
      this.worker = undefined;
    });
  }
}

function connect(path: string): (commands: readonly Command[]) => void {
  const database = new (sqlite())(path, { timeout: 0, fileMustExist: true });
  try {
    return transactionsOf(database.exec(`${WRITE_SETTINGS}; PRAGMA wal_autocheckpoint = ${LOG_PAGES}`));
  } catch (error) {
    database.close();
    throw error;
  }
}

// A shop's own worker thread may load this module too, with data of its own.
if (workerData?.revectorSqlitePath) {
  let transact: ReturnType<typeof connect> | undefined;
  parentPort?.on("message", (commands: Command[]) => {
    let failure: Failure;
    try {
      transact ??= connect(workerData.revectorSqlitePath);
      transact(commands);
    } catch (error) {
      failure = { code: codeOf(error), message: (error as Error).message };
    }
    parentPort?.postMessage(failure);
  });
}

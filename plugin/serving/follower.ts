import pRetry, { type RetryContext } from "p-retry";
import { hasCode, RevectorError } from "../common/errors.js";
import { startCollection } from "../generation/garbage.js";
import type { View } from "../live/view.js";
import { nothingPublished, requirePointer, type Store } from "../stores/contract/store.js";
import { OpenGeneration } from "./open-generation.js";

const POLL_MS = 400;
/** A generation that would not open is left alone for this long. */
const RETRY_REFUSED_MS = 10_000;
/** After this many failed polls in a row, answers might miss a deletion, so none are given. */
const POLLS_MISSED = 2;
const UNTIL_UNLOCKED = { retries: Number.POSITIVE_INFINITY, minTimeout: POLL_MS, factor: 1 };

/** Runs a task one at a time. Calls made during a run share the next one, which starts after all of them. */
function oneAtATime(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    if (!next) {
      next = running.then(() => {
        next = undefined;
        return task();
      });
      running = next.catch(() => undefined);
    }
    return next;
  };
}

/** Brings an outdated store up to date. That takes the indexer, which the plugin cannot import. */
export type Migrate = (store: Store) => Promise<unknown>;

/** Keeps a view of a store's current generation and live writes. */
export class Follower {
  private served?: OpenGeneration;
  /** Open, and served as soon as it has caught up with the journal. */
  private incoming?: OpenGeneration;
  private refused?: { id: string; until: number; error: RevectorError };
  private outage?: { polls: number; error: RevectorError };
  private timer?: NodeJS.Timeout;
  private polling?: Promise<void>;
  private closed = false;

  constructor(
    private readonly store: Store,
    private readonly onError: (error: Error) => void,
    private readonly migrate?: Migrate,
  ) {}

  /** Fails on a damaged store. One that is empty or out of reach is waited for. */
  async start(): Promise<void> {
    await this.refresh().catch((error) => {
      if (!hasCode(error, "unavailable") && !hasCode(error, "gone") && !hasCode(error, "not-ready")) throw error;
      this.onError(error);
    });
    this.schedule();
  }

  get isReady(): boolean {
    return this.served !== undefined && !this.served.isDamaged && !this.isCutOff;
  }

  private get isCutOff(): boolean {
    return (this.outage?.polls ?? 0) >= POLLS_MISSED;
  }

  get view(): View | undefined {
    return this.served?.view;
  }

  /** Applies the journal. Switching generations here too means that no acknowledged write is missing after a switch. */
  readonly catchUp = oneAtATime(async () => {
    const { served, incoming } = this;
    try {
      await (incoming ?? served)?.catchUp();
    } catch (error) {
      if (!hasCode(error, "gone")) throw error;
      // What was applied is no longer the journal's history. Calls wait until `refresh` has opened the store afresh.
      const stale = [this.served, this.incoming];
      this.served = this.incoming = undefined;
      for (const generation of stale) await generation?.release();
      return;
    }
    if (!incoming) return;
    [this.served, this.incoming] = [incoming, undefined];
    await served?.release();
    // By then the calls that were under way have ended too.
    if (served) setTimeout(startCollection, POLL_MS).unref();
  });

  /** Looks for a new generation and new writes. */
  readonly refresh = oneAtATime(async () => {
    try {
      let id: string | undefined;
      do {
        id = (await this.store.pointer())?.current;
        if (id !== undefined && id !== (this.incoming ?? this.served)?.id) await this.open(id);
        await this.catchUp();
      } while (id !== undefined && !this.served);
      this.outage = undefined;
    } catch (error) {
      if (hasCode(error, "unavailable")) this.outage = { polls: (this.outage?.polls ?? 0) + 1, error };
      else await this.catchUp();
      throw error;
    }
  });

  /** Runs a call on one generation, which the answer names. If that is removed under it, it runs again on the next. */
  async run<Value extends object>(
    call: (view: View) => Promise<Value>,
    mayRetry = true,
  ): Promise<Value & { generation: string }> {
    if (this.closed) throw new RevectorError("unavailable", "The engine is closed.");
    if (this.outage && (this.isCutOff || !this.served)) throw this.outage.error;
    if (!this.served) await this.refresh();
    const { served } = this;
    if (!served) throw nothingPublished(this.store);
    served.hold();
    try {
      const answer = (await call(served.view)) as Value & { generation: string };
      answer.generation = served.id;
      return answer;
    } catch (error) {
      if (hasCode(error, "damaged")) served.isDamaged = true;
      if (!mayRetry || !hasCode(error, "gone")) throw error;
      await this.refresh();
      return await this.run(call, false);
    } finally {
      served.release()?.catch(this.onError);
    }
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    clearTimeout(this.timer);
    await this.polling;
    await Promise.all([this.served?.release(), this.incoming?.release()]);
  }

  private schedule(lastMessage?: string): void {
    if (this.closed) return;
    const poll = async (): Promise<void> => {
      const error: Error | undefined = await this.refresh().catch((failure) => failure);
      if (error && error.message !== lastMessage) this.onError(error);
      this.schedule(error?.message);
    };
    this.timer = setTimeout(() => {
      this.polling = poll();
    }, POLL_MS).unref();
  }

  private async open(id: string): Promise<void> {
    if (this.refused?.id === id && Date.now() < this.refused.until) throw this.refused.error;
    // A large generation takes seconds to open, and other servers' deletions must not wait for that.
    const following = setInterval(() => this.catchUp().catch(this.onError), POLL_MS);
    try {
      const [stale, opened] = [this.incoming, await this.openOrMigrate(id)];
      if (stale === this.incoming) await stale?.release();
      this.incoming = opened;
      this.refused = undefined;
    } catch (error) {
      if (hasCode(error, "damaged") || hasCode(error, "outdated") || hasCode(error, "not-ready")) {
        this.refused = { id, until: Date.now() + RETRY_REFUSED_MS, error };
      }
      throw error;
    } finally {
      clearInterval(following);
    }
  }

  private async openOrMigrate(id: string): Promise<OpenGeneration> {
    const { migrate } = this;
    try {
      return await OpenGeneration.open(this.store, id, this.served);
    } catch (error) {
      if (!hasCode(error, "outdated") || !migrate) throw error;
      // While the store is locked, another server is migrating it.
      const shouldRetry = ({ error }: RetryContext): boolean => hasCode(error, "locked") && !this.closed;
      await pRetry(() => migrate(this.store), { ...UNTIL_UNLOCKED, shouldRetry }).catch((failure) => {
        if (!hasCode(failure, "unavailable")) throw failure;
        throw new RevectorError("outdated", `${error.message} This process could not: ${failure.message}`);
      });
      return OpenGeneration.open(this.store, (await requirePointer(this.store)).current, this.served);
    }
  }
}

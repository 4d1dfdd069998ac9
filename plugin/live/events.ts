// A server's access to the live events that a generation does not hold yet. They stay in the store: a call reads those
// of its user and its session, and the trending list reads their counts.

import type { DailyCount, EventLog, StoredEvent } from "../stores/contract/events.js";

/** Of a user, and of a session: the ranker reads no further back. */
const MOST_EVENTS = 200;
/** An event can reach the store this long after the time at which a server, by its own clock, received it. */
const LATE_MS = 600_000;
/** How long counts are used before the store is asked again for other servers' events. */
const COUNTS_MS = 1_000;
/** Up to this many events, counting is so quick that this server's own writes are counted at once. */
const FEW_EVENTS = 5_000;

/** By each server's own clock, which the log's order need not follow. */
function byArrival(events: StoredEvent[]): StoredEvent[] {
  return events.sort((a, b) => a.at - b.at);
}

export class LiveEvents {
  private counted?: { until: number; counts: Promise<DailyCount[]>; areFew: boolean };

  /** `readAt` is when the generation's reindex began to read the log, in ms. */
  constructor(
    private readonly log: EventLog,
    readonly readAt: number,
  ) {}

  async append(events: readonly StoredEvent[]): Promise<void> {
    await this.log.append(events);
    if (this.counted?.areFew) this.counted = undefined;
  }

  forget(user: string): Promise<void> {
    this.counted = undefined;
    return this.log.forget(user);
  }

  /** In their order of arrival. Some may be in the user's stored history already. */
  async of(user: string | undefined, session: string | undefined): Promise<StoredEvent[]> {
    const { log } = this;
    const since = this.readAt - LATE_MS;
    if (session === undefined)
      return user === undefined ? [] : byArrival(await log.latest("user", user, MOST_EVENTS, since));
    const [own, visit] = await Promise.all([
      user === undefined ? [] : log.latest("user", user, MOST_EVENTS, since),
      log.latest("session", session, MOST_EVENTS),
    ]);
    const keys = new Set(visit.map(({ key }) => key));
    const others = own.filter(({ key }) => !keys.has(key));
    // On a shared device, one session can hold the events of another user.
    const theirs = visit.filter((event) => user === undefined || (event.user ?? user) === user);
    return byArrival([...others, ...theirs]);
  }

  /** The same promise for as long as it is current, so that what is made of it can be cached. */
  counts(): Promise<DailyCount[]> {
    if (this.counted && performance.now() < this.counted.until) return this.counted.counts;
    const counted = { until: performance.now() + COUNTS_MS, counts: this.log.countsAfter(this.readAt), areFew: true };
    this.counted = counted;
    counted.counts.then(
      (counts) => {
        counted.areFew = counts.reduce((sum, { count }) => sum + count, 0) <= FEW_EVENTS;
      },
      () => {
        counted.until = 0;
      },
    );
    return counted.counts;
  }
}

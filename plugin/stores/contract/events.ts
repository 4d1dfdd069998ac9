import type { EventType, ShopEvent } from "../../rows/event.js";

/** An event that came through the API. */
export interface StoredEvent extends ShopEvent {
  /** An event replaces the one with the same key, so that a retry counts once. At most 64 ASCII characters. */
  key: string;
  /** When it arrived, in ms. */
  at: number;
  time: number;
}

/** How many events of one type an item had on one day, counted from 1970. */
export interface DailyCount {
  item: string;
  type: Exclude<EventType, "return">;
  day: number;
  count: number;
}

/**
 * The live events, which outlast generations. There can be millions, so unlike the journal they are never replayed
 * into a server's memory: it asks for one user's or one session's when a call names them.
 */
export interface EventLog {
  /** Resolves once the events are durable and every read returns them. */
  append(events: readonly StoredEvent[]): Promise<void>;
  /** As `append`, but leaves out those whose key the log has. */
  addMissing(events: readonly StoredEvent[]): Promise<void>;
  /** The last `limit` of those that arrived `after` a time in ms, in their order of arrival. */
  latest(by: "user" | "session", id: string, limit: number, after?: number): Promise<StoredEvent[]>;
  /** Of the events that arrived after a time in ms. Past many thousands, a store may count only a part of them. */
  countsAfter(at: number): Promise<DailyCount[]>;
  /** Every event, in pages, in the order of arrival. */
  scan(): AsyncIterable<StoredEvent[]>;
  remove(keys: readonly string[]): Promise<void>;
  /** Removes a user's events, and those without a user in the same sessions and orders. */
  forget(user: string): Promise<void>;
  /** Destroys the freed storage of replaced and removed events. */
  purge(): Promise<void>;
}

// Checks the events of a call and appends them to the store's log.

import { hash } from "node:crypto";
import type { Call, Result } from "../api/operations.js";
import { mapYielding } from "../common/async.js";
import { eventMeaning, type ShopEvent } from "../rows/event.js";
import { isGuest } from "../rows/review.js";
import { DAY_MS, timeOfField } from "../rows/time.js";
import type { StoredEvent } from "../stores/contract/events.js";
import type { View } from "./view.js";

const NAMED_TYPES = 20;

function digestOf(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts), "base64url").slice(0, 22);
}

/**
 * What a retry has in common with the first attempt: the event's id, else its order, else its time. An event with none
 * of these cannot be told from its retry, so equal ones count once a day.
 */
function keyOf({ id, item, type, user, session, order, time, quantity }: ShopEvent, now: number): string {
  if (id) return digestOf("id", id, item, type);
  if (order && type === "purchase") return digestOf("order", order, item);
  // With the time in front, new keys lie together in the log's index, however large it has grown.
  const when = time === undefined ? `day${Math.floor(now / DAY_MS)}` : time;
  return `${when}:${digestOf(item, type, user, session, order, quantity)}`;
}

function toStored(row: Call<"addEvents">["events"][number], index: number, now: number): StoredEvent | undefined {
  const meaning = eventMeaning(row.type ?? undefined, row.quantity ?? undefined);
  if (!meaning) return undefined;
  const { id, item, session, order } = row;
  const user = row.user && !isGuest(row.user) ? row.user : undefined;
  const time = timeOfField(row.time, `events[${index}].time`);
  const { type, quantity } = meaning;
  const key = keyOf({ id, item, type, user, session, order, time, quantity }, now);
  const query = row.query || undefined;
  // Nothing has happened in the future, whatever the sender's clock or zone says.
  return { id, item, type, user, session, order, quantity, query, key, at: now, time: Math.min(time ?? now, now) };
}

function unknownTypes(rows: Call<"addEvents">["events"]): string[] {
  const types = new Set(rows.map(({ type }) => type ?? ""));
  return [...types].filter((type) => !eventMeaning(type)).slice(0, NAMED_TYPES);
}

export async function addEvents(view: View, { events: rows }: Call<"addEvents">): Promise<Result<"addEvents">> {
  const now = Date.now();
  const events = (await mapYielding(rows, (row, index) => toStored(row, index, now))).filter(
    (event) => event !== undefined,
  );
  await view.events.append(events);
  const ignored = rows.length - events.length;
  const ignoredTypes = ignored > 0 ? unknownTypes(rows) : [];
  return { accepted: events.length, ignored, ...(ignoredTypes.length > 0 && { ignoredTypes }) };
}

// Puts together the history that a call is about: the user's stored one, then their live events and their session's,
// then the entries that the call itself gives.

import type { Catalogue } from "../catalogue/catalogue.js";
import { RevectorError } from "../common/errors.js";
import { checkRating } from "../ratings/rater.js";
import { eventMeaning } from "../rows/event.js";
import { timeOfField } from "../rows/time.js";
import { quoted } from "../rows/values.js";
import type { StoredEvent } from "../stores/contract/events.js";
import {
  EMPTY_PROFILE,
  INTERACTION,
  type Interaction,
  interactionsOf,
  oldestFirst,
  type Profile,
  toProfile,
} from "../users/history.js";
import type { View } from "./view.js";

export interface UserParameters {
  user?: string;
  session?: string;
  history?: readonly { item: string; type?: string | null; time?: number | string | null; rating?: number }[];
}

type Entry = Interaction & Partial<Pick<StoredEvent, "order" | "quantity">> & { isLive?: boolean };

/** Takes back the purchase of the same order, or else the latest one before the return, or a part of its quantity. */
function takeBack(entries: Entry[], item: number, event: StoredEvent, onlyLive: boolean): void {
  const purchases = entries.filter(
    (entry) => entry.item === item && entry.type === INTERACTION.purchase && (entry.isLive || !onlyLive),
  );
  const purchase =
    purchases.find(({ order }) => order !== undefined && order === event.order) ??
    purchases.findLast(({ time }) => !(time > event.time));
  if (!purchase) return;
  purchase.quantity = (purchase.quantity ?? 1) - (event.quantity ?? Number.POSITIVE_INFINITY);
  if (purchase.quantity <= 0) entries.splice(entries.indexOf(purchase), 1);
}

/** An event that arrived by `readAt` may be in the stored history already, and a return has then had its effect. */
function withEvents(stored: Interaction[], events: StoredEvent[], catalogue: Catalogue, readAt: number): Interaction[] {
  const keyOf = ({ item, type, time }: Interaction): string => `${item} ${type} ${time}`;
  const times = new Set(events.map(({ time }) => time));
  const known = new Set(stored.filter(({ time }) => times.has(time)).map(keyOf));
  const entries: Entry[] = [...stored];
  for (const event of events) {
    const item = catalogue.numberOf(event.item);
    if (item < 0) continue;
    if (event.type === "return") {
      takeBack(entries, item, event, event.at <= readAt);
      continue;
    }
    const { time, order, quantity } = event;
    const entry = { item, type: INTERACTION[event.type], rating: Number.NaN, time, order, quantity, isLive: true };
    if (known.size === 0 || !known.has(keyOf(entry))) entries.push(entry);
  }
  return entries.sort((a, b) => oldestFirst(a.time, b.time));
}

/** An entry with a rating is a review, and one with neither a rating nor a type is a view. */
function typeOf({ type, rating }: NonNullable<UserParameters["history"]>[number], field: string): number {
  if (rating !== undefined || type === "review") return INTERACTION.review;
  const meant = type ? eventMeaning(type)?.type : "view";
  if (meant && meant !== "return") return INTERACTION[meant];
  throw new RevectorError("invalid", `${field}.type: ${quoted(type)} must be view, cart or purchase.`);
}

function givenEntries({ catalogue, rater }: View, history: NonNullable<UserParameters["history"]>): Interaction[] {
  const entries = history.map((entry, index) => {
    const field = `history[${index}]`;
    if (rater && entry.rating !== undefined) checkRating(entry.rating, rater.scale, `${field}.rating`);
    return {
      item: catalogue.numberOf(entry.item),
      type: typeOf(entry, field),
      rating: entry.rating ?? Number.NaN,
      time: timeOfField(entry.time, `${field}.time`) ?? Number.NaN,
    };
  });
  return entries.filter(({ item }) => item >= 0);
}

/** Of several reviews of one item, only the last counts. */
function withLastReviews(entries: Interaction[]): Interaction[] {
  const last = new Map<number, Interaction>();
  for (const entry of entries) if (entry.type === INTERACTION.review) last.set(entry.item, entry);
  return entries.filter((entry) => entry.type !== INTERACTION.review || last.get(entry.item) === entry);
}

export async function profileOfCall(view: View, { user, session, history = [] }: UserParameters): Promise<Profile> {
  const [[own = EMPTY_PROFILE], events] = await Promise.all([
    user === undefined ? [] : view.profiles([user]),
    view.events.of(user, session),
  ]);
  if (events.length + history.length === 0) return own;
  const past = withEvents(interactionsOf(own), events, view.catalogue, view.events.readAt);
  const entries = withLastReviews([...past, ...givenEntries(view, history)]);
  if (own.taste) return toProfile(entries, own.taste);
  const rated = entries
    .filter(({ rating }) => !Number.isNaN(rating))
    .map(({ item, rating }) => ({ item, rating, title: "", text: "" }));
  return toProfile(entries, rated.length > 0 ? await view.rater?.foldIn(rated) : undefined);
}

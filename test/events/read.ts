import { readCorpus } from "../../indexer/sources/read.js";

const TYPES = ["review", "view", "cart", "purchase"];

/** A corpus's events with ids in place of numbers. `bought` sums up its purchases as "user item quantity". */
export async function readEvents(inputs, options = {}) {
  const { corpus, report } = await readCorpus(inputs, options);
  const { count, item, type, time, user, session, order, quantity } = corpus.events;
  const events = Array.from({ length: count }, (_, row) => ({
    item: corpus.items[item[row]].id,
    type: TYPES[type[row]],
    user: corpus.users[user[row]],
    session: session[row],
    order: order[row],
    quantity: quantity[row],
    time: Number.isNaN(time[row]) ? undefined : new Date(time[row]).toISOString(),
  }));
  const bought = events.flatMap(({ type, user = "guest", item, quantity }) =>
    type === "purchase" ? `${user} ${item} ${quantity}` : [],
  );
  return { corpus, report, events, bought, source: report.sources.find(({ kind }) => kind === "events") };
}

export const at = (day, minute = 0) => new Date(Date.UTC(2025, 0, day, 12, minute)).toISOString();

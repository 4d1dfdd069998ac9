import { type Events, NO_EVENTS, pickEvents, renumber } from "../../corpus/events.js";
import { collectGarbage } from "../../workers/task.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { sourcesOf } from "../columns/inputs.js";
import { RowCounter } from "../columns/report.js";
import type { ReadContext } from "../columns/source-reader.js";
import { cleanEvents } from "./clean.js";
import { readExport } from "./export.js";
import { isCharge, ProductTitles } from "./products.js";
import type { EventRequest } from "./queries.js";
import { EventRowsBuilder, type EventSource } from "./rows.js";

interface ReadEvents {
  events: Events;
  /** The reviewers, and after them the users who only have events. */
  users: string[];
  /** By item number, for the items that no catalogue holds. */
  titles: Map<number, string>;
  requests: EventRequest[];
}

async function readLive(
  { options, counters }: ReadContext,
  catalogue: CatalogueBuilder,
  builder: EventRowsBuilder,
): Promise<RowCounter> {
  const counter = new RowCounter("live events", "events");
  builder.startLiveRows();
  for await (const event of options.liveEvents ?? []) {
    options.signal?.throwIfAborted();
    counter.read++;
    builder.push({ ...event, item: catalogue.productOf(event.item) ?? event.item, variant: event.item });
  }
  if (counter.read > 0) counters.push(counter);
  return counter;
}

/** Reads the exports and the live events. A dropped row leaves no user, item or request behind. */
export async function readEvents(
  context: ReadContext,
  catalogue: CatalogueBuilder,
  reviewers: string[],
): Promise<ReadEvents> {
  const exports = sourcesOf(context.inputs, "events");
  if (exports.length === 0 && !context.options.liveEvents) {
    return { events: NO_EVENTS, users: reviewers, titles: new Map(), requests: [] };
  }
  const builder = new EventRowsBuilder(reviewers);
  const byEmail = 2 * reviewers.filter((id) => id.includes("@")).length > reviewers.length;
  const target = { catalogue, builder, titles: new ProductTitles(), byEmail };
  const sources: EventSource[] = [];
  for (const source of exports) {
    sources.push({ counter: await readExport(context, source, target), end: builder.count, isLive: false });
  }
  if (exports.length > 0 && builder.count === 0) sources[0].counter.refuseAsEmpty();
  sources.push({ counter: await readLive(context, catalogue, builder), end: builder.count, isLive: true });

  const all = builder.build(sources);
  const charges = builder.items.list.map(
    (id, item) => catalogue.ids.find(id) === undefined && isCharge(target.titles.of(item) || id),
  );
  for (let row = 0; row < builder.count; row++) if (charges[all.columns.item[row]]) all.drop(row, "postage or fee");
  cleanEvents(all, builder, context.options.erasedEvents);
  // The buffers that the columns have outgrown are as large as the copy that comes next.
  collectGarbage();
  const events = pickEvents(all.columns, all.keptRows());

  const users = [...reviewers];
  renumber(events.user, builder.users.length, (old) =>
    old < reviewers.length ? old : users.push(builder.users[old]) - 1,
  );
  const titles = new Map<number, string>();
  const items = renumber(events.item, builder.items.list.length, (old) => {
    const item = catalogue.ids.add(builder.items.list[old]);
    const title = item < catalogue.items.length ? "" : target.titles.of(old);
    if (title) titles.set(item, title);
    return item;
  });
  const requests = builder.queries.requests((row) => (all.isKept(row) ? items[all.columns.item[row]] : -1));
  return { events, users, titles, requests };
}

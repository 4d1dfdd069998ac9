// Reads one export into event rows. A row that holds several items counts as that many rows.

import { eventMeaning } from "../../../plugin/rows/event.js";
import { isBlank } from "../../../plugin/rows/values.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { BadCell, requiredId, toText } from "../columns/cells.js";
import { DateColumn } from "../columns/dates.js";
import type { Source } from "../columns/inputs.js";
import type { RowCounter } from "../columns/report.js";
import { type ReadContext, SourceReader } from "../columns/source-reader.js";
import { type EventLine, LineReader } from "./lines.js";
import { knownProduct, type ProductTitles } from "./products.js";
import { CANCELLED } from "./returns.js";
import type { EventRowsBuilder } from "./rows.js";
import { EVENTS } from "./schema.js";
import { idAt, OrderReader, TypeReader } from "./shared-fields.js";

interface EventTarget {
  catalogue: CatalogueBuilder;
  builder: EventRowsBuilder;
  titles: ProductTitles;
  /** Whether the reviews know their users by e-mail address. */
  byEmail: boolean;
}

export async function readExport(context: ReadContext, source: Source, target: EventTarget): Promise<RowCounter> {
  const { catalogue, builder, titles, byEmail } = target;
  const reader = new SourceReader(context, EVENTS, source, (id, name) =>
    name === "user" ? builder.knows(id) : catalogue.knows(id),
  );
  const { mapping, counter } = reader;
  const [types, orders, lineReader] = [
    new TypeReader(mapping),
    new OrderReader(mapping, byEmail),
    new LineReader(mapping),
  ];
  const dates = new DateColumn(context.inputs.dateOrder);
  const productOf = (line: EventLine): string =>
    knownProduct(catalogue, line) ?? requiredId(line.id || line.sku || line.title, "item");

  const held = (): number => builder.count;
  await reader.each(held, (fields, lineNumber) => {
    const { platform } = mapping;
    const { type, reason } = types.read(mapping.value(fields, "type"));
    if (!type) return counter.drop(reason);
    const { user, order, time: timeCell, failure } = orders.read(fields);
    const lines = lineReader.read(fields).filter(({ id, sku, title }) => id || sku || title);
    const isCancelled = failure === "cancelled" && type === "purchase";
    // A refund that names no item is of the whole order.
    const endsOrder =
      lines.length === 0 ? isCancelled || type === "return" : isCancelled && platform?.isOrderOnFirstLine;
    if (order && endsOrder) builder.cancelOrder(order, user);
    if (failure === "unpaid" && type === "purchase") return counter.drop("not paid");
    if (lines.length === 0) {
      if (order && endsOrder) return counter.drop(CANCELLED);
      if (lineReader.isSubLine(fields)) return counter.drop("part of another line");
      // A clickstream also logs views of pages that show no item.
      if (platform || type === "view" || !lineReader.hasItems) return counter.drop("no item");
      throw new BadCell("item", "is empty");
    }
    const id = idAt(mapping, fields, "id");
    const session = platform?.session?.(fields) ?? idAt(mapping, fields, "session");
    const query = toText(mapping.value(fields, "query") ?? platform?.query?.(fields), "query");
    const products = lines.map(productOf);

    for (let index = 0; index < lines.length; index++) {
      const line = lines[index];
      const { quantity: given, undone } = line;
      const isUndone = type === "purchase" && (isCancelled || given === 0 || (undone > 0 && undone >= (given ?? 1)));
      const meaning = eventMeaning(type, given === undefined || isUndone ? undefined : given - undone);
      if (!meaning) counter.drop("removal from a cart");
      else {
        const item = builder.push({
          id,
          item: products[index],
          variant: line.sku || line.id || line.title,
          type: isUndone ? "cancelled" : meaning.type,
          user,
          session,
          order,
          time: dates.read(timeCell, builder.count, lineNumber),
          quantity: meaning.quantity,
          query: query && !isBlank(query) ? query : undefined,
        });
        if (line.title && meaning.type !== "return") titles.vote(item, line.title);
      }
      if (index > 0) counter.read++;
    }
  });

  if (counter.read > 0 && !lineReader.hasItems && !mapping.platform?.needsType) throw mapping.missing("item");
  types.check(counter.name);
  const { user, email, session, order } = mapping.columns;
  if ((user ?? email ?? session ?? order) === undefined && !mapping.platform?.session) {
    counter.note(counter.read, "rows name no user, session or order, so they only show what is popular.");
  }
  dates.resolve(builder.time.values, counter.name);
  return counter;
}

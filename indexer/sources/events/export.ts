// Reads one export into event rows. A row that holds several items counts as that many rows.

import { eventMeaning, type OrderFailure, orderFailure } from "../../../plugin/rows/event.js";
import { isGuest } from "../../../plugin/rows/review.js";
import { isBlank, plainName, quoted, toFlag } from "../../../plugin/rows/values.js";
import type { CatalogueBuilder } from "../catalogue/catalogue.js";
import { BadCell, requiredId, single, toText } from "../columns/cells.js";
import { DateColumn } from "../columns/dates.js";
import type { Source } from "../columns/inputs.js";
import type { RowCounter } from "../columns/report.js";
import { type ReadContext, SourceReader } from "../columns/source-reader.js";
import type { Fields } from "../formats/row.js";
import { type Line, LineReader, optionalId } from "./lines.js";
import { knownProduct, type Titles } from "./products.js";
import { CANCELLED } from "./returns.js";
import type { EventRowsBuilder } from "./rows.js";
import { EVENTS, type EventField } from "./schema.js";

/** The report names this many of the types that it left out. */
const NAMED_TYPES = 12;

export interface EventTarget {
  catalogue: CatalogueBuilder;
  builder: EventRowsBuilder;
  titles: Titles;
  /** Whether the reviews know their users by e-mail address. */
  byEmail: boolean;
}

/** What a row says of all its items. */
interface Header {
  user: string;
  order: string;
  time: unknown;
  failure?: OrderFailure;
}

/** A column of types or statuses has a handful of values, and judging one costs more than the rest of its row. */
function remembered<Value>(judge: (text: string) => Value): (cell: unknown) => Value {
  const known = new Map<unknown, Value>();
  return (cell) => {
    if (known.has(cell)) return known.get(cell) as Value;
    const value = judge(String(single(cell) ?? "").trim());
    if (known.size < 1_000) known.set(cell, value);
    return value;
  };
}

export async function readExport(context: ReadContext, source: Source, target: EventTarget): Promise<RowCounter> {
  const { catalogue, builder, titles, byEmail } = target;
  const reader = new SourceReader(context, EVENTS, source, (id, name) =>
    name === "user" ? builder.knows(id) : (catalogue.productOf(id) ?? catalogue.ids.find(id)) !== undefined,
  );
  const { mapping, counter } = reader;
  const lineReader = new LineReader(mapping);
  const dates = new DateColumn(context.inputs.dateOrder);
  const otherTypes = new Set<string>();
  let previous: Header | undefined;

  const idAt = (fields: Fields, name: EventField): string =>
    optionalId(mapping.value(fields, name), name, mapping.platform?.missing);
  const failureOf = remembered((status) => mapping.platform?.statuses?.[plainName(status)] ?? orderFailure(status));
  const typeOf = remembered((name) => {
    const type = name || !mapping.platform?.needsType ? eventMeaning(name)?.type : undefined;
    if (!type && otherTypes.size < NAMED_TYPES) otherTypes.add(name);
    return { type, reason: name && otherTypes.has(name) ? `of the type ${quoted(name)}` : "of another type" };
  });

  function userOf(fields: Fields): string {
    const { user, email } = mapping.columns;
    const isEmail = user === undefined || (byEmail && email !== undefined && !mapping.given("user"));
    const id = isEmail && mapping.given("user") === "" ? "" : idAt(fields, isEmail ? "email" : "user");
    return id && id !== mapping.platform?.guest && !isGuest(id) ? id : "";
  }

  function headerOf(fields: Fields): Header {
    const cancelled = single(mapping.value(fields, "cancelled")) ?? "";
    const isCancelled = cancelled !== "" && (toFlag(cancelled) ?? !isBlank(String(cancelled).trim()));
    const [status, payment] = [failureOf(mapping.value(fields, "status")), failureOf(mapping.value(fields, "payment"))];
    const header: Header = {
      user: userOf(fields),
      order: idAt(fields, "order"),
      time: mapping.value(fields, "time"),
      failure: isCancelled || payment === "cancelled" ? "cancelled" : (status ?? payment),
    };
    if (!mapping.platform?.isOrderOnFirstLine) return header;
    const continues = previous && (header.order ? header.order === previous.order : !header.user && !header.time);
    if (!previous || !continues) previous = header;
    previous.user ||= header.user;
    previous.time ||= header.time;
    previous.failure ??= header.failure;
    return previous;
  }

  const productOf = (line: Line): string =>
    knownProduct(catalogue, line) ?? requiredId(line.id || line.sku || line.title, "item");

  await reader.each((fields, lineNumber) => {
    const { platform } = mapping;
    const { type, reason } = typeOf(mapping.value(fields, "type"));
    if (!type) return counter.drop(reason);
    const { user, order, time: timeCell, failure } = headerOf(fields);
    const lines = lineReader.read(fields).filter(({ id, sku, title }) => id || sku || title);
    const isCancelled = failure === "cancelled" && type === "purchase";
    const endsOrder =
      lines.length === 0 ? isCancelled || type === "return" : isCancelled && platform?.isOrderOnFirstLine;
    if (order && endsOrder) builder.cancelOrder(order, user);
    if (failure === "unpaid" && type === "purchase") return counter.drop("not paid");
    if (lines.length === 0) {
      if (order && endsOrder) return counter.drop(CANCELLED);
      if (platform?.isSubLine?.(fields)) return counter.drop("part of another line");
      // A clickstream also logs views of pages that show no item.
      if (platform || type === "view" || !lineReader.hasItems) return counter.drop("no item");
      throw new BadCell("item", "is empty");
    }
    const [id, session] = [idAt(fields, "id"), platform?.session?.(fields) ?? idAt(fields, "session")];
    const query = toText(mapping.value(fields, "query") ?? platform?.query?.(fields), "query");
    const products = lines.map(productOf);

    for (const [index, line] of lines.entries()) {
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

  if (counter.read > 0 && !lineReader.hasItems && !mapping.platform?.needsType) {
    throw mapping.missing("item");
  }
  dates.resolve(builder.time.values, counter.name);
  return counter;
}

import { fingerprint } from "../../plugin/rows/review.js";
import { isBlank, plainName } from "../../plugin/rows/values.js";
import type { Documents } from "../corpus/corpus.js";
import { pickTexts, TextColumnBuilder } from "../corpus/text-column.js";
import type { CatalogueBuilder } from "./catalogue/catalogue.js";
import { BadCell, detached, Ids, requiredId, toId, toText } from "./columns/cells.js";
import { field, ITEM_CODES, ITEM_ID_COLUMNS, type Schema } from "./columns/fields.js";
import { sourcesOf } from "./columns/inputs.js";
import { checkCount } from "./columns/limits.js";
import type { RowCounter } from "./columns/report.js";
import { type ReadContext, SourceReader } from "./columns/source-reader.js";
import type { EventRequest } from "./events/queries.js";

export const DOCUMENTS: Schema<"domain" | "text" | "items" | "id"> = {
  kind: "documents",
  fields: {
    domain: field("domain", { required: true, lastResort: "kind type" }),
    text: field("text body content document request query", { required: true }),
    items: field(`items item_ids products product_ids asins skus item ${ITEM_ID_COLUMNS} ${ITEM_CODES}`, {
      required: true,
      namesItems: true,
    }),
    id: field("id document_id doc_id"),
  },
  platforms: [],
};

const BUILT_IN_DOMAINS = ["review", "description", "request"];

/** Splits a cell into ids, unless it is one: a SKU may hold a comma or a space. */
function splitCell(cell: string, isItem: (id: string) => boolean): string[] {
  const text = cell.trim();
  if (isItem(text)) return [text];
  // Read as text and not as JSON, which would round long numbers.
  const bracketed = /^\[(.*)\]$/s.exec(text)?.[1];
  if (bracketed !== undefined) {
    return [...bracketed.matchAll(/"([^"]*)"|'([^']*)'|[^\s,][^,]*/g)].map((found) => found[1] ?? found[2] ?? found[0]);
  }
  const separator = ["|", ";", "\n", ","].find((each) => text.includes(each));
  if (separator) return text.split(separator);
  const words = text.split(/\s+/);
  return words.every(isItem) ? words : [text];
}

/** The documents of every source, and after them the searches that led to events, as requests. */
export async function readDocuments(
  context: ReadContext,
  catalogue: CatalogueBuilder,
  requests: EventRequest[],
): Promise<Documents> {
  const [domains, named] = [new Ids(), new Ids()];
  const texts = new TextColumnBuilder();
  const documents: ({ domain: string; items: number[]; counter: RowCounter; hash: number } | undefined)[] = [];
  const rowById = new Map<string, number>();
  const isItem = (id: string): boolean => catalogue.knows(id);

  for (const source of sourcesOf(context.inputs, "documents")) {
    const reader = new SourceReader(context, DOCUMENTS, source, isItem);
    const { mapping, counter } = reader;
    const held = (): number => documents.length;
    await reader.each(held, (fields) => {
      const written = requiredId(mapping.value(fields, "domain"), "domain");
      const cell = mapping.value(fields, "items");
      const parts: unknown[] = typeof cell === "string" ? splitCell(cell, isItem) : [cell].flat();
      const codes = parts.map((part) => toId(part, "items")).filter(Boolean);
      const items = new Set(codes.map((code) => catalogue.productOf(code) ?? code));
      if (items.size === 0) throw new BadCell("items", "is empty");
      const text = toText(mapping.value(fields, "text"), "text");
      const id = toId(mapping.value(fields, "id"), "id");
      if (!text.trim()) return counter.drop("no text");
      const hash = fingerprint(text);
      const plain = plainName(written);
      const domain = domains.list[domains.add(BUILT_IN_DOMAINS.find((name) => name === plain) ?? written)];
      if (!isBlank(id)) {
        // Each domain comes from a system of its own, with its own numbering.
        const identity = detached(`${domain}\0${id}`);
        const earlier = rowById.get(identity);
        if (earlier !== undefined) {
          documents[earlier]?.counter.drop("repeated document");
          if (documents[earlier]?.counter === counter && documents[earlier].hash !== hash)
            counter.noteOverwritten("repeated document");
          documents[earlier] = undefined;
        }
        rowById.set(identity, documents.length);
      }
      texts.push(text);
      checkCount(
        documents.push({ domain, items: [...items].map((item) => named.add(item)), counter, hash }),
        "documents",
      );
    });
  }

  if (documents.length === 0)
    context.counters.find(({ kind, read }) => kind === "documents" && read > 0)?.refuseAsEmpty();
  const rows = [...documents.keys()].filter((row) => documents[row]);
  const kept = documents.flatMap((document) =>
    document
      ? { domain: document.domain, items: document.items.map((item) => catalogue.ids.add(named.list[item])) }
      : [],
  );
  for (const [index, { text, item }] of requests.entries()) {
    texts.push(text);
    rows.push(documents.length + index);
    kept.push({ domain: "request", items: [item] });
  }
  return {
    count: kept.length,
    domain: kept.map(({ domain }) => domain),
    items: kept.map(({ items }) => items),
    text: pickTexts(texts.build(), rows),
  };
}

import {
  ATTRIBUTES,
  DESCRIPTION,
  OWN_FIELDS,
  ownTexts,
  REVIEW,
  TEXT_FIELDS,
  TITLE,
} from "../../../plugin/search/fields.js";
import { flipPassage, UNQUOTABLE } from "../../../plugin/search/postings.js";
import type { Manifest } from "../../../plugin/stores/contract/manifest.js";
import type { Corpus } from "../../corpus/corpus.js";
import { byteLengthAt, type TextColumn, TextColumnBuilder } from "../../corpus/text-column.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";

/** Which text is about which item, one link a row, in the order of the fields. */
export interface TextLinks {
  item: Int32Array;
  field: Int32Array;
  /** Numbers the texts of a `TextCollection`. The links of one text are adjacent. */
  text: Int32Array;
}

/** Every searchable text. Reviews come first, then documents, then the texts of each item's own row. */
export interface TextCollection {
  language: string;
  itemCount: number;
  reviews: {
    count: number;
    user: Int32Array;
    item: Int32Array;
    unquoted?: Uint8Array;
    title: TextColumn;
    text: TextColumn;
  };
  documents: TextColumn;
  own: TextColumn;
  fields: string[];
  links: TextLinks;
}

export function collectTexts(
  { items, reviews, documents, publicAttributes }: Corpus,
  language: string,
): TextCollection {
  const byDomain = new Map<string, number[]>();
  documents.domain.forEach((domain, row) => {
    if (!byDomain.get(domain)?.push(row)) byDomain.set(domain, [row]);
  });
  const sizeOf = (domain: string): number => byDomain.get(domain)?.length ?? 0;
  const others = [...byDomain.keys()].filter((domain) => !TEXT_FIELDS.includes(domain, DESCRIPTION));
  const fields = [...TEXT_FIELDS, ...others.sort((a, b) => sizeOf(b) - sizeOf(a))];

  const builder = new TextColumnBuilder();
  for (const item of items) for (const text of ownTexts(item, publicAttributes)) builder.push(text);
  const own = builder.build();

  const columns = {
    item: new GrowableArray(Int32Array),
    field: new GrowableArray(Int32Array),
    text: new GrowableArray(Int32Array),
  };
  fields.forEach((name, field) => {
    const link = (item: number, text: number): void => {
      columns.item.push(item);
      columns.field.push(field);
      columns.text.push(text);
    };
    for (let row = 0; field === REVIEW && row < reviews.count; row++) {
      if (byteLengthAt(reviews.title, row) + byteLengthAt(reviews.text, row) > 0) link(reviews.item[row], row);
    }
    if (field !== TITLE && field !== ATTRIBUTES) {
      for (const row of byDomain.get(name) ?? [])
        for (const item of documents.items[row]) link(item, reviews.count + row);
    }
    for (let item = 0; field <= DESCRIPTION && item < items.length; item++) {
      for (let text = 0, row = OWN_FIELDS.length * item; text < OWN_FIELDS.length; text++, row++)
        if (OWN_FIELDS[text] === field && byteLengthAt(own, row) > 0) link(item, reviews.count + documents.count + row);
    }
  });
  return {
    language,
    itemCount: items.length,
    reviews: {
      count: reviews.count,
      user: reviews.user,
      unquoted: reviews.unquoted,
      item: reviews.item,
      title: reviews.title,
      text: reviews.text,
    },
    documents: documents.text,
    own,
    fields,
    links: { item: columns.item.values, field: columns.field.values, text: columns.text.values },
  };
}

/** The columns that hold a text, and its row in them. */
export function locate(
  { reviews, documents, own }: TextCollection,
  text: number,
): { columns: TextColumn[]; row: number } {
  if (text < reviews.count) return { columns: [reviews.title, reviews.text], row: text };
  const [row, count] = [text - reviews.count, documents.spans.length / 3];
  return row < count ? { columns: [documents], row } : { columns: [own], row: row - count };
}

/** Where a text can be quoted from. An item's own row needs no source. */
export function sourceOf({ reviews, documents }: TextCollection, text: number, field: number): number {
  const row = text - reviews.count;
  if (row < 0) return text;
  const isDocument = row < documents.spans.length / 3;
  return isDocument && (field === REVIEW || field === DESCRIPTION) ? flipPassage(row) : UNQUOTABLE;
}

/** The links that pass a test. */
export function selectLinks(links: TextLinks, passes: (link: number) => boolean): TextLinks {
  const kept = links.item.map((_, link) => link).filter(passes);
  const pick = (column: Int32Array): Int32Array => kept.map((link) => column[link]);
  return { item: pick(links.item), field: pick(links.field), text: pick(links.text) };
}

/** Calls `visit` with the number, items and field of each text. */
export function eachText(
  { item, field, text }: TextLinks,
  visit: (text: number, items: Int32Array, field: number) => void,
): void {
  for (let start = 0, end = 1; start < text.length; start = end++) {
    while (text[end] === text[start]) end++;
    visit(text[start], item.subarray(start, end), field[start]);
  }
}

/** The domains that have any text. A domain's index in this list is its space. */
export function domainsOf({
  links,
  fields,
  itemCount,
}: TextCollection): (Manifest["domains"][number] & { field: number })[] {
  const domains = fields.map((name, field) => ({ name, field, documents: 0, items: 0 }));
  const lastField = new Int32Array(itemCount).fill(-1);
  for (let link = 0; link < links.item.length; link++) {
    const domain = domains[links.field[link]];
    if (links.text[link] !== links.text[link - 1]) domain.documents++;
    if (lastField[links.item[link]] !== domain.field) domain.items++;
    lastField[links.item[link]] = domain.field;
  }
  return domains.filter(({ field, documents }) => field >= DESCRIPTION && documents > 0);
}

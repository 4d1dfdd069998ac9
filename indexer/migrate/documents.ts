// Rebuilds a format 1 generation's documents from its inverted index. Reviews and descriptions have their text but not
// their items, which the postings tell. Requests and other domains have only postings, and become a bag of words for
// each item.

import { stemmer } from "stemmer";
import type { Documents } from "../corpus/corpus.js";
import { TextColumnBuilder } from "../corpus/text-column.js";
import { FACET_DIMENSIONS, FIELD, type OldTables, passageOf } from "./format-1.js";
import { wordsOfStem } from "./stems.js";

interface Passage {
  text: string;
  items: Set<number>;
  isReview: boolean;
}

/** Gives each passage the items whose postings quote it. Resolves to the words without a text, by field and item. */
async function readPostings(
  tables: OldTables,
  passages: Map<number, Passage>,
  language: string,
): Promise<Map<number, string[]>[]> {
  const bags: Map<number, string[]>[] = [];
  for await (const [stem, { items, fields, witnesses }] of tables.postings()) {
    let words: string | undefined;
    for (const [index, item] of items.entries()) {
      const field = fields[index];
      const passage = passages.get(passageOf(witnesses[index]));
      passage?.items.add(item);
      if (passage && field === FIELD.review) passage.isReview = true;
      if (field < FIELD.request) continue;
      words ??= wordsOfStem(stem, language).join(", ");
      bags[field] ??= new Map();
      if (!bags[field].get(item)?.push(words)) bags[field].set(item, [words]);
    }
  }
  return bags;
}

/** No posting quotes a passage whose item had all its words already. It is of the item that has them, if only one does. */
async function findItem(tables: OldTables, text: string): Promise<Set<number>> {
  let candidates: Set<number> | undefined;
  for (const word of new Set(text.toLowerCase().match(/[\p{L}\p{N}'’]+/gu))) {
    const term = await tables.get("terms", stemmer(word));
    if (!term || term.full !== undefined) continue;
    candidates = new Set(term.items.filter((item) => candidates?.has(item) ?? true));
    if (candidates.size <= 1) break;
  }
  return candidates?.size === 1 ? candidates : new Set();
}

/** The words as `count` texts, since search weighs an item by how many requests it has and by their length. */
function splitIntoTexts(words: string[], count: number): string[] {
  const texts: string[][] = Array.from({ length: Math.min(Math.max(1, count), words.length) }, () => []);
  for (const [index, word] of words.entries()) texts[index % texts.length].push(word);
  // With commas, so that numbers side by side are not masked as a phone number.
  return texts.map((text) => text.join(", "));
}

/** `unplaced` counts the passages whose item cannot be told. Their words stay with it, through its other texts. */
export async function rebuildDocuments(
  tables: OldTables,
  language: string,
): Promise<{ documents: Documents; unplaced: number }> {
  const passages = new Map<number, Passage>();
  for await (const [key, { text }] of tables.scan("passages")) {
    passages.set(Number(key), { text, items: new Set(), isReview: false });
  }
  const firstDescriptions = new Map<number, number>();
  const requestCounts: number[] = [];
  for await (const [key, { described, facets }] of tables.scan("portraits")) {
    requestCounts[Number(key)] = facets.length / FACET_DIMENSIONS - 1;
    if (described === undefined) continue;
    firstDescriptions.set(Number(key), passageOf(described));
    passages.get(passageOf(described))?.items.add(Number(key));
  }
  const bags = await readPostings(tables, passages, language);

  const [domain, items, texts] = [[] as string[], [] as number[][], new TextColumnBuilder()];
  const add = (name: string, about: number[], text: string): void => {
    domain.push(name);
    items.push(about);
    texts.push(text);
  };
  for (const [number, passage] of passages) {
    const about = [...(passage.items.size > 0 ? passage.items : await findItem(tables, passage.text))];
    const mayDescribe = about.every((item) => (firstDescriptions.get(item) ?? Number.POSITIVE_INFINITY) <= number);
    if (about.length > 0) add(mayDescribe && !passage.isReview ? "description" : "review", about, passage.text);
  }
  const unplaced = passages.size - domain.length;
  for (const [field, { name }] of ((await tables.get("search"))?.fields ?? []).entries()) {
    for (const [item, words] of bags[field] ?? []) {
      for (const text of splitIntoTexts(words, field === FIELD.request ? requestCounts[item] : 1))
        add(name, [item], text);
    }
  }
  return {
    documents: { count: domain.length, domain, items, text: texts.build(), rebuilt: bags.length > 0 },
    unplaced,
  };
}

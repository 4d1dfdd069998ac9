import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textAt } from "../../indexer/corpus/text-column.js";
import { type Inputs, type ReadOptions, readCorpus } from "../../indexer/sources/read.js";
import { scratchDirectory } from "../support/stores.js";

export const folder = scratchDirectory();

export function file(content: string | Uint8Array, name = "export") {
  const path = join(mkdtempSync(join(folder, "file-")), name);
  writeFileSync(path, content);
  return path;
}

export const lines = (...all: string[]) => `${all.join("\n")}\n`;
export const jsonLines = (rows: object[]) => lines(...rows.map((row) => JSON.stringify(row)));

/** Good reviews, each by another user. */
export const filler = (count: number) =>
  Array.from({ length: count }, (_, n) => ({ user: `u${n}`, item: `i${n % 7}`, rating: 1 + (n % 5) }));

/** The corpus with ids in place of numbers, and without the fields that a review lacks. */
export async function read(inputs: Inputs, options: ReadOptions = {}) {
  const { corpus, report } = await readCorpus(inputs, options);
  const { count, user, item, rating, time, id, title, text } = corpus.reviews;
  const reviews = Array.from({ length: count }, (_, row) => ({
    id: textAt(id, row) || undefined,
    user: corpus.users[user[row]],
    item: corpus.items[item[row]].id,
    rating: rating[row],
    title: textAt(title, row) || undefined,
    text: textAt(text, row) || undefined,
    time: Number.isNaN(time[row]) ? undefined : new Date(time[row]).toISOString(),
  }));
  const documents = corpus.documents.domain.map((domain, row) => ({
    domain,
    items: corpus.documents.items[row].map((number) => corpus.items[number].id),
    text: textAt(corpus.documents.text, row),
  }));
  return { ...corpus, reviews, documents, report };
}

export const readFile = (content: string | Uint8Array, inputs: Inputs = {}) =>
  read({ reviews: [file(content)], ...inputs });

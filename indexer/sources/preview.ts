import type { CatalogueItem } from "../../plugin/catalogue/tables.js";
import type { Review } from "../../plugin/rows/review.js";
import { INTERACTION } from "../../plugin/users/history.js";
import { type Corpus, reviewAt } from "../corpus/corpus.js";
import { textAt } from "../corpus/text-column.js";
import { type Inputs, type ReadReport, readCorpus } from "./read.js";

const EXAMPLES = 3;

export interface PreviewOptions extends Inputs {
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

export interface InputPreview {
  input: ReadReport;
  counts: { users: number; listedItems: number; hiddenItems: number };
  publicAttributes: string[];
  /** The first, middle and last row of each kind, as they were understood. */
  examples: {
    reviews: Review[];
    items: CatalogueItem[];
    documents: { domain: string; text: string; items: string[] }[];
    events: { type: string; item: string; user?: string; quantity: number; time?: number }[];
  };
}

function exampleRows(count: number): number[] {
  const shown = Math.min(EXAMPLES, count);
  return Array.from({ length: shown }, (_, index) => Math.round((index * (count - 1)) / Math.max(1, shown - 1)));
}

function examplesOf(corpus: Corpus, catalogue: CatalogueItem[]): InputPreview["examples"] {
  const { reviews, documents, events, items, users } = corpus;
  return {
    reviews: exampleRows(reviews.count).map((row) => reviewAt(corpus, row)),
    items: exampleRows(catalogue.length).map((row) => catalogue[row]),
    documents: exampleRows(documents.count).map((row) => ({
      domain: documents.domain[row],
      text: textAt(documents.text, row),
      items: documents.items[row].map((item) => items[item].id),
    })),
    events: exampleRows(events.count).map((row) => ({
      type: Object.keys(INTERACTION)[events.type[row]],
      item: items[events.item[row]].id,
      user: users[events.user[row]],
      quantity: events.quantity[row],
      time: events.time[row] || undefined,
    })),
  };
}

/** Reads the inputs as a reindex would, and shows what it made of them. It trains nothing and opens no store. */
export async function previewInput(options: PreviewOptions): Promise<InputPreview> {
  const { corpus, report } = await readCorpus(options, { signal: options.signal, progress: options.onProgress });
  const catalogue = corpus.items.filter(({ inCatalogue }) => inCatalogue);
  const listed = catalogue.filter(({ hidden }) => !hidden);
  return {
    input: report,
    counts: { users: corpus.users.length, listedItems: listed.length, hiddenItems: catalogue.length - listed.length },
    publicAttributes: corpus.publicAttributes,
    examples: examplesOf(corpus, report.sources.some(({ kind }) => kind === "items") ? listed : []),
  };
}

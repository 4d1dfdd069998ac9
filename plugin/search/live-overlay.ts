// Lays live writes over what the generation indexed: items whose text was rewritten, and reviews that were deleted.

import { sortedIndexOf } from "../numeric/binary-search.js";
import { hasItem } from "../numeric/item-set.js";
import type { StoredItem } from "../stores/contract/store.js";
import { foldAccents, termOf } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import { OWN_FIELDS, ownTexts, REVIEW, SLOTS, TITLE, UNSHOWN_TEXT } from "./fields.js";
import { fieldFactor, writeImpacts } from "./match-signals.js";
import { QUERY_KINDS, type SearchModel, type Term } from "./model.js";
import { codeHashes, titleHashes } from "./names.js";
import { changePostings, emptyPostings, type Posting, postingAt, UNQUOTABLE, withoutOwnRow } from "./postings.js";
import { type Dictionary, type LiveWords, liveNumber } from "./words/lexicon.js";
import { LiveTitles } from "./words/titles.js";
import { HOLDERS, storeWords, type WordEntry, WordList } from "./words/word-list.js";

/** A word that the reindex never saw is taken to be rare and telling. */
const NEW_TERM: Term = { weight: 3, probability: 1e-5, commonness: 0, vectors: [], ...emptyPostings(0) };

/** An item's own row, as search reads it. */
interface IndexedRow {
  model: SearchModel;
  /** By term, its frequency in each field. */
  terms: Map<string, number[]>;
  shownWords: Set<string>;
  title: string[];
  hashes: number[];
}

const indexedRows = new WeakMap<StoredItem, IndexedRow>();

function indexRow(
  item: StoredItem,
  model: SearchModel,
  language: string,
  publicAttributes: readonly string[],
): IndexedRow {
  const known = indexedRows.get(item);
  if (known?.model === model) return known;
  const terms: IndexedRow["terms"] = new Map();
  const texts = ownTexts(item, publicAttributes).map((text) => tokenize(text));
  texts.forEach((words, text) => {
    const field = OWN_FIELDS[text];
    const factor = fieldFactor(field, words.length / (model.fields[field].length || words.length));
    for (const key of words.map((word) => termOf(word, language))) {
      const frequencies = terms.get(key) ?? OWN_FIELDS.map(() => 0);
      frequencies[field] += factor;
      terms.set(key, frequencies);
    }
  });
  const codes = [item.id, ...(item.aliases ?? [])].flatMap((code) => codeHashes(code));
  const hashes = [...codes, ...titleHashes(item.title ?? "")];
  const shownWords = new Set(texts.slice(0, UNSHOWN_TEXT).flat());
  const row = { model, terms, shownWords, title: texts[TITLE].map(foldAccents), hashes };
  indexedRows.set(item, row);
  return row;
}

/** The items whose text live writes have set. */
export class RewrittenItems {
  readonly rows = new Map<number, IndexedRow>();
  readonly words: LiveWords;
  private readonly byName = new Map<number, number[]>();

  constructor(
    items: ReadonlyMap<number, StoredItem>,
    model: SearchModel,
    dictionary: Dictionary,
    publicAttributes: readonly string[],
  ) {
    const entries = new Map<string, WordEntry>();
    for (const [item, record] of items) {
      const row = indexRow(record, model, dictionary.language, publicAttributes);
      this.rows.set(item, row);
      for (const hash of row.hashes) if (!this.byName.get(hash)?.push(item)) this.byName.set(hash, [item]);
      for (const written of row.shownWords) {
        const entry = entries.get(written) ?? { written, count: 0, holders: [] };
        if (entry.count++ < HOLDERS) entry.holders.push(item);
        entries.set(written, entry);
      }
    }
    const words = new WordList(storeWords([...entries.values()], dictionary.language));
    const numberOf = (word: string): number => liveNumber(dictionary, word, words.indexOf(word));
    const titles = new Map([...this.rows].map(([item, { title }]) => [item, Int32Array.from(title, numberOf)]));
    this.words = { words, titles: new LiveTitles(dictionary.titles, titles), rewritten: items };
  }

  /** The stored items of a name's hash, without those renamed since and with those that now have the name. */
  named(hash: number, stored: readonly number[]): number[] {
    return [...stored.filter((item) => !this.rows.has(item)), ...(this.byName.get(hash) ?? [])];
  }
}

/** A term's row as live writes have left it, or undefined. `lost` says how many of an item's reviews with it are gone. */
export function overlaid(
  key: string,
  row: Term | undefined,
  { weights }: SearchModel,
  rewritten: RewrittenItems,
  lost: [item: number, reviews: number][],
): Term | undefined {
  const stored = row ?? NEW_TERM;
  const changes = new Map<number, Posting>();
  let { bits } = stored;
  /** Takes fields from an item's posting. Where other fields remain, it keeps its impacts until the next reindex. */
  const reduce = (item: number, remaining: (posting: Posting) => number): void => {
    if (bits && hasItem(bits, item)) bits = undefined;
    const index = sortedIndexOf(stored.items, item);
    if (index < 0) return;
    const posting = changes.get(item) ?? postingAt(stored, index);
    const fields = remaining(posting);
    changes.set(item, fields ? { ...posting, fields } : { ...posting, fields, long: 0, short: 0 });
  };
  for (const [item, count] of lost)
    reduce(item, ({ fields, reviews }) => (count >= reviews ? fields & ~(1 << REVIEW) : fields));

  const frequencies = new Float32Array(SLOTS);
  const impacts = emptyPostings(1);
  for (const [item, { terms }] of rewritten.rows) {
    reduce(item, ({ fields }) => withoutOwnRow(fields));
    const own = terms.get(key);
    if (!own) continue;
    bits = undefined;
    frequencies.set(own);
    const posting = changes.get(item) ?? { items: item, long: 0, short: 0, fields: 0, sources: UNQUOTABLE, reviews: 0 };
    writeImpacts(frequencies, stored.probability, weights, impacts, 0);
    for (const kind of QUERY_KINDS) posting[kind] = Math.max(posting[kind], impacts[kind][0]);
    for (const field of OWN_FIELDS) if (own[field] > 0) posting.fields |= 1 << field;
    changes.set(item, posting);
  }
  const term = { ...stored, ...(changes.size > 0 && changePostings(stored, changes)), bits };
  return term.items.length > 0 || term.full !== undefined ? term : undefined;
}

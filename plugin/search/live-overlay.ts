// Lays live writes over what the generation indexed: items whose text was rewritten, and reviews that were deleted.

import type { Catalogue } from "../catalogue/catalogue.js";
import { mapYielding } from "../common/async.js";
import { hasItem } from "../numeric/item-set.js";
import type { StoredItem } from "../stores/contract/store.js";
import { termOf } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import { OWN_FIELDS, ownTexts, REVIEW, SLOTS, TITLE, UNSHOWN_TEXT } from "./fields.js";
import { fieldFactor, writeImpacts } from "./match-signals.js";
import { postingOf, QUERY_KINDS, type SearchModel, type Term } from "./model.js";
import { codeHashes, titleHashes } from "./names.js";
import { changePostings, emptyPostings, type Posting, postingAt, UNQUOTABLE, withoutOwnRow } from "./postings.js";
import type { Dictionary } from "./words/dictionary.js";
import { ItemsByKey } from "./words/items-by-key.js";
import { LiveWords } from "./words/live-words.js";

/** A word that the reindex never saw is taken to be rare and telling. */
const NEW_TERM: Term = { weight: 3, probability: 1e-5, commonness: 0, vectors: [], ...emptyPostings(0) };

/** An item's own row, as search reads it. */
interface IndexedRow {
  record: StoredItem;
  /** By term, its frequency in each field. */
  terms: Map<string, number[]>;
  hashes: number[];
}

/** The items whose text live writes have set. Like its `words`, it changes in place. */
export class RewrittenItems {
  readonly rows = new Map<number, IndexedRow>();
  readonly words: LiveWords;
  private readonly byName = new ItemsByKey<number>();
  private readonly language: string;
  /** Of the catalogue that was last taken in. */
  private version = 0;

  constructor(
    private readonly model: SearchModel,
    { catalogue, titles, language }: Dictionary,
    private readonly publicAttributes: readonly string[],
  ) {
    this.language = language;
    this.words = new LiveWords(catalogue, titles, language);
  }

  /** Takes in a catalogue's changes, unless a later one's are in. Not to be called while an earlier call is under way. */
  async update({ rewritten, version }: Catalogue): Promise<void> {
    const changed: [number, StoredItem][] = [];
    for (const entry of version > this.version ? rewritten : [])
      if (this.rows.get(entry[0])?.record !== entry[1]) changed.push(entry);
    await mapYielding(changed, ([item, record]) => this.set(item, record));
    this.version = Math.max(this.version, version);
  }

  /** The stored items of a name's hash, without those renamed since and with those that now have the name. */
  named(hash: number, stored: readonly number[]): number[] {
    return [...stored.filter((item) => !this.rows.has(item)), ...this.byName.get(hash)];
  }

  private set(item: number, record: StoredItem): void {
    const texts = ownTexts(record, this.publicAttributes).map((text) => tokenize(text));
    const terms: IndexedRow["terms"] = new Map();
    texts.forEach((words, text) => {
      const field = OWN_FIELDS[text];
      const factor = fieldFactor(field, words.length / (this.model.fields[field].length || words.length));
      for (const key of words.map((word) => termOf(word, this.language))) {
        const frequencies = terms.get(key) ?? OWN_FIELDS.map(() => 0);
        frequencies[field] += factor;
        terms.set(key, frequencies);
      }
    });
    const codes = [record.id, ...(record.aliases ?? [])].flatMap((code) => codeHashes(code));
    const hashes = [...codes, ...titleHashes(record.title ?? "")];
    for (const hash of this.rows.get(item)?.hashes ?? []) this.byName.delete(hash, item);
    for (const hash of hashes) this.byName.add(hash, item);
    this.words.set(item, texts[TITLE], [...new Set(texts.slice(0, UNSHOWN_TEXT).flat())]);
    this.rows.set(item, { record, terms, hashes });
  }
}

/** A term's row as live writes have left it, or undefined. `lost` says how many of an item's reviews with it are gone. */
export function overlaid(
  key: string,
  row: Term | undefined,
  { weights }: SearchModel,
  rewritten: RewrittenItems,
  itemCount: number,
  lost: [item: number, reviews: number][],
): Term | undefined {
  const stored = row ?? NEW_TERM;
  const changes = new Map<number, Posting>();
  let { bits } = stored;
  /** Takes fields from an item's posting. Where other fields remain, it keeps its impacts until the next reindex. */
  const reduce = (item: number, remaining: (posting: Posting) => number): void => {
    if (bits && hasItem(bits, item)) bits = undefined;
    const index = postingOf(stored, item);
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
    if (!own || item >= itemCount) continue;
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

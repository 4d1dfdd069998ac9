import type { View } from "../live/view.js";
import { sortedIndexOf } from "../numeric/binary-search.js";
import type { StoredItem } from "../stores/contract/store.js";
import { termsOf } from "../text/terms.js";
import { ownTexts, SLOTS, TITLE } from "./fields.js";
import { fieldBoost, fieldFactor, impact } from "./match-signals.js";
import { OWN_ROW, type Postings, type SearchModel, type Term } from "./model.js";
import { titleHashes } from "./titles.js";

const NO_ITEMS = new Int32Array();
/** A word that the reindex never saw is taken to be rare and telling. */
const NEW_TERM: Term = {
  weight: 3,
  probability: 1e-5,
  commonness: 0,
  items: NO_ITEMS,
  impacts: new Float32Array(),
  fields: new Uint16Array(),
  sources: NO_ITEMS,
  titled: NO_ITEMS,
  vectors: [],
};

/** An item's own row, as frequencies by term and field. */
interface IndexedRow {
  model: SearchModel;
  terms: Map<string, number[]>;
  hashes: number[];
}

const indexedRows = new WeakMap<StoredItem, IndexedRow>();

function read(item: StoredItem, model: SearchModel, publicAttributes: readonly string[]): IndexedRow {
  const known = indexedRows.get(item);
  if (known?.model === model) return known;
  const terms: IndexedRow["terms"] = new Map();
  const texts = ownTexts(item, publicAttributes);
  texts.forEach((text, field) => {
    const keys = termsOf(text);
    const factor = fieldFactor(field, keys.length / (model.fields[field].length || keys.length));
    for (const key of keys) {
      const frequencies = terms.get(key) ?? texts.map(() => 0);
      frequencies[field] += factor;
      terms.set(key, frequencies);
    }
  });
  const indexed = { model, terms, hashes: titleHashes(item.title ?? "") };
  indexedRows.set(item, indexed);
  return indexed;
}

/** The text that live writes have given to items, laid over what the generation indexed. */
export class LiveOverlay {
  private static readonly known = new WeakMap<object, LiveOverlay>();
  private readonly indexedRows: [item: number, IndexedRow][];
  private readonly byTitle = new Map<number, number[]>();
  private readonly overlaid = new WeakMap<Term, Term>();

  /** Undefined while no item has been rewritten. */
  static of({ catalogue: { rewritten }, generation }: View, model: SearchModel): LiveOverlay | undefined {
    if (rewritten.size === 0) return undefined;
    const known = LiveOverlay.known.get(rewritten);
    if (known?.model === model) return known;
    const made = new LiveOverlay(rewritten, model, generation.manifest.publicAttributes);
    LiveOverlay.known.set(rewritten, made);
    return made;
  }

  private constructor(
    private readonly items: ReadonlyMap<number, StoredItem>,
    private readonly model: SearchModel,
    publicAttributes: readonly string[],
  ) {
    this.indexedRows = [...items].map(([number, item]) => [number, read(item, model, publicAttributes)]);
    for (const [item, { hashes }] of this.indexedRows) {
      for (const hash of hashes) if (!this.byTitle.get(hash)?.push(item)) this.byTitle.set(hash, [item]);
    }
  }

  /** The stored items of a title's hash, without those renamed since and with those that now have the title. */
  titled(hash: number, stored: readonly number[]): number[] {
    return [...stored.filter((item) => !this.items.has(item)), ...(this.byTitle.get(hash) ?? [])];
  }

  term(key: string, stored: Term | undefined): Term | undefined {
    const term = (stored && this.overlaid.get(stored)) ?? this.overlay(key, stored ?? NEW_TERM);
    if (stored) this.overlaid.set(stored, term);
    return term.items.length > 0 || term.full !== undefined ? term : undefined;
  }

  private overlay(key: string, stored: Term): Term {
    const rows = new Map<number, [impact: number, field: number, source: number]>();
    stored.items.forEach((item, index) => {
      const source = stored.sources[index];
      if (source !== OWN_ROW || !this.items.has(item)) {
        rows.set(item, [stored.impacts[index], stored.fields[index], source]);
      }
    });
    const titled = [...stored.titled].filter((item) => !this.items.has(item));
    const frequencies = new Float32Array(SLOTS);
    for (const [item, { terms }] of this.indexedRows) {
      const own = terms.get(key);
      if (!own) continue;
      frequencies.set(own);
      const strength = impact(frequencies, stored.probability, this.model.weights.match);
      const weighed = own.map((frequency, field) => fieldBoost(field) * frequency);
      const index = sortedIndexOf(stored.items, item);
      const field = weighed.indexOf(Math.max(...weighed));
      if (strength >= (rows.get(item)?.[0] ?? 0)) rows.set(item, [strength, field, stored.sources[index] ?? OWN_ROW]);
      if (own[TITLE] > 0) titled.push(item);
    }
    const sorted = [...rows].sort(([a], [b]) => a - b);
    const postings: Postings = {
      items: Int32Array.from(sorted, ([item]) => item),
      impacts: Float32Array.from(sorted, ([, row]) => row[0]),
      fields: Uint16Array.from(sorted, ([, row]) => row[1]),
      sources: Int32Array.from(sorted, ([, row]) => row[2]),
    };
    return { ...stored, ...postings, titled: Int32Array.from(titled).sort() };
  }
}

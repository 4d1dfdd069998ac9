import { type Hit, nearestItems } from "../domains/spaces.js";
import { loadEncoder } from "../encoder/encoder.js";
import { encoderFeatures } from "../encoder/features.js";
import { encodedItems, nearestEncoded } from "../encoder/items.js";
import type { Generation } from "../generation/generation.js";
import type { View } from "../live/view.js";
import type { ItemOrder } from "../numeric/item-order.js";
import type { ItemSet } from "../numeric/item-set.js";
import { DenseScorer } from "./dense-signals.js";
import { HiddenReviews, termsOfReview } from "./hidden-reviews.js";
import { overlaid, RewrittenItems } from "./live-overlay.js";
import {
  DENSE_FEATURES,
  FULL_POSTINGS,
  type LoadedSearch,
  loadSearch,
  type StoredSearch,
  TERMS,
  type Term,
} from "./model.js";
import { itemsNamed } from "./names.js";
import { type Clause, projectQuery, type Query } from "./query.js";
import { type SearchEncoder, type SearchIndex, sparseQueryOf } from "./search-index.js";
import { Lexicon } from "./words/lexicon.js";

/** What search keeps for as long as a generation is served. */
interface Kept extends LoadedSearch {
  dense: DenseScorer;
  hidden: HiddenReviews;
  rewritten: RewrittenItems;
}

async function loadKept(generation: Generation): Promise<Kept> {
  const loaded = await generation.once(loadSearch);
  const { model, dictionary } = loaded;
  return {
    ...loaded,
    dense: new DenseScorer(model.byPopularity.length, (items) => generation.read(DENSE_FEATURES, items)),
    hidden: new HiddenReviews(),
    rewritten: new RewrittenItems(model, dictionary, generation.manifest.publicAttributes),
  };
}

/** An index, with the state of the live writes that it was made for. Most new prices are none of it. */
type Made = Pick<View["catalogue"], "listed" | "rewritten"> & { version: number; index: Promise<StoredIndex> };

const latestMade = new WeakMap<Generation, Made>();

async function encoderOf(view: View): Promise<SearchEncoder | undefined> {
  const encoder = await loadEncoder(view.generation);
  return (
    encoder && {
      encode: encoder.encode,
      nearest: (vector, rules) => nearestEncoded(view, vector, rules),
      signals: async (vector, items) => (await encodedItems(view, items)).map((item) => encoderFeatures(vector, item)),
    }
  );
}

/** The generation's index with live writes applied. */
export class StoredIndex implements SearchIndex {
  readonly model: StoredSearch;
  readonly lexicon: Lexicon;
  readonly dense: DenseScorer;
  readonly byPopularity: ItemOrder;
  private readonly hidden: HiddenReviews;
  private readonly hiddenCount: number;
  private readonly rewritten: RewrittenItems;
  private readonly overlaidRows = new WeakMap<object, Term | undefined>();

  private constructor(
    private readonly view: View,
    kept: Kept,
    readonly encoder: SearchEncoder | undefined,
    before?: StoredIndex,
  ) {
    const { listed, rewritten } = view.catalogue;
    ({ model: this.model, dense: this.dense, byPopularity: this.byPopularity } = kept);
    ({ hidden: this.hidden, rewritten: this.rewritten } = kept);
    this.hiddenCount = this.hidden.numbers.size;
    // Most live reviews hide no stored one, and so leave what the lexicon has remembered true.
    const isSame =
      before?.hiddenCount === this.hiddenCount &&
      before.view.catalogue.listed === listed &&
      before.view.catalogue.rewritten === rewritten;
    this.lexicon = isSame
      ? before.lexicon
      : new Lexicon(kept.dictionary, listed, this.rewritten.words, this.hidden.numbers);
  }

  static of(view: View): Promise<StoredIndex> {
    const { generation, catalogue, live } = view;
    const { listed, rewritten } = catalogue;
    const latest = latestMade.get(generation);
    if (latest?.listed === listed && latest.rewritten === rewritten && latest.version === live.version)
      return latest.index;
    const load = async (): Promise<StoredIndex> => {
      const before = await latest?.index.catch(() => undefined);
      const [kept, encoder] = await Promise.all([generation.once(loadKept), encoderOf(view)]);
      await kept.hidden.update(view, kept.dictionary.language);
      await kept.rewritten.update(catalogue);
      return new StoredIndex(view, kept, encoder, before);
    };
    const made = { listed, rewritten, version: live.version, index: load() };
    latestMade.set(generation, made);
    made.index.catch(() => {
      // So the next call tries again.
      made.version = -1;
    });
    return made.index;
  }

  async terms(keys: readonly string[]): Promise<(Term | undefined)[]> {
    const rows = await this.view.generation.read(TERMS, keys);
    return rows.map((row, at) => this.live(keys[at], row, row));
  }

  async withFullPostings(clauses: Clause[]): Promise<Clause[]> {
    const cut = clauses.flatMap(({ term }) => term.full ?? []);
    const rows = await this.view.generation.read(FULL_POSTINGS, cut);
    return clauses.map((clause) => {
      const full = rows[cut.indexOf(clause.term.full ?? -1)];
      return full ? { ...clause, term: this.live(clause.key, { ...clause.term, ...full }, full) as Term } : clause;
    });
  }

  named(hash: number): number[] {
    return this.rewritten.named(hash, itemsNamed(this.model.names, hash));
  }

  async nearest(domain: string, query: Query, rules: { count: number; allowed: ItemSet }): Promise<Hit[]> {
    const space = this.view.generation.manifest.domains.findIndex(({ name }) => name === domain);
    const vector = space >= 0 && projectQuery(query, space);
    return vector ? nearestItems(this.view, space, vector, rules) : [];
  }

  isStale(item: number): boolean {
    return this.rewritten.rows.has(item) || this.hidden.items.has(item);
  }

  /** A term with live writes applied. The result is kept as long as `row`, which it was read from. */
  private live(key: string, term: Term | undefined, row: object | undefined): Term | undefined {
    const { view, hidden, rewritten, overlaidRows } = this;
    if (rewritten.rows.size === 0 && !hidden.terms.has(key)) return term;
    if (row && overlaidRows.has(row)) return overlaidRows.get(row);
    // An edited review hides its stored version, and may still have the word.
    const isKept = (item: number): boolean =>
      view.live
        .ofItem(view.catalogue.idOf(item))
        .some((review) => termsOfReview(review, this.lexicon.language).has(key));
    const lost = [...(hidden.terms.get(key) ?? [])].filter(([item]) => !isKept(item));
    const result = overlaid(key, term, this.model, rewritten, view.catalogue.size, lost);
    if (row) overlaidRows.set(row, result);
    return result;
  }
}

/** A finished text as a unit vector in a space. Undefined where the space has none of its words. */
export async function textVector(view: View, text: string, space: number): Promise<Float32Array | undefined> {
  return projectQuery(await sparseQueryOf(await StoredIndex.of(view), `${text} `), space);
}

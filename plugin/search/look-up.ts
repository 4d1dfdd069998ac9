import { type Hit, nearestItems } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { LiveOverlay } from "./live-overlay.js";
import {
  DENSE_FEATURES,
  type DenseFeatures,
  FULL_POSTINGS,
  loadSearch,
  pickPostings,
  type SearchModel,
  TERMS,
  type Term,
} from "./model.js";
import { type Clause, projectQuery, type Query } from "./query.js";
import { queryOf, type SearchIndex } from "./search-index.js";
import { itemsTitled } from "./titles.js";

/** The terms without the postings that only deleted reviews gave them. */
async function withoutDeleted(view: View, terms: (Term | undefined)[]): Promise<(Term | undefined)[]> {
  const numbers = terms.flatMap((term) => [...(term?.lone ?? [])]);
  const reviews = await view.reviews(numbers);
  const gone = new Set(numbers.filter((_, index) => !reviews[index]));
  return terms.map((term) => {
    if (!term?.lone?.some((number) => gone.has(number))) return term;
    const isGone = (source: number): boolean => gone.has(source) && term.lone?.includes(source) === true;
    const indexes = term.items.map((_, index) => index).filter((index) => !isGone(term.sources[index]));
    return indexes.length > 0 ? { ...term, ...pickPostings(term, indexes) } : undefined;
  });
}

/** The generation's index with live writes applied. */
export class StoredIndex implements SearchIndex {
  private readonly overlay: LiveOverlay | undefined;

  private constructor(
    private readonly view: View,
    readonly model: SearchModel,
  ) {
    this.overlay = LiveOverlay.of(view, model);
  }

  static async of(view: View): Promise<StoredIndex> {
    return new StoredIndex(view, await view.generation.once(loadSearch));
  }

  async terms(keys: readonly string[]): Promise<(Term | undefined)[]> {
    const { view, overlay } = this;
    const rows = await view.generation.read(TERMS, keys);
    const stored = view.hasRemovals ? await withoutDeleted(view, rows) : rows;
    return overlay ? keys.map((key, index) => overlay.term(key, stored[index])) : stored;
  }

  async withFullPostings(clauses: Clause[]): Promise<Clause[]> {
    const cut = clauses.flatMap(({ term }) => term.full ?? []);
    const full = await this.view.generation.read(FULL_POSTINGS, cut);
    return clauses.map((clause) => {
      if (clause.term.full === undefined) return clause;
      const term = { ...clause.term, ...full[cut.indexOf(clause.term.full)] };
      return { ...clause, term: this.overlay?.term(clause.key, term) ?? term };
    });
  }

  denseFeatures(items: readonly number[]): Promise<(DenseFeatures | undefined)[]> {
    return this.view.generation.read(DENSE_FEATURES, items);
  }

  titled(hash: number): number[] {
    const stored = itemsTitled(this.model.titles, hash);
    return this.overlay?.titled(hash, stored) ?? stored;
  }

  async nearest(domain: string, query: Query, rules: { count: number; allowed: Uint8Array }): Promise<Hit[]> {
    const space = this.view.generation.manifest.domains.findIndex(({ name }) => name === domain);
    const vector = space >= 0 && projectQuery(query, space);
    return vector ? nearestItems(this.view, space, vector, rules) : [];
  }

  isRewritten(item: number): boolean {
    return this.view.catalogue.rewritten.has(item);
  }
}

export async function readQuery(view: View, text: string): Promise<Query> {
  return queryOf(await StoredIndex.of(view), text);
}

import type { Hit } from "../../../plugin/domains/spaces.js";
import type { DenseFeatures, SearchModel, Term, Weights } from "../../../plugin/search/model.js";
import { type Clause, projectQuery, type Query } from "../../../plugin/search/query.js";
import type { SearchIndex } from "../../../plugin/search/search-index.js";
import { itemsTitled } from "../../../plugin/search/titles.js";
import type { ExactSearch } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import type { InvertedIndex } from "./inverted.js";
import { denseFeaturesOf, type SearchInput, searchModelOf, TermWriter, type TextModel } from "./text-model.js";

/** All that is learned from the text when some requests are held out. */
export interface Holdout {
  input: SearchInput;
  termNumbers: Map<string, number>;
  /** A 1 for each item that may be listed. */
  listable: Uint8Array;
  inverted: InvertedIndex;
  textModel: TextModel;
  /** By name, each with a search among its listable items. */
  domains: Map<string, Embedding & { nearest: ExactSearch }>;
}

/** The index that would be published from a holdout under these weights. Its rows are made when first asked for. */
export class HoldoutIndex implements SearchIndex {
  readonly model: SearchModel;
  private readonly writer: TermWriter;
  private readonly rows = new Map<string, Term | undefined>();

  constructor(
    readonly holdout: Holdout,
    weights: Weights,
  ) {
    const { input, inverted, textModel, domains } = holdout;
    this.model = searchModelOf(input, inverted, textModel, weights);
    this.writer = new TermWriter(inverted, textModel, [...domains.values()], this.model);
  }

  async terms(keys: readonly string[]): Promise<(Term | undefined)[]> {
    return keys.map((key) => {
      const term = this.holdout.termNumbers.get(key);
      if (term !== undefined && !this.rows.has(key)) this.rows.set(key, this.writer.row(term));
      return this.rows.get(key);
    });
  }

  async withFullPostings(clauses: Clause[]): Promise<Clause[]> {
    return clauses.map(({ term, ...clause }) => ({
      ...clause,
      term: term.full === undefined ? term : { ...term, ...this.writer.postings(term.full).all },
    }));
  }

  async denseFeatures(items: readonly number[]): Promise<DenseFeatures[]> {
    return items.map((item) => denseFeaturesOf(this.holdout.input, this.holdout.textModel, item));
  }

  titled(hash: number): number[] {
    return itemsTitled(this.model.titles, hash);
  }

  async nearest(domain: string, query: Query): Promise<Hit[]> {
    const embedding = this.holdout.domains.get(domain);
    const vector = embedding && projectQuery(query, embedding.space);
    if (!vector) return [];
    const { keys, scores } = embedding.nearest(vector);
    // Between unit vectors, the squared distance is 2 − 2 × cosine.
    return Array.from(keys, (item, at) => ({ item, score: 1 + scores[at] / 2 }));
  }

  isRewritten(): boolean {
    return false;
  }
}

import { LRUCache } from "lru-cache";
import type { Hit } from "../../../plugin/domains/spaces.js";
import { encoderFeatures } from "../../../plugin/encoder/features.js";
import { ItemSet } from "../../../plugin/numeric/item-set.js";
import { DenseScorer } from "../../../plugin/search/dense-signals.js";
import type { ByKind, SearchModel, Term, Weights } from "../../../plugin/search/model.js";
import { itemsNamed } from "../../../plugin/search/names.js";
import { type Clause, projectQuery, type Query } from "../../../plugin/search/query.js";
import { ENCODED_CANDIDATES } from "../../../plugin/search/rank.js";
import type { SearchEncoder, SearchIndex } from "../../../plugin/search/search-index.js";
import { dictionaryOf, type StoredLexicon } from "../../../plugin/search/words/dictionary.js";
import { Lexicon } from "../../../plugin/search/words/lexicon.js";
import type { Space } from "../../../plugin/stores/contract/store.js";
import { type ExactSearch, exactSearch } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import { type EncodedItems, encodedItemAt, requestVector } from "../encoder/vectors.js";
import type { InvertedIndex } from "./inverted.js";
import { TermWriter } from "./terms.js";
import { denseFeaturesOf, indexOf, type SearchInput, searchModelOf, type TextModel } from "./text-model.js";

const CACHED_ROW_BYTES = 128 * 2 ** 20;

export interface SearchDataset {
  input: SearchInput;
  /** By number. */
  terms: string[];
  lexicon: StoredLexicon;
  /** A 1 for each item that may be an answer. */
  listable: Uint8Array;
  encoded?: { items: EncodedItems; means?: Space };
}

/** All that is learned from the text when some requests are held out. */
export interface SearchHoldout extends Pick<SearchDataset, "input" | "listable"> {
  termNumbers: Map<string, number>;
  lexicon: Lexicon;
  inverted: InvertedIndex;
  textModel: TextModel;
  dense: DenseScorer;
  /** By name, each with a search among its listable items. */
  domains: Map<string, Embedding & { nearest: ExactSearch }>;
  encoder?: SearchEncoder;
}

/** The parts of a holdout that depend on which requests its text model has seen. It has no domains yet. */
export function readersOf(
  input: SearchInput,
  textModel: TextModel,
): Pick<SearchHoldout, "textModel" | "inverted" | "dense" | "domains"> {
  const dense = new DenseScorer(input.collection.itemCount, async (items) =>
    items.map((item) => denseFeaturesOf(input, textModel, item)),
  );
  return { textModel, inverted: indexOf(input, textModel.requests), dense, domains: new Map() };
}

export async function holdoutOf(
  { input, terms, lexicon, listable }: SearchDataset,
  textModel: TextModel,
): Promise<SearchHoldout> {
  const listed = new ItemSet(listable.length);
  for (let item = 0; item < listable.length; item++) listed.set(item, listable[item] > 0);
  const termNumbers = new Map<string, number>();
  for (let number = 0; number < terms.length; number++) termNumbers.set(terms[number], number);
  return {
    input,
    listable,
    termNumbers,
    lexicon: new Lexicon(await dictionaryOf(lexicon), listed),
    ...readersOf(input, textModel),
  };
}

function hitsOf({ keys, scores }: ReturnType<ExactSearch>): Hit[] {
  // Between unit vectors, the squared distance is 2 − 2 × cosine.
  return Array.from(keys, (item, at) => ({ item, score: 1 + scores[at] / 2 }));
}

/** The encoder for queries that are these requests, which their items then lack. */
export function encoderWithout(
  { items, means }: NonNullable<SearchDataset["encoded"]>,
  listable: Uint8Array,
  requests: { text: string; document: number }[],
): SearchEncoder {
  const documents = new Map(requests.map(({ text, document }) => [text, document]));
  const held = new Set(requests.map(({ document }) => document));
  const nearest =
    means &&
    exactSearch(
      means,
      means.keys.filter((item) => listable[item]),
      ENCODED_CANDIDATES,
    );
  return {
    encode: async (text) => requestVector(items, documents.get(text) ?? -1),
    nearest: async (vector) => (nearest ? hitsOf(nearest(vector)) : []),
    signals: async (vector, numbers) =>
      numbers.map((item) => encoderFeatures(vector, encodedItemAt(items, item), (document) => held.has(document))),
  };
}

/** The index that would be published from a holdout under these weights. Its rows are made when first asked for. */
export class HoldoutIndex implements SearchIndex {
  readonly model: SearchModel;
  readonly lexicon: Lexicon;
  readonly dense: DenseScorer;
  readonly encoder: SearchEncoder | undefined;
  private readonly writer: TermWriter;
  private readonly rows = new LRUCache<number, { row?: Term }>({
    maxSize: CACHED_ROW_BYTES,
    sizeCalculation: ({ row }) => 500 + 20 * (row?.items.length ?? 0) + (row?.bits?.byteLength ?? 0),
    memoMethod: (term) => ({ row: this.writer.row(term) }),
  });

  constructor(
    readonly holdout: SearchHoldout,
    weights: ByKind<Weights>,
  ) {
    const { input, inverted, textModel, domains } = holdout;
    this.lexicon = holdout.lexicon;
    this.dense = holdout.dense;
    this.encoder = holdout.encoder;
    this.model = searchModelOf(input, inverted, textModel, weights);
    this.writer = new TermWriter(inverted, textModel, [...domains.values()], this.model);
  }

  async terms(keys: readonly string[]): Promise<(Term | undefined)[]> {
    return keys.map((key) => {
      const term = this.holdout.termNumbers.get(key);
      return term === undefined ? undefined : this.rows.memo(term).row;
    });
  }

  async withFullPostings(clauses: Clause[]): Promise<Clause[]> {
    return clauses.map(({ term, ...clause }) => ({
      ...clause,
      term: term.full === undefined ? term : { ...term, ...this.writer.postings(term.full) },
    }));
  }

  named(hash: number): number[] {
    return itemsNamed(this.model.names, hash);
  }

  async nearest(domain: string, query: Query): Promise<Hit[]> {
    const embedding = this.holdout.domains.get(domain);
    const vector = embedding && projectQuery(query, embedding.space);
    return vector ? hitsOf(embedding.nearest(vector)) : [];
  }

  isStale(): boolean {
    return false;
  }
}

import { ITEM_VECTORS } from "../../../plugin/domains/spaces.js";
import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import { ItemSet } from "../../../plugin/numeric/item-set.js";
import { rowOf } from "../../../plugin/numeric/vectors.js";
import { fingerprint } from "../../../plugin/rows/review.js";
import { DESCRIPTION, TEXT_FIELDS } from "../../../plugin/search/fields.js";
import { REVIEW_FINGERPRINTS } from "../../../plugin/search/hidden-reviews.js";
import {
  type ByKind,
  DENSE_FEATURES,
  FULL_POSTINGS,
  LEXICON,
  PASSAGES,
  SEARCH,
  type StoredDocument,
  TERMS,
  type Weights,
} from "../../../plugin/search/model.js";
import { flipPassage } from "../../../plugin/search/postings.js";
import type { Corpus } from "../../corpus/corpus.js";
import { textAt } from "../../corpus/text-column.js";
import type { Embedding } from "../domains/embedding.js";
import type { Trained } from "../shared/training.js";
import type { Identities } from "../users/users.js";
import type { SearchDataset } from "./holdout-index.js";
import { HEAD, TermWriter } from "./terms.js";
import { denseFeaturesOf, indexOf, searchModelOf, type TextModel } from "./text-model.js";

/** Rows are made one at a time, as the store asks for them. */
function* rows<Value>(
  count: number,
  make: (number: number) => Value | false | undefined,
  keys?: string[],
): Iterable<[string | number, Value]> {
  for (let number = 0; number < count; number++) {
    const value = make(number);
    if (value) yield [keys?.[number] ?? number, value];
  }
}

function byPopularity({ items, reviews, events }: Corpus): Int32Array {
  const counts = new Int32Array(items.length);
  for (const column of [reviews.item, events.item]) for (const item of column) counts[item]++;
  return Int32Array.from(items.keys()).sort((a, b) => counts[b] - counts[a] || a - b);
}

/** What lets a server find the stored reviews that live writes have hidden. */
export function fingerprintTable({ reviews }: Corpus, { authors, idFingerprints }: Identities): Trained["tables"] {
  const byUser = Int32Array.from(authors, (author) => fingerprint(author));
  return REVIEW_FINGERPRINTS.single({ ids: idFingerprints, authors: reviews.user.map((user) => byUser[user] ?? 0) });
}

export function searchTables(parts: {
  corpus: Corpus;
  dataset: SearchDataset;
  textModel: TextModel;
  domains: Embedding[];
  weights: ByKind<Weights>;
}): Trained["tables"] {
  const { corpus, textModel, domains, weights } = parts;
  const { input, terms, lexicon } = parts.dataset;
  const { documents } = corpus;
  const { itemCount } = input.collection;
  const index = indexOf(input, textModel.requests);
  const model = searchModelOf(input, index, textModel, weights);
  const writer = new TermWriter(index, textModel, domains, model);
  const passageAt = (row: number): StoredDocument | false => {
    const field = documents.domain[row];
    return (field === "review" || field === "description") && { field, text: textAt(documents.text, row) };
  };
  const described = new Map<number, { described: number }>();
  for (let row = documents.count - 1; row >= 0; row--) {
    if (documents.domain[row] !== TEXT_FIELDS[DESCRIPTION]) continue;
    for (const item of documents.items[row]) described.set(item, { described: flipPassage(row) });
  }
  const vectorsOf = (item: number): { space: number; vector: Float32Array }[] =>
    [textModel.overall, ...domains].flatMap(({ space, keys, vectors, dimensions }) => {
      const row = sortedIndexOf(keys, item);
      return row < 0 ? [] : [{ space, vector: rowOf(vectors, dimensions, row) }];
    });
  const members = domains.map(({ keys }) => new ItemSet(itemCount).add(keys).bits);
  return {
    ...SEARCH.single({ ...model, members, byPopularity: byPopularity(corpus) }),
    ...LEXICON.single(lexicon),
    ...TERMS.fill(rows(terms.length, (term) => writer.row(term), terms)),
    ...FULL_POSTINGS.fill(
      rows(terms.length, (term) => textModel.statistics.itemCounts[term] > HEAD && writer.postings(term)),
    ),
    ...DENSE_FEATURES.fill(
      rows(itemCount, (item) => ({ ...denseFeaturesOf(input, textModel, item), ...described.get(item) })),
    ),
    ...PASSAGES.fill(rows(documents.count, passageAt)),
    ...ITEM_VECTORS.fill(rows(itemCount, vectorsOf)),
  };
}

import { ITEM_VECTORS } from "../../../plugin/domains/spaces.js";
import { SINGLE_ROW } from "../../../plugin/generation/table.js";
import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import { rowOf } from "../../../plugin/numeric/vectors.js";
import { DESCRIPTION, REVIEW, TEXT_FIELDS } from "../../../plugin/search/fields.js";
import type { Weights } from "../../../plugin/search/model.js";
import { DENSE_FEATURES, FULL_POSTINGS, flipPassage, PASSAGES, SEARCH, TERMS } from "../../../plugin/search/model.js";
import type { Documents } from "../../corpus/corpus.js";
import { textAt } from "../../corpus/text-column.js";
import type { Embedding } from "../domains/embedding.js";
import type { Trained } from "../shared/training.js";

import {
  denseFeaturesOf,
  HEAD,
  indexOf,
  type SearchInput,
  searchModelOf,
  TermWriter,
  type TextModel,
} from "./text-model.js";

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

export function searchTables(parts: {
  input: SearchInput;
  terms: string[];
  documents: Documents;
  textModel: TextModel;
  domains: Embedding[];
  weights: Weights;
}): Trained["tables"] {
  const { input, terms, documents, textModel, domains, weights } = parts;
  const { itemCount } = input.collection;
  const index = indexOf(input, textModel.requests);
  const model = searchModelOf(input, index, textModel, weights);
  const writer = new TermWriter(index, textModel, domains, model);
  const isQuotable = (row: number): boolean =>
    [TEXT_FIELDS[REVIEW], TEXT_FIELDS[DESCRIPTION]].includes(documents.domain[row]);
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
  return {
    ...SEARCH.fill([[SINGLE_ROW, model]]),
    ...TERMS.fill(rows(terms.length, (term) => writer.row(term), terms)),
    ...FULL_POSTINGS.fill(
      rows(terms.length, (term) => textModel.statistics.itemCounts[term] > HEAD && writer.postings(term).all),
    ),
    ...DENSE_FEATURES.fill(
      rows(itemCount, (item) => ({ ...denseFeaturesOf(input, textModel, item), ...described.get(item) })),
    ),
    ...PASSAGES.fill(rows(documents.count, (row) => isQuotable(row) && { text: textAt(documents.text, row) })),
    ...ITEM_VECTORS.fill(rows(itemCount, vectorsOf)),
  };
}

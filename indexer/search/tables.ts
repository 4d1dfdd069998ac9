import { ITEM_VECTORS } from "../../plugin/domains/model.js";
import { rowOf } from "../../plugin/domains/vectors.js";
import { WHOLE } from "../../plugin/generation/tables.js";
import { DESCRIPTION, FIELDS, REVIEW } from "../../plugin/search/fields.js";
import { FULL_POSTINGS, flipPassage, PASSAGES, PORTRAITS, SEARCH, TERMS } from "../../plugin/search/model.js";
import { placeOf } from "../../plugin/sorted.js";
import type { Documents } from "../corpus.js";
import type { Embedding } from "../domains/embedding.js";
import { textAt } from "../text/column.js";
import type { Trained } from "../training.js";
import { knowledgeFor, type Scoring } from "./contest.js";
import { HEAD, indexOf, type Knowledge, type Material, portraitOf, TermWriter } from "./knowledge.js";
import { priorsOf, sizeSignals } from "./priors.js";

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
  material: Material;
  terms: string[];
  documents: Documents;
  knowledge: Knowledge;
  domains: Embedding[];
  scoring: Scoring;
}): Trained["tables"] {
  const { material, terms, documents, knowledge, domains, scoring } = parts;
  const { weights } = scoring;
  const { itemCount, fields } = material.library;
  const index = indexOf(material, knowledge.requests);
  const priors = priorsOf(sizeSignals(index), weights);
  const writer = new TermWriter(index, knowledgeFor(scoring, knowledge, index), domains, {
    weights: weights.match,
    priors,
  });
  const lengths = fields.map((name, field) => ({ name, length: index.usualLengths[field] }));
  const isQuotable = (row: number): boolean => [FIELDS[REVIEW], FIELDS[DESCRIPTION]].includes(documents.domain[row]);
  const described = new Map<number, { described: number }>();
  for (let row = documents.count - 1; row >= 0; row--) {
    if (documents.domain[row] !== FIELDS[DESCRIPTION]) continue;
    for (const item of documents.items[row]) described.set(item, { described: flipPassage(row) });
  }
  const vectorsOf = (item: number): { space: number; vector: Float32Array }[] =>
    [knowledge.overall, ...domains].flatMap(({ space, keys, vectors, dimensions }) => {
      const row = placeOf(keys, item);
      return row < 0 ? [] : [{ space, vector: rowOf(vectors, dimensions, row) }];
    });
  return {
    ...SEARCH.fill([[WHOLE, { weights, priors, titles: knowledge.titles, fields: lengths }]]),
    ...TERMS.fill(rows(terms.length, (term) => writer.row(term), terms)),
    ...FULL_POSTINGS.fill(
      rows(terms.length, (term) => knowledge.statistics.holders[term] > HEAD && writer.postings(term).all),
    ),
    ...PORTRAITS.fill(
      rows(itemCount, (item) => ({ ...portraitOf(material, knowledge, item), ...described.get(item) })),
    ),
    ...PASSAGES.fill(rows(documents.count, (row) => isQuotable(row) && { text: textAt(documents.text, row) })),
    ...ITEM_VECTORS.fill(rows(itemCount, vectorsOf)),
  };
}

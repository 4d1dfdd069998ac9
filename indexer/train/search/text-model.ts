import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { TITLE } from "../../../plugin/search/fields.js";
import { idf, impact } from "../../../plugin/search/match-signals.js";
import {
  ATTRIBUTE_DIMENSIONS,
  type DenseFeatures,
  DIMENSIONS,
  type Postings,
  pickPostings,
  type SearchModel,
  type Term,
  type Titles,
  type Weights,
} from "../../../plugin/search/model.js";
import { titleHashes } from "../../../plugin/search/titles.js";
import { textAt } from "../../corpus/text-column.js";
import { releaseMatrices } from "../../numeric/matrices.js";
import { seededRandom } from "../../numeric/random.js";
import type { TermCounts } from "../domains/counts.js";
import { type Embedding, type TermVectors, vectorOfTerm } from "../domains/embedding.js";
import type { TextCollection, TextLinks } from "../domains/texts.js";
import { type Counted, countRequests } from "../domains/vocabulary.js";
import { type TermStatistics, weighTerms } from "./burstiness.js";
import { learnAnswers } from "./expected-answers.js";
import { InvertedIndex } from "./inverted.js";
import { embedOverall, type ItemVectors } from "./lsa.js";
import { priorsOf, sizeSignals } from "./priors.js";

/** The most postings in a term's own row. It keeps a search's work from growing with the catalogue. */
export const HEAD = 4_096;
/** A word that at most this many items have could tell who wrote it. */
const RARE = 32;

/** What every stage of training reads. */
export interface SearchInput extends Omit<Counted, "terms"> {
  attributes: Int8Array;
  seed: number;
}

/** All that is learned from the text, with a given part of the requests in it, but for the weights of the signals. */
export interface TextModel {
  requests: TermCounts;
  statistics: TermStatistics;
  overall: Embedding;
  vectors: ItemVectors;
  answers: TermVectors;
  titles: Titles;
  /** From `sizeSignals`. */
  sizes: Float32Array;
}

export function indexOf({ collection, catalogue }: SearchInput, requests: TermCounts): InvertedIndex {
  return new InvertedIndex(collection.itemCount, collection.fields.length, [catalogue, requests]);
}

/** `links` are those of the requests that may be used. */
export function fitTextModel(input: SearchInput, links: TextLinks): TextModel {
  const postings = input.catalogue.fieldText.length;
  releaseMatrices(postings);
  const requests = countRequests(input, links, true);
  const index = indexOf(input, requests);
  const statistics = weighTerms(index);
  const training = { requests: input.requests, links };
  const { embedding: overall, vectors } = embedOverall(index, statistics, training, seededRandom(input.seed));
  releaseMatrices(postings);
  const answers = learnAnswers(training, { overall, attributes: input.attributes, weights: statistics.weights });
  releaseMatrices(postings);
  const titles = titlesOf(input.collection, input.catalogue, statistics.itemCounts);
  return { requests, statistics, overall, vectors, answers, titles, sizes: sizeSignals(index) };
}

export function searchModelOf(
  { collection }: SearchInput,
  { meanLengths }: InvertedIndex,
  { sizes, titles }: TextModel,
  weights: Weights,
): SearchModel {
  const fields = collection.fields.map((name, field) => ({ name, length: meanLengths[field] }));
  return { weights, priors: priorsOf(sizes, weights), titles, fields };
}

export function denseFeaturesOf(
  { attributes }: SearchInput,
  { vectors: { starts, bytes } }: TextModel,
  item: number,
): DenseFeatures {
  return {
    vectors: bytes.subarray(starts[item] * DIMENSIONS, starts[item + 1] * DIMENSIONS),
    attributes: attributes.subarray(item * ATTRIBUTE_DIMENSIONS, (item + 1) * ATTRIBUTE_DIMENSIONS),
  };
}

/** Writes the rows of terms, for training and for the store alike. */
export class TermWriter {
  constructor(
    private readonly index: InvertedIndex,
    private readonly textModel: TextModel,
    private readonly domains: readonly Embedding[],
    private readonly model: SearchModel,
  ) {}

  postings(term: number): { all: Postings; titled: number[]; lone: number[] } {
    const { itemCounts, probabilities } = this.textModel.statistics;
    const count = itemCounts[term];
    const [items, sources] = [new Int32Array(count), new Int32Array(count)];
    const [impacts, fields] = [new Float32Array(count), new Uint16Array(count)];
    const [titled, lone]: number[][] = [[], []];
    let at = 0;
    this.index.each(term, ({ item, frequencies, documents, field, source }) => {
      items[at] = item;
      impacts[at] = impact(frequencies, probabilities[term], this.model.weights.match);
      fields[at] = field;
      sources[at++] = source;
      if (frequencies[TITLE] > 0) titled.push(item);
      if (count <= RARE && documents === 1 && source >= 0) lone.push(source);
    });
    return { all: { items, impacts, fields, sources }, titled, lone };
  }

  /** Undefined for a term that only held-out requests have. */
  row(term: number): Term | undefined {
    const { statistics, overall, answers } = this.textModel;
    if (statistics.itemCounts[term] === 0) return undefined;
    const { all, titled, lone } = this.postings(term);
    const vectors = [overall, ...this.domains].flatMap(({ space, words }) => {
      const vector = vectorOfTerm(words, term);
      return vector ? [{ space, ...vector }] : [];
    });
    const answer = vectorOfTerm(answers, term);
    return {
      weight: statistics.weights[term],
      probability: statistics.probabilities[term],
      commonness: Math.sqrt(statistics.itemCounts[term] / this.index.itemCount),
      ...(all.items.length > HEAD ? { ...this.strongest(all), full: term } : all),
      titled: Int32Array.from(titled),
      ...(lone.length > 0 && { lone: Int32Array.from(lone) }),
      vectors,
      ...(answer && { answers: answer }),
    };
  }

  private strongest(all: Postings): Postings {
    const strengths = all.impacts.map((own, at) => own + this.model.priors.base[all.items[at]]);
    return pickPostings(all, topIndexes(strengths, HEAD).sort());
  }
}

/** The summed rarity of a title's words at which it starts to read as a name, and at which it surely does. */
const [ORDINARY, DISTINCT] = [3, 9];

export function titlesOf(
  { itemCount, own }: TextCollection,
  { fieldTexts, starts, fieldText }: TermCounts,
  itemCounts: Int32Array,
): Titles {
  const idfs = new Float32Array(itemCount);
  itemCounts.forEach((count, term) => {
    for (let at = starts[term]; at < starts[term + 1]; at++) {
      if (fieldTexts.field[fieldText[at]] === TITLE) idfs[fieldTexts.item[fieldText[at]]] += idf(count, itemCount);
    }
  });
  const entries = [...idfs.keys()]
    .flatMap((item) => titleHashes(textAt(own, 3 * item + TITLE)).map((hash) => ({ hash, item })))
    .sort((a, b) => a.hash - b.hash);
  const certainty = (item: number): number => (idfs[item] - ORDINARY) / (DISTINCT - ORDINARY);
  return {
    hashes: Float64Array.from(entries, ({ hash }) => hash),
    items: Int32Array.from(entries, ({ item }) => item),
    certainties: Float32Array.from(entries, ({ item }) => Math.max(0, Math.min(1, certainty(item)))),
  };
}

import {
  ATTRIBUTE_DIMENSIONS,
  type ByKind,
  byKind,
  type DenseFeatures,
  DIMENSIONS,
  type Names,
  type SearchModel,
  type Weights,
} from "../../../plugin/search/model.js";
import { releaseMatrices } from "../../numeric/matrices.js";
import { seededRandom } from "../../numeric/random.js";
import type { TermCounts } from "../domains/counts.js";
import type { Embedding, TermVectors } from "../domains/embedding.js";
import type { TextLinks } from "../domains/texts.js";
import { type Counted, countRequests } from "../domains/vocabulary.js";
import { type TermStatistics, weighTerms } from "./burstiness.js";
import { learnAnswers } from "./expected-answers.js";
import { InvertedIndex } from "./inverted.js";
import { embedOverall, type ItemVectors } from "./lsa.js";
import { priorsOf, sizeSignals } from "./priors.js";

/** What every stage of training reads. */
export interface SearchInput extends Omit<Counted, "terms"> {
  attributes: Int8Array;
  names: Names;
  seed: number;
}

/** All that is learned from the text, with a given part of the requests in it, but for the weights of the signals. */
export interface TextModel {
  requests: TermCounts;
  statistics: TermStatistics;
  overall: Embedding;
  vectors: ItemVectors;
  answers: TermVectors;
  /** From `sizeSignals`. */
  sizes: Float32Array;
}

export function indexOf({ collection, catalogue }: SearchInput, requests: TermCounts): InvertedIndex {
  return new InvertedIndex(collection.itemCount, collection.fields.length, [catalogue, requests]);
}

/** `links` are those of the requests that may be used. The overall space is learned too, unless it is `given`. */
export function fitTextModel(
  input: SearchInput,
  links: TextLinks,
  given?: Pick<TextModel, "overall" | "vectors">,
): TextModel {
  const postings = input.catalogue.fieldText.length;
  releaseMatrices(postings);
  const requests = countRequests(input, links, true);
  const index = indexOf(input, requests);
  const statistics = weighTerms(index);
  const training = { requests: input.requests, links };
  const { overall, vectors } = given ?? embedOverall(index, statistics, training, seededRandom(input.seed));
  releaseMatrices(postings);
  const answers = learnAnswers(training, { overall, attributes: input.attributes, weights: statistics.weights });
  releaseMatrices(postings);
  return { requests, statistics, overall, vectors, answers, sizes: sizeSignals(index) };
}

export function searchModelOf(
  { collection, names }: SearchInput,
  { meanLengths }: InvertedIndex,
  { sizes }: TextModel,
  weights: ByKind<Weights>,
): SearchModel {
  const fields = collection.fields.map((name, field) => ({ name, length: meanLengths[field] }));
  return { weights, priors: byKind((kind) => priorsOf(sizes, weights[kind])), names, fields };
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

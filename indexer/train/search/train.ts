// Trains search: counts the words, learns item vectors and the text model, then the weights of the signals.

import { COMPARISON, spaceName } from "../../../plugin/domains/spaces.js";
import { REQUEST } from "../../../plugin/search/fields.js";
import { byKind, type Names } from "../../../plugin/search/model.js";
import type { StoredLexicon } from "../../../plugin/search/words/dictionary.js";
import type { Manifest } from "../../../plugin/stores/contract/manifest.js";
import type { Corpus } from "../../corpus/corpus.js";
import { releaseMatrices } from "../../numeric/matrices.js";
import { seededRandom } from "../../numeric/random.js";
import { defineTask } from "../../workers/task.js";
import { compareDomainsTask } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import { nearestNeighbours, type TextNeighbours } from "../domains/neighbours.js";
import { embedDomain } from "../domains/ppmi.js";
import { collectTexts, domainsOf, type TextCollection } from "../domains/texts.js";
import { type Counted, countCollection, countRequests } from "../domains/vocabulary.js";
import type { TextTraining, Trained } from "../shared/training.js";
import { attributeVectors } from "./attribute-vectors.js";
import { holdoutOf, type SearchDataset } from "./holdout-index.js";
import { type Learned, learnFromRequests, MIN_REQUESTS, unlearned } from "./learn.js";
import { LexiconBuilder } from "./lexicon.js";
import { learnFromOwnText } from "./made-up.js";
import { namesOf } from "./names.js";
import { searchTables } from "./tables.js";
import { fitTextModel, type SearchInput, type TextModel } from "./text-model.js";
import { describeWeights, FIXED_WEIGHTS, withNamed } from "./weights.js";

function countWords(job: {
  collection: TextCollection;
  listed: Uint8Array;
  codes: string[][];
  synonyms: string;
}): Counted & { lexicon: StoredLexicon; names: Names } {
  const builder = new LexiconBuilder(job.collection, job.listed);
  const { words, ...counted } = countCollection(job.collection, builder);
  return { ...counted, lexicon: builder.build(words, job.synonyms), names: namesOf(counted, job.codes) };
}

const countWordsTask = defineTask(import.meta.url, countWords);

function fitText(input: SearchInput): { textModel: TextModel; neighbours: TextNeighbours } {
  const { collection, requests, seed } = input;
  const textModel = fitTextModel(input, requests.links);
  return { textModel, neighbours: nearestNeighbours(textModel.overall, collection.itemCount, seededRandom(seed)) };
}

const fitTextTask = defineTask(import.meta.url, fitText);

function embedDomains(input: SearchInput): Embedding[] {
  const { collection, catalogue, requests, seed } = input;
  const embeddings = domainsOf(collection).map(({ field }, space) => {
    releaseMatrices(catalogue.fieldText.length);
    const counts = field === REQUEST ? countRequests(input, requests.links, false) : catalogue;
    return embedDomain({ space, field, itemCount: collection.itemCount, counts, links: collection.links, seed });
  });
  releaseMatrices(catalogue.fieldText.length);
  return embeddings;
}

const embedDomainsTask = defineTask(import.meta.url, embedDomains);

/** Both steps run the code that serves, so one thread takes them. `domains` is absent without requests to learn from. */
async function learnWeights(job: {
  dataset: SearchDataset;
  textModel: TextModel;
  domains?: Embedding[];
  /** A migration has no requests to learn from, and brings the weights that they taught. */
  taught?: Record<string, number>;
}): Promise<Learned & { madeUp: number }> {
  const { dataset, textModel, domains, taught } = job;
  const whole = await holdoutOf(dataset, textModel);
  const own = await learnFromOwnText(whole);
  const start = byKind((kind) =>
    withNamed(kind === "short" ? own.weights : FIXED_WEIGHTS.long, dataset.input.collection.fields, taught),
  );
  const learned = domains ? await learnFromRequests({ dataset, whole, domains, start }) : unlearned(start);
  return { ...learned, madeUp: own.examples };
}

const learnWeightsTask = defineTask(import.meta.url, learnWeights);

export type TrainedSearch = Trained & { domains: Manifest["domains"] };

async function datasetOf(
  corpus: Corpus,
  { workers, seed, progress, language, encoded }: TextTraining,
): Promise<SearchDataset> {
  progress("Counting words");
  const { items, synonyms = "" } = corpus;
  const listable = Uint8Array.from(items, ({ inCatalogue, deleted }) => Number(inCatalogue && !deleted));
  const counting = workers.run(countWordsTask, {
    collection: collectTexts(corpus, language),
    listed: listable.map((is, item) => Number(is && !items[item].hidden)),
    codes: items.map(({ id, aliases = [] }) => [id, ...aliases]),
    synonyms,
  });
  const attributes = attributeVectors(corpus);
  const { terms, lexicon, ...counted } = await counting;
  const vectors = encoded && { items: encoded.items, means: encoded.spaces[0] };
  return { input: { ...counted, attributes, seed }, terms, lexicon, listable, encoded: vectors };
}

async function finish(
  corpus: Corpus,
  { workers, seed, progress }: TextTraining,
  dataset: SearchDataset,
  fitted: Promise<{ textModel: TextModel }>,
): Promise<TrainedSearch> {
  const { input, terms } = dataset;
  const domains = domainsOf(input.collection).map(({ name, documents, items }) => ({ name, documents, items }));
  progress("Learning item vectors for each domain");
  const [embeddings, { textModel }] = await Promise.all([workers.run(embedDomainsTask, input), fitted]);
  const { rebuilt, learnedWeights: taught } = corpus.documents;
  const hasRequests = input.requests.texts.length >= MIN_REQUESTS && !rebuilt;
  if (hasRequests) progress("Learning to search from requests");
  const [{ weights, examples, madeUp, quality, retrieval }, agreement] = await Promise.all([
    workers.run(learnWeightsTask, { dataset, textModel, domains: hasRequests ? embeddings : undefined, taught }),
    workers.run(compareDomainsTask, { embeddings, names: domains.map(({ name }) => name), seed }),
  ]);
  const notes = [];
  if (terms.length === 0) notes.push("There is no text, so search finds items only by id.");
  else if (quality.length === 0 && !rebuilt)
    notes.push(`With fewer than ${MIN_REQUESTS} requests, search learns from titles and reviews alone.`);
  return {
    domains,
    tables: {
      ...searchTables({ corpus, dataset, textModel, domains: embeddings, weights }),
      ...COMPARISON.single({ agreement, retrieval }),
    },
    spaces: [textModel.overall, ...embeddings]
      .filter(({ keys }) => keys.length > 0)
      .map(({ space, dimensions, keys, vectors }) => ({
        name: spaceName(space),
        metric: "cosine",
        dimensions,
        keys,
        vectors,
      })),
    quality,
    settings: {
      examples: { ...examples, madeUp },
      weights: byKind((kind) => describeWeights(weights[kind], input.collection.fields)),
    },
    notes,
  };
}

/** Learns item vectors and search. The neighbours come first, since recommendations wait for them. */
export function trainSearch(
  corpus: Corpus,
  training: TextTraining,
): { textNeighbours: Promise<TextNeighbours>; trained: Promise<TrainedSearch> } {
  const dataset = datasetOf(corpus, training);
  const fitted = dataset.then(({ input }) => training.workers.run(fitTextTask, input));
  return {
    textNeighbours: fitted.then(({ neighbours }) => neighbours),
    trained: dataset.then((ready) => finish(corpus, training, ready, fitted)),
  };
}

import { COMPARISON, spaceName } from "../../../plugin/domains/spaces.js";
import { SINGLE_ROW } from "../../../plugin/generation/table.js";
import { REQUEST } from "../../../plugin/search/fields.js";
import type { Manifest } from "../../../plugin/stores/contract/manifest.js";
import type { Corpus } from "../../corpus/corpus.js";
import { releaseMatrices } from "../../numeric/matrices.js";
import { seededRandom } from "../../numeric/random.js";
import { defineTask } from "../../workers/task.js";
import { compareDomainsTask } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import { nearestNeighbours, type TextNeighbours } from "../domains/neighbours.js";
import { embedDomain } from "../domains/ppmi.js";
import { collectTexts, domainsOf } from "../domains/texts.js";
import { countCollectionTask, countRequests } from "../domains/vocabulary.js";
import type { Trained, Training } from "../shared/training.js";
import { attributeVectors } from "./attribute-vectors.js";
import { learnWeightsTask, MIN_REQUESTS } from "./learn.js";
import { searchTables } from "./tables.js";
import { fitTextModel, type SearchInput, type TextModel } from "./text-model.js";
import { describeWeights } from "./weights.js";

export function fitText(input: SearchInput): { textModel: TextModel; neighbours: TextNeighbours } {
  const { collection, requests, seed } = input;
  const textModel = fitTextModel(input, requests.links);
  return { textModel, neighbours: nearestNeighbours(textModel.overall, collection.itemCount, seededRandom(seed)) };
}

export const fitTextTask = defineTask(import.meta.url, fitText);

export function embedDomains(input: SearchInput): Embedding[] {
  const { collection, catalogue, requests, seed } = input;
  const embeddings = domainsOf(collection).map(({ field }, space) => {
    releaseMatrices(catalogue.fieldText.length);
    const counts = field === REQUEST ? countRequests(input, requests.links, false) : catalogue;
    return embedDomain({ space, field, itemCount: collection.itemCount, counts, links: collection.links, seed });
  });
  releaseMatrices(catalogue.fieldText.length);
  return embeddings;
}

export const embedDomainsTask = defineTask(import.meta.url, embedDomains);

export type TrainedSearch = Trained & { domains: Manifest["domains"] };

interface CountedInput {
  input: SearchInput;
  terms: string[];
}

async function count(corpus: Corpus, { workers, seed, progress }: Training): Promise<CountedInput> {
  progress("Counting words");
  const counting = workers.run(countCollectionTask, collectTexts(corpus));
  const attributes = attributeVectors(corpus);
  const { terms, ...counted } = await counting;
  return { input: { ...counted, attributes, seed }, terms };
}

async function finish(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  { input, terms }: CountedInput,
  fitted: Promise<{ textModel: TextModel }>,
): Promise<TrainedSearch> {
  const domains = domainsOf(input.collection).map(({ name, documents, items }) => ({ name, documents, items }));
  progress("Learning item vectors for each domain");
  const embeddings = await workers.run(embedDomainsTask, input);
  const listable = Uint8Array.from(corpus.items, (item) => Number(item.inCatalogue && !item.deleted));
  const training = input.requests.texts.length >= MIN_REQUESTS;
  if (training) progress("Learning to search from requests");
  const [{ scoring, weights, examples, quality, retrieval }, agreement, { textModel }] = await Promise.all([
    workers.run(learnWeightsTask, { input, terms: training ? terms : [], listable, domains: embeddings }),
    workers.run(compareDomainsTask, { embeddings, names: domains.map(({ name }) => name), seed }),
    fitted,
  ]);
  const fixed = `With fewer than ${MIN_REQUESTS} requests to learn from, search mixes its signals by fixed weights.`;
  return {
    domains,
    tables: {
      ...searchTables({ input, terms, documents: corpus.documents, textModel, domains: embeddings, weights }),
      ...COMPARISON.fill([[SINGLE_ROW, { agreement, retrieval }]]),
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
    settings: { examples, scoring, weights: describeWeights(weights, input.collection.fields) },
    notes:
      terms.length === 0
        ? ["There is no text, so search finds nothing and no item has similar ones."]
        : examples
          ? []
          : [fixed],
  };
}

/** Learns item vectors and search. The neighbours come first, since recommendations wait for them. */
export function trainSearch(
  corpus: Corpus,
  training: Training,
): { textNeighbours: Promise<TextNeighbours>; trained: Promise<TrainedSearch> } {
  const counted = count(corpus, training);
  const fitted = counted.then(({ input }) => training.workers.run(fitTextTask, input));
  return {
    textNeighbours: fitted.then(({ neighbours }) => neighbours),
    trained: counted.then((ready) => finish(corpus, training, ready, fitted)),
  };
}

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
import { countLibraryTask, countRequests } from "../domains/vocabulary.js";
import type { Trained, Training } from "../shared/training.js";
import { traitsOf } from "./attribute-vectors.js";
import { learnWeightsTask, MIN_REQUESTS } from "./learn.js";
import { searchTables } from "./tables.js";
import { fitTextModel, type SearchInput, type TextModel } from "./text-model.js";
import { describeWeights } from "./weights.js";

export function studyAll(material: SearchInput): { knowledge: TextModel; neighbours: TextNeighbours } {
  const { library, requests, seed } = material;
  const knowledge = fitTextModel(material, requests.links);
  return { knowledge, neighbours: nearestNeighbours(knowledge.overall, library.itemCount, seededRandom(seed)) };
}

export const studyAllTask = defineTask(import.meta.url, studyAll);

export function embedDomains(material: SearchInput): Embedding[] {
  const { library, catalogue, requests, seed } = material;
  const embeddings = domainsOf(library).map(({ field }, space) => {
    releaseMatrices(catalogue.cell.length);
    const counts = field === REQUEST ? countRequests(material, requests.links, false) : catalogue;
    return embedDomain({ space, field, itemCount: library.itemCount, counts, links: library.links, seed });
  });
  releaseMatrices(catalogue.cell.length);
  return embeddings;
}

export const embedDomainsTask = defineTask(import.meta.url, embedDomains);

export type TrainedSearch = Trained & { domains: Manifest["domains"] };

interface CountedInput {
  material: SearchInput;
  terms: string[];
}

async function count(corpus: Corpus, { workers, seed, progress }: Training): Promise<CountedInput> {
  progress("Counting words");
  const counting = workers.run(countLibraryTask, collectTexts(corpus));
  const traits = traitsOf(corpus);
  const { terms, ...counted } = await counting;
  return { material: { ...counted, traits, seed }, terms };
}

async function finish(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  { material, terms }: CountedInput,
  studied: Promise<{ knowledge: TextModel }>,
): Promise<TrainedSearch> {
  const domains = domainsOf(material.library).map(({ name, documents, items }) => ({ name, documents, items }));
  progress("Learning item vectors for each domain");
  const embeddings = await workers.run(embedDomainsTask, material);
  const listable = Uint8Array.from(corpus.items, (item) => Number(item.inCatalogue && !item.deleted));
  const taught = material.requests.texts.length >= MIN_REQUESTS;
  if (taught) progress("Learning to search from requests");
  const [{ scoring, lessons, quality, retrieval }, agreement, { knowledge }] = await Promise.all([
    workers.run(learnWeightsTask, { material, terms: taught ? terms : [], listable, domains: embeddings }),
    workers.run(compareDomainsTask, { embeddings, names: domains.map(({ name }) => name), seed }),
    studied,
  ]);
  const fixed = `With fewer than ${MIN_REQUESTS} requests to learn from, search mixes its signals by fixed weights.`;
  return {
    domains,
    tables: {
      ...searchTables({ material, terms, documents: corpus.documents, knowledge, domains: embeddings, scoring }),
      ...COMPARISON.fill([[SINGLE_ROW, { agreement, retrieval }]]),
    },
    spaces: [knowledge.overall, ...embeddings]
      .filter(({ keys }) => keys.length > 0)
      .map(({ space, dimensions, keys, vectors }) => ({
        name: spaceName(space),
        metric: "cosine",
        dimensions,
        keys,
        vectors,
      })),
    quality,
    settings: { lessons, scoring: scoring.name, weights: describeWeights(scoring.weights, material.library.fields) },
    notes:
      terms.length === 0
        ? ["There is no text, so search finds nothing and no item has similar ones."]
        : lessons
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
  const studied = counted.then(({ material }) => training.workers.run(studyAllTask, material));
  return {
    textNeighbours: studied.then(({ neighbours }) => neighbours),
    trained: counted.then((ready) => finish(corpus, training, ready, studied)),
  };
}

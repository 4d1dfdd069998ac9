import { COMPARISON, spaceName } from "../../plugin/domains/model.js";
import type { Manifest } from "../../plugin/generation/manifest.js";
import { WHOLE } from "../../plugin/generation/tables.js";
import type { Corpus } from "../corpus.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { domainsOf, libraryOf } from "../domains/texts.js";
import type { Trained, Training } from "../training.js";
import type { Knowledge, Material } from "./knowledge.js";
import { MIN_REQUESTS } from "./learn.js";
import { searchTables } from "./tables.js";
import { compareDomains, countLibrary, embedDomains, learnWeights, studyAll } from "./tasks.js";
import { traitsOf } from "./traits.js";
import { describeWeights } from "./weights.js";

const TASKS = "indexer/search/tasks.js";

type TrainedSearch = Trained & { domains: Manifest["domains"] };

interface Counted {
  material: Material;
  terms: string[];
}

async function count(corpus: Corpus, { workers, seed, progress }: Training): Promise<Counted> {
  progress("Counting words");
  const counting = workers.run(TASKS, countLibrary, libraryOf(corpus));
  const traits = traitsOf(corpus);
  const { terms, ...counted } = await counting;
  return { material: { ...counted, traits, seed }, terms };
}

async function finish(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  { material, terms }: Counted,
  studied: Promise<{ knowledge: Knowledge }>,
): Promise<TrainedSearch> {
  const domains = domainsOf(material.library).map(({ name, documents, items }) => ({ name, documents, items }));
  progress("Learning item vectors for each domain");
  const embeddings = await workers.run(TASKS, embedDomains, material);
  const listable = Uint8Array.from(corpus.items, (item) => Number(item.inCatalogue && !item.deleted));
  const taught = material.requests.texts.length >= MIN_REQUESTS;
  if (taught) progress("Learning to search from requests");
  const [{ scoring, lessons, quality, retrieval }, agreement, { knowledge }] = await Promise.all([
    workers.run(TASKS, learnWeights, { material, terms: taught ? terms : [], listable, domains: embeddings }),
    workers.run(TASKS, compareDomains, { embeddings, names: domains.map(({ name }) => name), seed }),
    studied,
  ]);
  const fixed = `With fewer than ${MIN_REQUESTS} requests to learn from, search mixes its signals by fixed weights.`;
  return {
    domains,
    tables: {
      ...searchTables({ material, terms, documents: corpus.documents, knowledge, domains: embeddings, scoring }),
      ...COMPARISON.fill([[WHOLE, { agreement, retrieval }]]),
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
  const studied = counted.then(({ material }) => training.workers.run(TASKS, studyAll, material));
  return {
    textNeighbours: studied.then(({ neighbours }) => neighbours),
    trained: counted.then((ready) => finish(corpus, training, ready, studied)),
  };
}

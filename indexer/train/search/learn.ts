// Learns the weights of search from requests by cross-validation: each fold of requests is put to an index built
// without it. A request is measured before it is trained on, so every figure is of requests that neither the index nor
// the weights had seen.

import { LIMITS } from "../../../plugin/common/limits.js";
import type { DomainComparison } from "../../../plugin/domains/spaces.js";
import { REQUEST } from "../../../plugin/search/fields.js";
import type { Weights } from "../../../plugin/search/model.js";
import type { Query } from "../../../plugin/search/query.js";
import { rank } from "../../../plugin/search/rank.js";
import { queryOf } from "../../../plugin/search/search-index.js";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { textAt } from "../../corpus/text-column.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { mean, metricOf, ndcgAtTen, standardError } from "../../numeric/statistics.js";
import { defineTask } from "../../workers/task.js";
import { exactSearch, MAX_COMPARED } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import { embedDomain } from "../domains/ppmi.js";
import { domainsOf, eachText, locate, selectLinks } from "../domains/texts.js";
import { countRequests } from "../domains/vocabulary.js";
import { bm25 } from "./bm25.js";
import { exampleOf, HARD_NEGATIVES } from "./examples.js";
import { type Holdout, HoldoutIndex } from "./holdout-index.js";
import { fitSoftmax, type SearchExample } from "./softmax.js";
import { fitTextModel, indexOf, type SearchInput } from "./text-model.js";
import { FIXED_WEIGHTS, flatten, LOWEST_WEIGHTS, unflatten, withoutDense } from "./weights.js";

export const MIN_REQUESTS = 50;
const FOLDS = 5;
const MAX_EXAMPLES = 2_000;
/** The first requests are only trained on, so that the rest are measured under learned weights. */
const WARM_UP = 200;
/** Each fold fits the text model again, so folds stop once they have read this many postings between them. */
const MAX_POSTINGS = 1e7;
/** Each domain alone is measured until it has taken this many distances. */
const MAX_DISTANCES = 2e7;
/** Candidates are found without the dense signals, so one example in so many is also trained on without them. */
const SPARSE_ONLY_EVERY = 3;
/** The most answers of one request that are trained on. */
const MAX_ANSWERS = 20;

export interface SearchDataset {
  input: SearchInput;
  terms: string[];
  listable: Uint8Array;
  /** Of each domain, from all of its documents. */
  domains: Embedding[];
}

export interface Learned {
  scoring: "learned" | "fixed";
  weights: Weights;
  examples: number;
  quality: Metric[];
  retrieval: DomainComparison["retrieval"];
}

interface Case {
  text: number;
  answers: number[];
}

function casesOf({ input, listable }: SearchDataset): Case[] {
  const cases: Case[] = [];
  eachText(input.requests.links, (text, items) => {
    const answers = [...items.filter((item) => listable[item]).subarray(0, MAX_ANSWERS)];
    if (answers.length > 0) cases.push({ text, answers });
  });
  return Array.from(permutation(cases.length, seededRandom(input.seed)), (index) => cases[index]);
}

/** Fits the text model again without these requests. */
function holdOut(
  dataset: SearchDataset,
  termNumbers: Map<string, number>,
  held: Case[],
): { holdout: Holdout; baseline: (text: string) => number[] } {
  const { input, listable } = dataset;
  const { collection, requests, seed } = input;
  const texts = new Set(held.map(({ text }) => text));
  const links = selectLinks(requests.links, (link) => !texts.has(requests.links.text[link]));
  const counts = countRequests(input, links, false);
  const domains: Holdout["domains"] = new Map();
  for (const [space, { name, field }] of domainsOf(collection).slice(0, MAX_COMPARED).entries()) {
    const embedding =
      field === REQUEST
        ? embedDomain({ space, field, itemCount: collection.itemCount, counts, links, seed })
        : dataset.domains[space];
    domains.set(name, {
      ...embedding,
      nearest: exactSearch(
        embedding,
        embedding.keys.filter((item) => listable[item]),
      ),
    });
  }
  const textModel = fitTextModel(input, links);
  const holdout = { input, termNumbers, listable, textModel, domains, inverted: indexOf(input, textModel.requests) };
  return { holdout, baseline: bm25(indexOf(input, counts), holdout) };
}

async function search(index: HoldoutIndex, text: string): Promise<{ query: Query; ranked: number[] }> {
  const query = await queryOf(index, text);
  const { hits } = await rank(index, { query, allowed: index.holdout.listable, wanted: HARD_NEGATIVES });
  return { query, ranked: hits.map(({ item }) => item) };
}

/** Learned weights are served unless the fixed ones beat them on the same requests by two standard errors. */
export function fixedWin(learned: number[], fixed: number[]): boolean {
  const differences = fixed.map((gain, at) => gain - learned[at]);
  return mean(differences) > 2 * standardError(differences);
}

export async function learnWeights(dataset: SearchDataset): Promise<Learned> {
  const { collection, catalogue, seed } = dataset.input;
  const cases = casesOf(dataset);
  if (cases.length < MIN_REQUESTS)
    return { scoring: "fixed", weights: FIXED_WEIGHTS, examples: 0, quality: [], retrieval: [] };
  const termNumbers = new Map(dataset.terms.map((term, number) => [term, number]));
  const names = ["fusion", "BM25", ...domainsOf(collection).map(({ name }) => name)].slice(0, 2 + MAX_COMPARED);
  const fixedGains: number[] = [];
  const gains: number[][] = names.map(() => []);
  const [examples, sparseOnly]: SearchExample[][] = [[], []];
  const random = seededRandom(seed);
  const bounds = { centre: flatten(FIXED_WEIGHTS), lowest: LOWEST_WEIGHTS };
  const warmUp = Math.min(WARM_UP, Math.floor(cases.length / FOLDS / 2));
  const size = Math.min(MAX_EXAMPLES, Math.ceil(cases.length / FOLDS));
  const folds = Math.max(
    1,
    Math.min(Math.round(MAX_EXAMPLES / size), Math.floor(MAX_POSTINGS / (catalogue.fieldText.length + 1))),
  );
  let weights = FIXED_WEIGHTS;

  const end = Math.min(cases.length, folds * size);
  for (let start = 0; start < end; start += size) {
    const held = cases.slice(start, start + size);
    const { holdout, baseline } = holdOut(dataset, termNumbers, held);
    const fixed = new HoldoutIndex(holdout, FIXED_WEIGHTS);
    // The weights are refitted each time that the examples double, so that later examples hold the current mistakes.
    for (let done = 0; done < held.length; ) {
      const batch = held.slice(done, done + (examples.length ? Math.max(WARM_UP, examples.length) : warmUp));
      done += batch.length;
      const measured = examples.length > 0;
      const index = new HoldoutIndex(holdout, weights);
      for (const { text: number, answers } of batch) {
        const { columns, row } = locate(collection, number);
        const text = textAt(columns[0], row).slice(0, LIMITS.queryLength);
        const { query, ranked } = await search(index, text);
        const example = await exampleOf(index, { query, answers, ranked }, random);
        if (examples.push(example) % SPARSE_ONLY_EVERY === 0)
          sparseOnly.push({ ...example, signals: withoutDense(example.signals) });
        if (!measured) continue;
        const lists = [ranked, baseline(text)];
        if (gains[0].length * collection.itemCount < MAX_DISTANCES) {
          for (const name of holdout.domains.keys())
            lists.push((await index.nearest(name, query)).map(({ item }) => item));
        }
        for (const [at, list] of lists.entries()) gains[at].push(ndcgAtTen(list, answers));
        fixedGains.push(ndcgAtTen((await search(fixed, text)).ranked, answers));
      }
      weights = unflatten(fitSoftmax([...examples, ...sparseOnly], flatten(weights), bounds));
    }
  }
  const scoring = fixedWin(gains[0], fixedGains) ? "fixed" : "learned";
  if (scoring === "fixed") [weights, gains[0]] = [FIXED_WEIGHTS, fixedGains];
  const quality = [metricOf({ task: "search", metric: "NDCG@10", baseline: "BM25" }, gains[0], gains[1])];
  const retrieval = gains.map((own, at) => ({
    method: names[at],
    ndcg: mean(own),
    standardError: standardError(own),
    cases: own.length,
  }));
  return { scoring, weights, examples: examples.length, quality, retrieval };
}

export const learnWeightsTask = defineTask(import.meta.url, learnWeights);

// Learns the weights of search from requests by cross-validation: each fold of requests is put to an index built
// without it. A request is measured before it is trained on, so every figure is of requests that neither the index nor
// the weights had seen.

import { LIMITS } from "../../../plugin/common/limits.js";
import type { DomainComparison } from "../../../plugin/domains/spaces.js";
import { REQUEST } from "../../../plugin/search/fields.js";
import { type ByKind, byKind, type QueryKind, type Weights } from "../../../plugin/search/model.js";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { textAt } from "../../corpus/text-column.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { mean, metricOf, ndcgAtTen, standardError } from "../../numeric/statistics.js";
import { exactSearch, MAX_COMPARED } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import { embedDomain } from "../domains/ppmi.js";
import { domainsOf, eachText, locate, selectLinks, type TextCollection } from "../domains/texts.js";
import { countRequests } from "../domains/vocabulary.js";
import { bm25 } from "./bm25.js";
import { exampleOf, searchHoldout } from "./examples.js";
import { encoderWithout, HoldoutIndex, readersOf, type SearchDataset, type SearchHoldout } from "./holdout-index.js";
import { vectorsWithout } from "./lsa.js";
import { fitSoftmax, type SearchExample } from "./softmax.js";
import { fitTextModel, indexOf } from "./text-model.js";
import { boundsOf, flatten, unflatten, withoutVectors } from "./weights.js";

export const MIN_REQUESTS = 50;
const FOLDS = 5;
const MAX_EXAMPLES = 2_000;
/** The first requests are only trained on, so that the rest are measured under learned weights. */
const WARM_UP = 200;
/**
 * Each fold fits the text model again, so folds stop once they have read this many postings between them. A catalogue
 * with more has one fold, which keeps the overall space: beside so much text, its requests hardly move that.
 */
const MAX_POSTINGS = 1e7;
/** Each domain alone is measured until it has taken this many distances. */
const MAX_DISTANCES = 2e7;
/** With more items, that would be too few requests to tell anything. */
const MAX_ITEMS_FOR_DOMAINS = 100_000;
/** Candidates are found without vectors, so one example in so many is also trained on without them. */
const SPARSE_ONLY_EVERY = 3;
/** The most answers of one request that are trained on. */
const MAX_ANSWERS = 20;
const PENALTIES: ByKind<Record<keyof Weights, number>> = {
  short: { match: 1, prior: 1, lengthNorm: 1, title: 3, dense: 1, encoder: 0.3 },
  long: { match: 0.3, prior: 0.3, lengthNorm: 0.3, title: 0.3, dense: 0.3, encoder: 0.1 },
};

interface Job {
  dataset: SearchDataset;
  /** With no request held out. */
  whole: SearchHoldout;
  /** Of each domain, from all of its documents. */
  domains: Embedding[];
  /** The weights that were found without requests. */
  start: ByKind<Weights>;
}

export interface Learned {
  weights: ByKind<Weights>;
  /** How many requests of each kind the weights were learned from. It is 0 where the starting weights stay. */
  examples: ByKind<number>;
  quality: Metric[];
  retrieval: DomainComparison["retrieval"];
}

export function unlearned(start: ByKind<Weights>): Learned {
  return { weights: start, examples: byKind(() => 0), quality: [], retrieval: [] };
}

interface Case {
  number: number;
  text: string;
  answers: number[];
}

/** A sample of the requests that have a listable answer, and how many there are in all. */
function casesOf({ input, listable }: SearchDataset): { sample: Case[]; count: number } {
  const all: Omit<Case, "text">[] = [];
  eachText(input.requests.links, (number, items) => {
    const answers = [...items.filter((item) => listable[item]).subarray(0, MAX_ANSWERS)];
    if (answers.length > 0) all.push({ number, answers });
  });
  const sample = Array.from(permutation(all.length, seededRandom(input.seed)).subarray(0, 2 * MAX_EXAMPLES), (at) => {
    const { columns, row } = locate(input.collection, all[at].number);
    return { ...all[at], text: textAt(columns[0], row).slice(0, LIMITS.queryLength) };
  });
  return { sample, count: all.length };
}

function measuredDomains(collection: TextCollection): ReturnType<typeof domainsOf> {
  return collection.itemCount > MAX_ITEMS_FOR_DOMAINS ? [] : domainsOf(collection).slice(0, MAX_COMPARED);
}

/** Fits the text model again without these requests. */
function holdOut(
  { dataset, whole, domains }: Job,
  held: Case[],
): { holdout: SearchHoldout; baseline: (text: string) => number[] } {
  const { input, listable, encoded } = dataset;
  const { collection, requests, seed } = input;
  const texts = new Set(held.map(({ number }) => number));
  const links = selectLinks(requests.links, (link) => !texts.has(requests.links.text[link]));
  const counts = countRequests(input, links, false);
  const { overall, vectors } = whole.textModel;
  const isLarge = input.catalogue.fieldText.length > MAX_POSTINGS;
  const kept = isLarge ? { overall, vectors: vectorsWithout(vectors, requests.links, texts) } : undefined;
  const holdout = { ...whole, ...readersOf(input, fitTextModel(input, links, kept)) };
  for (const [space, { name, field }] of measuredDomains(collection).entries()) {
    const embedding =
      field === REQUEST
        ? embedDomain({ space, field, itemCount: collection.itemCount, counts, links, seed })
        : domains[space];
    const among = embedding.keys.filter((item) => listable[item]);
    holdout.domains.set(name, { ...embedding, nearest: exactSearch(embedding, among) });
  }
  const documents = held.map(({ number, text }) => ({ text, document: number - collection.reviews.count }));
  holdout.encoder = encoded && encoderWithout(encoded, listable, documents);
  return { holdout, baseline: bm25(indexOf(input, counts), holdout) };
}

/** Learned weights are served unless the starting ones beat them on the same requests by two standard errors. */
export function startWins(learned: number[], start: number[]): boolean {
  const differences = start.map((gain, at) => gain - learned[at]);
  return mean(differences) > 2 * standardError(differences);
}

/** NDCG@10 of one request. `others` has BM25's, then each domain's alone. */
interface Measured {
  kind: QueryKind;
  learned: number;
  start: number;
  others: number[];
}

function summary(
  { dataset, start }: Job,
  weights: ByKind<Weights>,
  examples: ByKind<number>,
  measured: Measured[],
): Learned {
  const isKept = byKind((kind) => {
    const own = measured.filter((each) => each.kind === kind);
    return !startWins(
      own.map(({ learned }) => learned),
      own.map((each) => each.start),
    );
  });
  const served = measured.map((each) => (isKept[each.kind] ? each.learned : each.start));
  const names = ["fusion", "BM25", ...measuredDomains(dataset.input.collection).map(({ name }) => name)];
  const gains = names.map((_, at) => (at === 0 ? served : measured.flatMap(({ others }) => others[at - 1] ?? [])));
  return {
    weights: byKind((kind) => (isKept[kind] ? weights : start)[kind]),
    examples: byKind((kind) => (isKept[kind] ? examples[kind] : 0)),
    quality: [metricOf({ task: "search", metric: "NDCG@10", baseline: "BM25" }, gains[0], gains[1])],
    retrieval: gains.map((own, at) => ({
      method: names[at],
      ndcg: mean(own),
      standardError: standardError(own),
      cases: own.length,
    })),
  };
}

export async function learnFromRequests(job: Job): Promise<Learned> {
  const { dataset, start } = job;
  const { collection, catalogue, seed } = dataset.input;
  const { sample, count } = casesOf(dataset);
  if (count < MIN_REQUESTS) return unlearned(start);
  const warmUp = Math.min(WARM_UP, Math.floor(count / FOLDS / 2));
  const size = Math.min(MAX_EXAMPLES, Math.ceil(count / FOLDS));
  const folds = Math.max(
    1,
    Math.min(Math.round(MAX_EXAMPLES / size), Math.floor(MAX_POSTINGS / (catalogue.fieldText.length + 1))),
  );
  const random = seededRandom(seed);
  const examples = byKind((): SearchExample[] => []);
  const counts = byKind(() => 0);
  const measured: Measured[] = [];
  let weights = start;

  for (let first = 0; first < Math.min(count, folds * size); first += size) {
    const held = sample.slice(first, first + size);
    const { holdout, baseline } = holdOut(job, held);
    const startIndex = new HoldoutIndex(holdout, start);
    // The weights are refitted each time that the examples double, so that later examples hold the current mistakes.
    for (let done = 0; done < held.length; ) {
      const seen = first + done;
      const batch = held.slice(done, done + (seen > 0 ? Math.max(WARM_UP, seen) : warmUp));
      done += batch.length;
      const index = new HoldoutIndex(holdout, weights);
      for (const { text, answers } of batch) {
        const { query, ranked } = await searchHoldout(index, text);
        const { kind } = query;
        const example = await exampleOf(index, { query, answers, ranked }, random);
        examples[kind].push(example);
        if (++counts[kind] % SPARSE_ONLY_EVERY === 0)
          examples[kind].push({ ...example, signals: withoutVectors(example.signals) });
        if (seen === 0) continue;
        const others = [baseline(text)];
        for (const name of measured.length * collection.itemCount < MAX_DISTANCES ? holdout.domains.keys() : [])
          others.push((await index.nearest(name, query)).map(({ item }) => item));
        const gain = (list: number[]): number => ndcgAtTen(list, answers);
        const { ranked: atStart } = await searchHoldout(startIndex, text);
        measured.push({ kind, learned: gain(ranked), start: gain(atStart), others: others.map(gain) });
      }
      const current = weights;
      weights = byKind((kind) =>
        counts[kind] === 0
          ? current[kind]
          : unflatten(fitSoftmax(examples[kind], flatten(current[kind]), boundsOf(kind, start[kind], PENALTIES[kind]))),
      );
    }
  }
  return summary(job, weights, counts, measured);
}

import { LIMITS } from "../../../plugin/common/limits.js";
import type { DomainComparison } from "../../../plugin/domains/spaces.js";
import { REQUEST } from "../../../plugin/search/fields.js";
import { wordingOf } from "../../../plugin/search/query.js";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { textAt } from "../../corpus/text-column.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { mean, metricOf, ndcgAtTen, standardError } from "../../numeric/statistics.js";
import { defineTask } from "../../workers/task.js";
import { MAX_COMPARED } from "../domains/agreement.js";
import type { Embedding } from "../domains/embedding.js";
import { embedDomain } from "../domains/ppmi.js";
import { domainsOf, eachText, locate, selectLinks } from "../domains/texts.js";
import { countRequests } from "../domains/vocabulary.js";
import { type Baseline, bm25, inDomain } from "./baselines.js";
import { fitSoftmax, type SearchExample } from "./fit.js";
import { Fold, type Setting } from "./fold.js";
import { FIXED, knowledgeFor, leads, RESERVES, type Scoring, winner } from "./model-selection.js";
import { fitTextModel, indexOf, type SearchInput } from "./text-model.js";
import { FIXED_WEIGHTS, flatten, LOWEST_WEIGHTS, unflatten, withoutMeaning } from "./weights.js";

export const MIN_REQUESTS = 50;
const FOLDS = 5;
const MAX_LESSONS = 2_000;
/** The first lessons only teach, so that the rest are measured under learned weights. */
const WARM_UP = 200;
/** Folds stop once they have studied this many postings between them, since each studies all the text again. */
const MAX_POSTINGS = 1e7;
/** Each domain alone is measured until it has taken this many distances. */
const MAX_DISTANCES = 2e7;
/** Candidates are found without the dense signals, so one lesson in so many is also taught without them. */
const BLIND_EVERY = 3;
/** The most answers of one request that it teaches with. */
const MAX_ANSWERS = 20;

export interface SearchDataset {
  material: SearchInput;
  terms: string[];
  listable: Uint8Array;
  /** Of each domain, from all of its documents. */
  domains: Embedding[];
}

export interface Learned {
  scoring: Scoring;
  lessons: number;
  quality: Metric[];
  retrieval: DomainComparison["retrieval"];
}

interface Case {
  text: number;
  answers: number[];
}

function casesOf({ material, listable }: SearchDataset): Case[] {
  const cases: Case[] = [];
  eachText(material.requests.links, (text, items) => {
    const answers = [...items.filter((item) => listable[item]).subarray(0, MAX_ANSWERS)];
    if (answers.length > 0) cases.push({ text, answers });
  });
  return Array.from(permutation(cases.length, seededRandom(material.seed)), (index) => cases[index]);
}

/** Studies everything again without these requests. The methods are BM25, then each domain alone. */
function holdOut(
  course: SearchDataset,
  termNumbers: Map<string, number>,
  held: Case[],
): { setting: Setting; methods: Baseline[] } {
  const { material, listable } = course;
  const { library, requests, seed } = material;
  const texts = new Set(held.map(({ text }) => text));
  const links = selectLinks(requests.links, (link) => !texts.has(requests.links.text[link]));
  const counts = countRequests(material, links, false);
  const domains = domainsOf(library)
    .slice(0, MAX_COMPARED)
    .map(({ field }, space) =>
      field === REQUEST
        ? embedDomain({ space, field, itemCount: library.itemCount, counts, links, seed })
        : course.domains[space],
    );
  const knowledge = fitTextModel(material, links);
  const setting = { material, termNumbers, listable, knowledge, domains, index: indexOf(material, knowledge.requests) };
  return {
    setting,
    methods: [bm25(indexOf(material, counts), setting), ...domains.map((each) => inDomain(each, setting))],
  };
}

/**
 * Learns the weights by cross-fitting: each fold of requests is put to an index that lacks it. A request is measured
 * before it teaches, so every figure is of requests that neither the index nor the weights had seen.
 */
export function learnWeights(course: SearchDataset): Learned {
  const { library, catalogue, seed } = course.material;
  const cases = casesOf(course);
  if (cases.length < MIN_REQUESTS) return { scoring: FIXED, lessons: 0, quality: [], retrieval: [] };
  const termNumbers = new Map(course.terms.map((term, number) => [term, number]));
  const names = ["fusion", "BM25", ...domainsOf(library).map(({ name }) => name)].slice(0, 2 + MAX_COMPARED);
  const contest: number[][] = [[], ...RESERVES.map(() => [])];
  /** BM25's gains on the requests of the contest. */
  const par: number[] = [];
  const gains: number[][] = names.map(() => []);
  const [lessons, blind]: SearchExample[][] = [[], []];
  const random = seededRandom(seed);
  const bounds = { centre: flatten(FIXED_WEIGHTS), lowest: LOWEST_WEIGHTS };
  const warmUp = Math.min(WARM_UP, Math.floor(cases.length / FOLDS / 2));
  const size = Math.min(MAX_LESSONS, Math.ceil(cases.length / FOLDS));
  const folds = Math.max(
    1,
    Math.min(Math.round(MAX_LESSONS / size), Math.floor(MAX_POSTINGS / (catalogue.cell.length + 1))),
  );
  let weights = FIXED_WEIGHTS;

  const end = Math.min(cases.length, folds * size);
  for (let start = 0; start < end; start += size) {
    const held = cases.slice(start, start + size);
    const { setting, methods } = holdOut(course, termNumbers, held);
    // Reserves that are clearly behind sit out until the last fold.
    const isSettled = start + size < end && [par, ...contest.slice(1)].every((other) => leads(contest[0], other));
    const reserves = (isSettled ? [] : RESERVES).map((scoring) => {
      const knowledge = knowledgeFor(scoring, setting.knowledge, setting.index);
      return new Fold({ ...setting, knowledge }, scoring.weights);
    });
    // The weights are refitted each time that the lessons double, so that later lessons hold their own mistakes.
    for (let done = 0; done < held.length; ) {
      const batch = held.slice(done, done + (lessons.length ? Math.max(WARM_UP, lessons.length) : warmUp));
      done += batch.length;
      const measured = lessons.length > 0;
      const fold = new Fold(setting, weights);
      for (const { text, answers } of batch) {
        const { columns, row } = locate(library, text);
        const wording = wordingOf(textAt(columns[0], row).slice(0, LIMITS.queryLength));
        const query = fold.query(wording);
        const { ranked, lesson } = fold.ask(query, answers, random);
        if (lessons.push(lesson) % BLIND_EVERY === 0)
          blind.push({ ...lesson, signals: withoutMeaning(lesson.signals) });
        if (!measured) continue;
        const compared = gains[0].length * library.itemCount < MAX_DISTANCES ? methods : methods.slice(0, 1);
        const own = [ranked, ...compared.map((method) => method(query, wording))].map((list) =>
          ndcgAtTen(list, answers),
        );
        for (const [at, gain] of own.entries()) gains[at].push(gain);
        if (isSettled) continue;
        const lists = [ranked, ...reserves.map((reserve) => reserve.rank(reserve.query(wording)))];
        for (const [at, list] of lists.entries()) contest[at].push(ndcgAtTen(list, answers));
        par.push(own[1]);
      }
      weights = unflatten(fitSoftmax([...lessons, ...blind], flatten(weights), bounds));
    }
  }
  const chosen = winner(contest, par);
  if (chosen > 0) gains.splice(0, 2, contest[chosen], par);
  const quality = [metricOf({ task: "search", metric: "NDCG@10", baseline: "BM25" }, gains[0], gains[1])];
  const retrieval = gains.map((own, at) => ({
    method: names[at],
    ndcg: mean(own),
    standardError: standardError(own),
    cases: own.length,
  }));
  return { scoring: RESERVES[chosen - 1] ?? { name: "learned", weights }, lessons: lessons.length, quality, retrieval };
}

export const learnWeightsTask = defineTask(import.meta.url, learnWeights);

// Asks an engine for top-ten lists, and scores them against hidden rows beside the baselines' lists.

import { LISTED, toState } from "../../plugin/catalogue/tables.js";
import type { Engine } from "../../plugin/engine.js";
import { type Corpus, withReviews } from "../corpus/corpus.js";
import { pickEvents } from "../corpus/events.js";
import { ndcgAtTen } from "../numeric/statistics.js";
import { type Comparison, estimate } from "./measures.js";

export interface ListCase {
  call: Parameters<Engine["recommend"]>[0];
  relevant: number[];
  /** Items that the call leaves out, and so the baselines too. */
  seen?: Set<number>;
  /** The person's own earlier items, best first. Where they are given, they are a baseline. */
  favourites?: number[];
}

export interface ListTest {
  test: Comparison["test"];
  cases: ListCase[];
  /** The items of the training rows by which popularity is counted. */
  counted: Int32Array;
}

export function isListed({ items }: Corpus, item: number): boolean {
  return toState(items[item]) === LISTED;
}

/** The corpus without these reviews and events. */
export function withoutItems(
  corpus: Corpus,
  isHiddenReview: (row: number) => boolean,
  isHiddenEvent: (row: number) => boolean,
): Corpus {
  const kept = corpus.events.item.map((_, row) => row).filter((row) => !isHiddenEvent(row));
  return { ...withReviews(corpus, (row) => !isHiddenReview(row)), events: pickEvents(corpus.events, kept) };
}

export async function compareLists(
  engine: Engine,
  training: Corpus,
  { test, cases, counted }: ListTest,
): Promise<Comparison> {
  const numbers = new Map(training.items.map(({ id }, item) => [id, item]));
  const listed = [...training.items.keys()].filter((item) => isListed(training, item));
  const counts = new Int32Array(training.items.length);
  for (const item of counted) counts[item]++;
  const popular = listed.toSorted((a, b) => counts[b] - counts[a]);

  const measure = (method: string, lists: number[][]): Comparison["methods"][number] => {
    const shown = new Set(lists.flat());
    const recall = cases.map(
      ({ relevant }, index) => relevant.filter((item) => lists[index].includes(item)).length / relevant.length,
    );
    const ndcg = cases.map(({ relevant }, index) => ndcgAtTen(lists[index], relevant));
    const coverage = listed.map((item) => Number(shown.has(item)));
    return {
      method,
      metrics: { "NDCG@10": estimate(ndcg, 1), "recall@10": estimate(recall, 1), coverage: estimate(coverage, 1) },
    };
  };
  /** Popular items fill up the list. */
  const baseline = (first: number[], seen = new Set<number>()): number[] =>
    [...new Set([...first, ...popular.slice(0, seen.size + 10)])]
      .filter((item) => !seen.has(item) && isListed(training, item))
      .slice(0, 10);

  const answers: number[][] = [];
  for (const { call } of cases) {
    const { items } = await engine.recommend({ ...call, limit: 10, explain: false });
    answers.push(items.map(({ id }) => numbers.get(id) as number));
  }
  const own = cases.flatMap(({ favourites, seen }) => (favourites ? [baseline(favourites, seen)] : []));
  const bestsellers = cases.map(({ seen }) => baseline([], seen));
  return {
    test,
    cases: cases.length,
    methods: [
      measure("Revector", answers),
      ...(own.length > 0 ? [measure("own favourites", own)] : []),
      measure("popularity", bestsellers),
    ],
  };
}

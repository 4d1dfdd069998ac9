import { LISTED, toState } from "../../plugin/catalogue/tables.js";
import type { Engine } from "../../plugin/engine.js";
import { rowsOf } from "../../plugin/numeric/groups.js";
import type { Scale } from "../../plugin/stores/contract/manifest.js";
import { type Corpus, histories, withReviews } from "../corpus/corpus.js";
import { permutation, type Random } from "../numeric/random.js";
import { ndcgAtTen } from "../numeric/statistics.js";
import { hideLast, hideLatest } from "../train/shared/holdout.js";
import { type Comparison, estimate, MOST_CASES } from "./measures.js";

export interface RankingSplit {
  test: "last review" | "date cut-off";
  training: Corpus;
  cases: { user: string; seen: Set<number>; relevant: number[] }[];
}

function isListed({ items }: Corpus, item: number): boolean {
  return toState(items[item]) === LISTED;
}

function split(
  corpus: Corpus,
  random: Random,
  hidden: Uint8Array,
  isHit: (row: number) => boolean,
): Omit<RankingSplit, "test"> {
  const { item } = corpus.reviews;
  const byUser = histories(corpus.reviews, corpus.users.length);
  const cases: RankingSplit["cases"] = [];
  for (const user of permutation(corpus.users.length, random)) {
    const rows = [...rowsOf(byUser, user)];
    const seen = new Set(rows.filter((row) => !hidden[row]).map((row) => item[row]));
    const relevant = rows
      .filter((row) => hidden[row] && isHit(row) && isListed(corpus, item[row]))
      .map((row) => item[row]);
    if (seen.size > 0 && relevant.length > 0 && cases.push({ user: corpus.users[user], seen, relevant }) === MOST_CASES)
      break;
  }
  return { training: withReviews(corpus, (row) => !hidden[row]), cases };
}

/** The papers' protocol: each user's latest review is hidden. */
export function hideLastReviews(corpus: Corpus, random: Random): RankingSplit {
  const { reviews, users } = corpus;
  const hidden = new Uint8Array(reviews.count);
  hideLast(histories(reviews, users.length), reviews.time, users.keys(), random, hidden);
  return { test: "last review", ...split(corpus, random, hidden, () => true) };
}

/** What a live shop meets: the last tenth by date is hidden, and a hit is a known item that a known user then liked. */
export function hideFuture(corpus: Corpus, random: Random): RankingSplit {
  const { time, rating, item } = corpus.reviews;
  const { min, max } = corpus.scale as Scale;
  const hidden = hideLatest(time, 0.1);
  const known = new Set(item.filter((_, row) => !hidden[row]));
  const isHit = (row: number): boolean => known.has(item[row]) && rating[row] >= min + 0.75 * (max - min);
  return { test: "date cut-off", ...split(corpus, random, hidden, isHit) };
}

export async function compareRankings(engine: Engine, { test, training, cases }: RankingSplit): Promise<Comparison> {
  const numbers = new Map(training.items.map(({ id }, item) => [id, item]));
  const listed = [...training.items.keys()].filter((item) => isListed(training, item));
  const counts = new Int32Array(training.items.length);
  for (const item of training.reviews.item) counts[item]++;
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

  const personal: number[][] = [];
  for (const { user } of cases) {
    const { items } = await engine.recommend({ user, explain: false });
    personal.push(items.map(({ id }) => numbers.get(id) as number));
  }
  const unseen = cases.map(({ seen }) =>
    popular
      .slice(0, seen.size + 10)
      .filter((item) => !seen.has(item))
      .slice(0, 10),
  );
  return { test, cases: cases.length, methods: [measure("Revector", personal), measure("popularity", unseen)] };
}

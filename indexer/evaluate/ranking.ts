import { LISTED, toState } from "../../plugin/catalogue/tables.js";
import type { Engine } from "../../plugin/engine.js";
import { rowsOf } from "../../plugin/numeric/groups.js";
import type { Scale } from "../../plugin/stores/contract/manifest.js";
import { type Corpus, histories, withReviews } from "../corpus/corpus.js";
import { permutation, type Random } from "../numeric/random.js";
import { ndcgAtTen } from "../numeric/statistics.js";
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
  isHidden: (row: number) => boolean,
  isHit: (row: number) => boolean,
): Omit<RankingSplit, "test"> {
  const { item } = corpus.reviews;
  const byUser = histories(corpus.reviews, corpus.users.length);
  const cases: RankingSplit["cases"] = [];
  for (const user of permutation(corpus.users.length, random)) {
    const rows = [...rowsOf(byUser, user)];
    const seen = new Set(rows.filter((row) => !isHidden(row)).map((row) => item[row]));
    const relevant = rows
      .filter((row) => isHidden(row) && isHit(row) && isListed(corpus, item[row]))
      .map((row) => item[row]);
    if (seen.size > 0 && relevant.length > 0 && cases.push({ user: corpus.users[user], seen, relevant }) === MOST_CASES)
      break;
  }
  return { training: withReviews(corpus, (row) => !isHidden(row)), cases };
}

/** The papers' protocol: each user's latest review is hidden. Of several at one time, any one is. */
export function hideLastReviews(corpus: Corpus, random: Random): RankingSplit {
  const { time, count } = corpus.reviews;
  const byUser = histories(corpus.reviews, corpus.users.length);
  const hidden = new Uint8Array(count);
  for (const user of corpus.users.keys()) {
    const rows = rowsOf(byUser, user);
    const last = rows[rows.length - 1];
    // An export sorted by item would otherwise always hide the item that sorts last.
    const latest = rows.filter((row) => row === last || time[row] === time[last]);
    if (rows.length > 1) hidden[latest[Math.floor(random() * latest.length)]] = 1;
  }
  return {
    test: "last review",
    ...split(
      corpus,
      random,
      (row) => hidden[row] === 1,
      () => true,
    ),
  };
}

/** What a live shop meets: the last tenth by date is hidden, and a hit is a known item that a known user then liked. */
export function hideFuture(corpus: Corpus, random: Random): RankingSplit {
  const { time, rating, item } = corpus.reviews;
  const { min, max } = corpus.scale as Scale;
  const dates = time.filter(Number.isFinite).sort();
  const cutOff = dates[Math.floor(0.9 * dates.length)];
  const isHidden = (row: number): boolean => time[row] >= cutOff;
  const known = new Set(item.filter((_, row) => !isHidden(row)));
  const isHit = (row: number): boolean => known.has(item[row]) && rating[row] >= min + 0.75 * (max - min);
  return { test: "date cut-off", ...split(corpus, random, isHidden, isHit) };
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

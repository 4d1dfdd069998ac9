// The tests of the personal list on reviews. A hidden review's purchase is hidden with it, or it would give it away.

import type { Engine } from "../../plugin/engine.js";
import { groupRows, rowsOf } from "../../plugin/numeric/groups.js";
import { type Corpus, histories } from "../corpus/corpus.js";
import { permutation, type Random } from "../numeric/random.js";
import { hideLast, hideLatest } from "../train/shared/holdout.js";
import { compareLists, isListed, withoutItems } from "./lists.js";
import { type Comparison, MOST_CASES } from "./measures.js";

export interface RankingSplit {
  test: "last review" | "date cut-off";
  training: Corpus;
  cases: { user: string; seen: Set<number>; relevant: number[] }[];
}

/** `hidden` has a 1 for each hidden review. Events from `cutOff` on are hidden too. */
function split(
  corpus: Corpus,
  random: Random,
  hidden: Uint8Array,
  isHit: (row: number) => boolean,
  cutOff = Number.NaN,
): Omit<RankingSplit, "test"> {
  const { reviews, events, users } = corpus;
  const [reviewsByUser, eventsByUser] = [histories(reviews, users.length), groupRows(events.user, users.length)];
  const hiddenEvents = new Uint8Array(events.count).map((_, row) => Number(events.time[row] >= cutOff));
  const cases: RankingSplit["cases"] = [];
  for (const user of permutation(users.length, random)) {
    const rows = [...rowsOf(reviewsByUser, user)];
    const later = rows.filter((row) => hidden[row]);
    if (later.length === 0) continue;
    const laterItems = new Set(later.map((row) => reviews.item[row]));
    const seen = new Set(rows.filter((row) => !hidden[row]).map((row) => reviews.item[row]));
    for (const row of rowsOf(eventsByUser, user)) {
      if (laterItems.has(events.item[row]) || events.time[row] >= reviews.time[later[0]]) hiddenEvents[row] = 1;
      if (!hiddenEvents[row]) seen.add(events.item[row]);
    }
    const relevant = later.flatMap((row) =>
      isHit(row) && isListed(corpus, reviews.item[row]) ? reviews.item[row] : [],
    );
    if (seen.size > 0 && relevant.length > 0 && cases.length < MOST_CASES) {
      cases.push({ user: users[user], seen, relevant });
    }
  }
  const isHiddenEvent = (row: number): boolean => hiddenEvents[row] === 1;
  return { training: withoutItems(corpus, (row) => hidden[row] === 1, isHiddenEvent), cases };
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
  const { min, max } = corpus.scale ?? { min: 0, max: 0 };
  const hidden = hideLatest(time, 0.1);
  const cutOff = time.reduce((first, date, row) => (hidden[row] ? Math.min(first, date) : first), Infinity);
  const known = new Set(item.filter((_, row) => !hidden[row]));
  // A review without a rating counts as a liking.
  const isHit = (row: number): boolean => known.has(item[row]) && !(rating[row] < min + 0.75 * (max - min));
  return { test: "date cut-off", ...split(corpus, random, hidden, isHit, cutOff) };
}

export function compareRankings(engine: Engine, { test, training, cases }: RankingSplit): Promise<Comparison> {
  return compareLists(engine, training, {
    test,
    cases: cases.map(({ user, ...rest }) => ({ call: { user }, ...rest })),
    counted: training.reviews.item,
  });
}

import { permutation, type Random } from "../../numeric/random.js";
import { hideLast, hideLatest } from "../shared/holdout.js";
import type { Interactions } from "./interactions.js";

/** How many users are asked for their next review, and how many for their reviews after a date. */
const NEXT_CASES = 20_000;
const LATER_CASES = 4_000;
/** A small shop is held out several ways, as long as that goes through no more reviews than this. */
const REVIEWS_FOR_ROUNDS = 120_000;
const MOST_ROUNDS = 12;
/** With enough rounds, each hides the reviews of only one user in this many. */
const FOLDS = 4;
/** Hiding more of the reviews that can be paired would leave a model unlike the one that is served. */
const MOST_HIDDEN = 0.2;
/** The shares of the reviews that a date cut-off hides: one for every `FOLDS` rounds. */
const LATER_SHARES = [0.1, 0.05, 0.15];
/**
 * The share of users without times whose hidden review is any one of theirs. Their rows may be sorted by item, not by
 * time, and last reviews alone would then teach that no item which sorts earlier is ever wanted.
 */
const UNORDERED = 0.5;

/** Reviews to build a model without, and what to ask that model. */
export interface Holdout {
  /** `next`: each user's last review. `earlier`: one before it. `later`: all after a date. */
  kind: "next" | "earlier" | "later";
  /** A 1 for each hidden review. */
  hidden: Uint8Array;
  /** By user, the hidden items that they did not dislike. */
  wanted: Map<number, number[]>;
}

/** Hides these users' last `depth` reviews, and wants the first of them. */
function holdOutLast(interactions: Interactions, users: Int32Array, depth: number, random: Random): Holdout {
  const { starts, item, rating, middle, day } = interactions;
  const histories = { starts, rows: item.map((_, row) => row) };
  const time = day.slice();
  // `hideLast` picks any one of the rows that share the latest time.
  for (const user of users) {
    if (Number.isNaN(day[starts[user + 1] - 1]) && random() < UNORDERED) time.fill(0, starts[user], starts[user + 1]);
  }
  const hidden = new Uint8Array(item.length);
  const wanted = new Map<number, number[]>();
  for (let step = 1; step < depth; step++) hideLast(histories, time, users, random, hidden);
  for (const [user, row] of hideLast(histories, time, users, random, hidden))
    if (rating[row] >= middle) wanted.set(user, [item[row]]);
  return { kind: depth === 1 ? "next" : "earlier", hidden, wanted };
}

/** Hides the latest reviews by date, and wants those of the users who had reviewed before. */
function holdOutLater({ starts, item, rating, middle, day }: Interactions, users: Int32Array, share: number): Holdout {
  const hidden = hideLatest(day, share);
  const wanted = new Map<number, number[]>();
  for (const user of users) {
    if (wanted.size === LATER_CASES) break;
    if (hidden[starts[user]]) continue;
    const items: number[] = [];
    for (let review = starts[user + 1] - 1; hidden[review]; review--)
      if (rating[review] >= middle) items.push(item[review]);
    if (items.length > 0) wanted.set(user, items);
  }
  return { kind: "later", hidden, wanted };
}

/** The ways in which reviews are hidden to learn from, on a bounded sample of the users with several reviews. */
export function* holdouts(interactions: Interactions, random: Random): Generator<Holdout> {
  const lengthOf = (user: number): number => interactions.starts[user + 1] - interactions.starts[user];
  const users = permutation(interactions.userCount, random).filter((user) => lengthOf(user) > 1);
  const pairable = users.reduce((sum, user) => sum + lengthOf(user), 0);
  const rounds = Math.max(1, Math.min(MOST_ROUNDS, Math.floor(REVIEWS_FOR_ROUNDS / interactions.item.length)));
  const perRound = Math.ceil(Math.min(NEXT_CASES, MOST_HIDDEN * pairable, users.length / Math.min(rounds, FOLDS)));
  for (let round = 0, start = 0, depth = 1; round < rounds; round++) {
    yield holdOutLast(interactions, users.subarray(start, start + perRound), depth, random);
    start += perRound;
    if (start >= users.length) [start, depth] = [0, depth + 1];
  }
  for (const share of LATER_SHARES.slice(0, Math.ceil(rounds / FOLDS))) yield holdOutLater(interactions, users, share);
}

// All that a generation stores for explanations. Only TransRev's vectors and the reviews' ids come from other trainers,
// so the rest is learned beside them.
import { REVIEW_POSTINGS } from "../../../plugin/explain/review-index.js";
import {
  EXPLAIN_MODEL,
  ITEM_PASSAGES,
  ITEM_RATINGS,
  ITEM_REVIEWS,
  ITEM_TOPICS,
  OPINION_COUNTS,
  pickItemRatings,
  pickItemReviews,
  REVIEW_SPACE,
  USER_TERMS,
} from "../../../plugin/explain/tables.js";
import { TermSpace } from "../../../plugin/explain/term-vectors.js";
import { groupRows, type RowGroups, rowsOf } from "../../../plugin/numeric/groups.js";
import { pickVectors } from "../../../plugin/numeric/vectors.js";
import { fingerprint } from "../../../plugin/rows/review.js";
import { type Corpus, histories } from "../../corpus/corpus.js";
import type { TrainedRatings } from "../ratings/train.js";
import type { TextTraining, Trained } from "../shared/training.js";
import type { Identities } from "../users/users.js";
import { fitModelTask } from "./model.js";
import { unpackRows } from "./packed-rows.js";
import { passageRowsTask } from "./passages.js";
import { indexReviewsTask } from "./postings.js";
import { findShownTask } from "./shown.js";
import { fitTermsTask } from "./terms.js";

/** Passages are chosen in tasks of about so many reviews, or in this many larger ones. */
const REVIEWS_PER_TASK = 50_000;
const MOST_TASKS = 16;

/** A table's entry for each group that has rows. */
function* byGroup<Row>(
  groups: RowGroups,
  rowOf: (rows: Int32Array) => Row,
  keys?: readonly string[],
): Iterable<[string | number, Row]> {
  for (let group = 0; group + 1 < groups.starts.length; group++) {
    const rows = rowsOf(groups, group);
    if (rows.length > 0) yield [keys?.[group] ?? group, rowOf(rows)];
  }
}

export type TrainedExplanations = Pick<Trained, "tables" | "spaces" | "settings">;

export async function trainExplanations(
  { reviews, users, items, scale }: Corpus,
  { workers, seed, language }: TextTraining,
  others: Promise<[ratings: TrainedRatings | undefined, identities: Identities]>,
): Promise<TrainedExplanations> {
  const [{ content, ...vocabulary }, { shownItem, originals }] = await Promise.all([
    workers.run(fitTermsTask, { reviews, language }),
    workers.run(findShownTask, reviews),
  ]);
  const data = { reviews, content, users: users.length, items: items.length, scale };
  const [{ model, shrinkage, opinions }, postings] = await Promise.all([
    workers.run(fitModelTask, { ...data, vocabulary: { ...vocabulary, language }, seed }),
    workers.run(indexReviewsTask, { content, idf: vocabulary.idf, rows: originals, ratings: reviews.rating, scale }),
  ]);
  const shards = Math.min(MOST_TASKS, Math.ceil(reviews.count / REVIEWS_PER_TASK));
  const shown = groupRows(shownItem, items.length);
  const chosen = await Promise.all(
    Array.from({ length: shards }, (_, shard) =>
      workers.run(passageRowsTask, { ...data, model, shrinkage, shown, shard, shards }),
    ),
  );

  const [ratings, identities] = await others;
  const { dimensions = 0, reviewVectors = new Float32Array() } = ratings ?? {};
  const numbers = reviews.item.map((_, row) => row);
  const authors = identities.authors.map(fingerprint);
  const allRatings = {
    numbers,
    ratings: reviews.rating,
    ids: identities.idFingerprints,
    authors: reviews.user.map((user) => authors[user] ?? 0),
  };
  const allReviews = { numbers, ratings: new Float32Array(reviews.rating), vectors: reviewVectors, content };
  const space = new TermSpace(model.idf);
  const byItem = histories({ user: reviews.item, time: reviews.time }, items.length);
  return {
    tables: {
      ...EXPLAIN_MODEL.single(model),
      ...OPINION_COUNTS.single(opinions),
      [ITEM_PASSAGES.name]: unpackRows(chosen.map(({ passages }) => passages)),
      [ITEM_TOPICS.name]: unpackRows(chosen.map(({ topics }) => topics)),
      ...ITEM_RATINGS.fill(byGroup(byItem, (rows) => pickItemRatings(allRatings, rows))),
      ...ITEM_REVIEWS.fill(byGroup(shown, (rows) => pickItemReviews(allReviews, rows))),
      ...REVIEW_POSTINGS.fill(byGroup(postings, (own) => own)),
      ...USER_TERMS.fill(
        byGroup(groupRows(reviews.user, users.length), (rows) => space.userVector(content, rows), users),
      ),
    },
    spaces:
      originals.length > 0
        ? [
            {
              name: REVIEW_SPACE,
              metric: "euclidean",
              dimensions,
              keys: originals,
              vectors: pickVectors(reviewVectors, dimensions, originals),
            },
          ]
        : [],
    settings: { weights: model.weights, terms: model.terms.length },
  };
}

import { expect, test } from "vitest";
import { generateShop } from "../../cli/demo/shop.js";
import { reviewAt, withReviews } from "../../indexer/corpus/corpus.js";
import { compareRankings, hideLastReviews } from "../../indexer/evaluate/ranking.js";
import { trial } from "../../indexer/evaluate/trial.js";
import { seededRandom } from "../../indexer/numeric/random.js";
import { readCorpus } from "../../indexer/sources/read.js";
import { inBatches } from "../../plugin/common/async.js";

const source = process.env.DRILL_REVIEWS ?? generateShop({ seed: 1, reviews: 50_000 }).reviews;
/** Every user is a newcomer once, and each time the model learns from the other nine tenths. */
const FOLDS = 10;

test("users folded in get at least 95% of the NDCG@10 that a reindex gives them", async () => {
  const split = hideLastReviews((await readCorpus({ reviews: [source] })).corpus, seededRandom(1));
  const { training, cases } = split;
  const ndcgSum = async (engine, some) =>
    some.length * (await compareRankings(engine, { ...split, cases: some })).methods[0].metrics["NDCG@10"].value;
  const reindexed = await trial(training, {}, (engine) => ndcgSum(engine, cases));

  let folded = 0;
  for (let fold = 0; fold < FOLDS; fold++) {
    const some = cases.filter((_, index) => index % FOLDS === fold);
    const newcomers = new Set(some.map(({ user }) => user));
    const isLate = (row) => newcomers.has(training.users[training.reviews.user[row]]);
    folded += await trial(
      withReviews(training, (row) => !isLate(row)),
      {},
      async (engine) => {
        const late = [...training.reviews.user.keys()].filter(isLate).map((row) => reviewAt(training, row));
        for await (const reviews of inBatches(late, 500)) await engine.addReviews({ reviews });
        return ndcgSum(engine, some);
      },
    );
  }
  const [ours, theirs] = [folded, reindexed].map((sum) => (sum / cases.length).toFixed(4));
  console.log(
    `NDCG@10 of ${cases.length} users: ${ours} folded in, ${theirs} reindexed, ${(folded / reindexed).toFixed(3)}`,
  );
  expect(folded / reindexed).toBeGreaterThanOrEqual(0.95);
});

import { awaitedLater } from "../../plugin/later.js";
import { midScale } from "../../plugin/ranking/evidence.js";
import { LINKS, type Links, RANKING, TRENDS } from "../../plugin/ranking/model.js";
import type { Corpus } from "../corpus.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import type { Trained, Training } from "../training.js";
import type { Log } from "./activity.js";
import { fitSignals, fitWeights } from "./fit.js";
import { type LinkRows, rowAt } from "./rows.js";

const TASKS = "indexer/ranking/fit.js";
/** Below this many lessons, the weights hardly leave their prior. */
const FEW_LESSONS = 100;

function logOf({ users, items, reviews, documents, scale }: Corpus): Log {
  const { user, item, rating, time } = reviews;
  const mentions = new Int32Array(items.length);
  for (const named of documents.items) for (const mentioned of named) mentions[mentioned]++;
  const reach = scale && scale.max > scale.min ? (scale.max - scale.min) / 2 : 1;
  const shop = { userCount: users.length, itemCount: items.length, middle: midScale(scale), reach, mentions };
  return { ...shop, user, item, rating, time };
}

function* filled(rows: LinkRows, keys: Iterable<[key: number, row: number]>): Generator<[number, Links]> {
  for (const [key, row] of keys) if (rows.sizes[row] > 0) yield [key, rowAt(rows, row)];
}

/** The weights are a small part of what is stored, and take the longest. So the rest need not wait for them. */
export interface TrainedRanking {
  /** The last waits for the weights. */
  tables: Trained["tables"];
  weighed: Promise<Pick<Trained, "quality" | "settings" | "notes">>;
}

/** The weights are learned once `mayWeigh` has resolved. */
export async function trainRanking(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  inputs: { textNeighbours: Promise<TextNeighbours>; mayWeigh?: Promise<unknown> },
): Promise<TrainedRanking> {
  const listed = Uint8Array.from(corpus.items, ({ inCatalogue, deleted }) => Number(inCatalogue && !deleted));
  const material = { log: logOf(corpus), listed, text: await inputs.textNeighbours, seed };
  progress("Learning what to recommend");
  const fitting = awaitedLater(Promise.resolve(inputs.mayWeigh).then(() => workers.run(TASKS, fitWeights, material)));
  const { items, links, trends } = await workers.run(TASKS, fitSignals, material);
  const isUndated = corpus.reviews.count > 0 && trends.rowOfDay.size === 0;
  const weighed = fitting.then(({ quality, lessons }) => {
    const notes: string[] = [];
    if (lessons < FEW_LESSONS)
      notes.push("Few users have several reviews, so recommendations mix their signals by default weights.");
    if (isUndated)
      notes.push("No review has a time, so recommendations take each user's later rows as the more recent.");
    return { quality, settings: { ranking: { lessons } }, notes };
  });
  return {
    tables: {
      ...LINKS.fill(filled(links, links.sizes.map((_, item) => item).entries())),
      ...TRENDS.fill(filled(trends.rows, trends.rowOfDay)),
      ...RANKING.fillLater(awaitedLater(fitting.then(({ weights }) => ({ ...items, weights })))),
    },
    weighed: awaitedLater(weighed),
  };
}

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Engine } from "../../plugin/engine.js";
import { buildGeneration } from "../build.js";
import type { Corpus } from "../corpus.js";
import { sharedArray } from "../growing.js";
import { publish, withLock } from "../publish/publish.js";
import { pickTexts } from "../text/column.js";
import { type TrainingOptions, withTraining } from "../training.js";

/** The corpus with only the reviews that `isKept`, and only the users who still have one. Item numbers stay. */
export function withReviews(corpus: Corpus, isKept: (row: number) => boolean): Corpus {
  const { reviews } = corpus;
  const rows = Int32Array.from(reviews.user.keys()).filter(isKept);
  const count = rows.length;
  const [user, item] = [sharedArray(Int32Array, count), sharedArray(Int32Array, count)];
  const [rating, time] = [sharedArray(Float64Array, count), sharedArray(Float64Array, count)];
  const users: string[] = [];
  const renumbered = new Int32Array(corpus.users.length).fill(-1);
  for (const [place, row] of rows.entries()) {
    const author = reviews.user[row];
    if (renumbered[author] < 0) renumbered[author] = users.push(corpus.users[author]) - 1;
    user[place] = renumbered[author] ?? -1;
    item[place] = reviews.item[row];
    rating[place] = reviews.rating[row];
    time[place] = reviews.time[row];
  }
  const [id, title, text] = [reviews.id, reviews.title, reviews.text].map((column) => pickTexts(column, rows));
  return { ...corpus, users, reviews: { count, user, item, rating, time, id, title, text } };
}

/** Trains on a corpus and measures the very engine that would serve it, in a temporary store. */
export async function trial<Value>(
  corpus: Corpus,
  options: TrainingOptions,
  measure: (engine: Engine) => Promise<Value>,
): Promise<Value> {
  const settings = { dataDir: await mkdtemp(join(tmpdir(), "revector-evaluate-")) };
  try {
    await withLock(settings, async (locked) => {
      const origin = {
        secret: await locked.store.journal.secret(),
        journalCursor: 0,
        catalogueSize: 0,
        transrev: options.transrev,
      };
      const draft = await withTraining({ ...options, onProgress: undefined }, (training) =>
        buildGeneration(corpus, training, origin),
      );
      await publish(locked, draft, { erased: new Set(), signal: options.signal });
    });
    const engine = await Engine.open(settings);
    return await measure(engine).finally(() => engine.close());
  } finally {
    await rm(settings.dataDir, { recursive: true, force: true });
  }
}

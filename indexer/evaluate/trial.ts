import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Engine } from "../../plugin/engine.js";
import { buildGeneration } from "../build.js";
import { type Corpus, pickReviews } from "../corpus.js";
import { publish, withLock } from "../publish/publish.js";
import { type TrainingOptions, withTraining } from "../training.js";

/** The corpus with only the reviews that `isKept`, and only the users who still have one. Item numbers stay. */
export function withReviews(corpus: Corpus, isKept: (row: number) => boolean): Corpus {
  return { ...corpus, ...pickReviews(corpus, Int32Array.from(corpus.reviews.user.keys()).filter(isKept)) };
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
      await withTraining({ ...options, onProgress: undefined }, async (training) =>
        publish(locked, await buildGeneration(corpus, training, origin), { erased: new Set(), signal: options.signal }),
      );
    });
    const engine = await Engine.open(settings);
    return await measure(engine).finally(() => engine.close());
  } finally {
    await rm(settings.dataDir, { recursive: true, force: true });
  }
}

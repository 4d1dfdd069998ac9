import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Engine } from "../../plugin/engine.js";
import type { Corpus } from "../corpus/corpus.js";
import { draftGeneration } from "../publish/draft.js";
import { publish, withLock } from "../publish/publish.js";
import { type TrainingOptions, trainModels } from "../train/train.js";

/** Trains on a corpus and measures the very engine that would serve it, in a temporary store. */
export async function trial<Value>(
  corpus: Corpus,
  options: TrainingOptions,
  measure: (engine: Engine) => Promise<Value>,
): Promise<Value> {
  const settings = { dataDir: await mkdtemp(join(tmpdir(), "revector-evaluate-")) };
  try {
    await withLock(settings, async (locked) => {
      const models = await trainModels(corpus, await locked.store.journal.secret(), {
        ...options,
        onProgress: undefined,
      });
      const draft = draftGeneration(corpus, models, { journalCursor: 0, catalogueSize: 0 });
      await publish(locked, draft, { erased: new Set(), signal: options.signal });
    });
    const engine = await Engine.open(settings);
    return await measure(engine).finally(() => engine.close());
  } finally {
    await rm(settings.dataDir, { recursive: true, force: true });
  }
}

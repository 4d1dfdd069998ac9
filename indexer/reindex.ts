import type { Manifest } from "../plugin/generation/manifest.js";
import { awaitedLater } from "../plugin/later.js";
import { record } from "../plugin/live/changes.js";
import type { StoreSettings } from "../plugin/stores/settings.js";
import { currentManifest } from "../plugin/stores/status.js";
import { buildGeneration, countsOf } from "./build.js";
import { LiveWrites } from "./live.js";
import { checkQuality, checkSize } from "./publish/checks.js";
import { publish, withLock } from "./publish/publish.js";
import { type Inputs, type ReadReport, readCorpus } from "./sources/read.js";
import { type TrainingOptions, withTraining } from "./training.js";

export interface ReindexOptions extends StoreSettings, Inputs, TrainingOptions {
  /** Publish even when the input has shrunk by half or a model is clearly worse than its baseline. */
  force?: boolean;
  /** Shown with the generation, in `status` and the inspector. */
  notes?: string[];
}

export interface ReindexResult {
  store: string;
  generation: Manifest;
  input: ReadReport;
  seconds: number;
}

/** Learns from the inputs and the live writes, and makes the result the store's current generation. */
export async function reindex(options: ReindexOptions): Promise<ReindexResult> {
  const { force, signal, transrev, notes, onProgress: progress } = options;
  signal?.throwIfAborted();
  const startedAt = Date.now();
  return withLock(options, async (locked) => {
    const { store } = locked;
    const [current, live] = await Promise.all([currentManifest(store), LiveWrites.read(store.journal)]);

    const { liveReviews, reject, secret, cursor: journalCursor } = live;
    const { corpus: exported, report } = await readCorpus(options, { signal, progress, liveReviews, reject });
    const catalogueTime = report.catalogueTime && Math.min(report.catalogueTime, startedAt);
    const catalogue = catalogueTime === undefined ? [] : exported.items.filter(({ inCatalogue }) => inCatalogue);
    const corpus = live.editItems(exported, catalogueTime);
    if (!force) checkSize(countsOf(corpus, catalogue.length), current);

    const origin = { secret, journalCursor, catalogueTime, catalogueSize: catalogue.length, transrev, notes };
    const erased = live.erasedSince(current?.journalCursor ?? 0);
    const checked = (manifest: Manifest): Manifest => {
      if (!force) checkQuality(manifest);
      return manifest;
    };
    const generation = await withTraining(options, async (training) => {
      const draft = await buildGeneration(corpus, training, origin);
      checked(draft.manifest);
      const finished = awaitedLater(draft.finished.then(checked));

      // Before the switch, after which a later reindex would take these erasures as done.
      if (erased.size > 0) {
        progress?.("Purging what erased users left in freed storage");
        await store.journal.purge();
      }
      progress?.(`Publishing to ${store.description}`);
      await publish(locked, { ...draft, finished }, { current, erased, signal });
      return finished;
    });
    await record(store.journal, live.handOver(catalogue));
    return {
      store: store.description,
      generation,
      input: report,
      seconds: (Date.now() - startedAt) / 1000,
    };
  });
}

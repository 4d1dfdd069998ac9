import type { CatalogueItem } from "../plugin/catalogue/tables.js";
import { record } from "../plugin/journal/changes.js";
import type { Manifest } from "../plugin/stores/contract/manifest.js";
import type { StoreSettings } from "../plugin/stores/contract/settings.js";
import { currentManifest } from "../plugin/stores/contract/store.js";
import type { Corpus } from "./corpus/corpus.js";
import { LiveWrites } from "./live/live-writes.js";
import { migrateBeforeReindex } from "./migrate/migrate.js";
import { checkQuality, checkSize } from "./publish/checks.js";
import { corpusCounts, draftGeneration } from "./publish/draft.js";
import { publish, withLock } from "./publish/publish.js";
import { type Inputs, type ReadReport, readCorpus } from "./sources/read.js";
import { type TrainingOptions, trainModels } from "./train/train.js";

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

interface Input {
  corpus: Corpus;
  report: ReadReport;
  /** The items that the given catalogue holds, and when it was saved. */
  catalogue: CatalogueItem[];
  catalogueTime?: number;
}

/** Reads the exports, and applies the live writes to them. */
async function readInput(options: ReindexOptions, live: LiveWrites, startedAt: number): Promise<Input> {
  const { signal, onProgress: progress } = options;
  const { liveReviews, reject } = live;
  const { corpus: exported, report } = await readCorpus(options, { signal, progress, liveReviews, reject });
  const catalogueTime = report.catalogueTime && Math.min(report.catalogueTime, startedAt);
  const catalogue = catalogueTime === undefined ? [] : exported.items.filter(({ inCatalogue }) => inCatalogue);
  return { corpus: live.editItems(exported, catalogueTime), report, catalogue, catalogueTime };
}

/** Learns from the inputs and the live writes, and makes the result the store's current generation. */
export async function reindex(options: ReindexOptions): Promise<ReindexResult> {
  const { force, signal, notes, onProgress: progress } = options;
  signal?.throwIfAborted();
  const startedAt = Date.now();
  return withLock(options, async (locked) => {
    const { store } = locked;
    await migrateBeforeReindex(locked, options);

    // Read
    const [current, live] = await Promise.all([currentManifest(store), LiveWrites.read(store.journal)]);
    const { corpus, report, catalogue, catalogueTime } = await readInput(options, live, startedAt);
    if (!force) checkSize(corpusCounts(corpus, catalogue.length), current);

    // Train
    const models = await trainModels(corpus, live.secret, options);
    const origin = { journalCursor: live.cursor, catalogueTime, catalogueSize: catalogue.length, notes };
    const draft = draftGeneration(corpus, models, origin);

    // Check
    if (!force) checkQuality(draft.manifest);

    // Publish. The purge comes before the switch, after which a later reindex would take these erasures as done.
    const erased = live.erasedSince(current?.journalCursor ?? 0);
    if (erased.size > 0) {
      progress?.("Purging what erased users left in freed storage");
      await store.journal.purge();
    }
    progress?.(`Publishing to ${store.description}`);
    await publish(locked, draft, { current, erased, signal });
    await record(store.journal, live.handOver(catalogue));

    const seconds = (Date.now() - startedAt) / 1000;
    return { store: store.description, generation: draft.manifest, input: report, seconds };
  });
}

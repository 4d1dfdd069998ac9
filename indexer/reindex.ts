import { text } from "node:stream/consumers";
import { markJournal, trustedCursor } from "../plugin/journal/reader.js";
import { REVIEW_ALIASES } from "../plugin/live/reviews.js";
import type { StoredEvent } from "../plugin/stores/contract/events.js";
import type { Manifest } from "../plugin/stores/contract/manifest.js";
import type { StoreSettings } from "../plugin/stores/contract/settings.js";
import { currentManifest, type GenerationDraft, type Store, unlessDamaged } from "../plugin/stores/contract/store.js";
import type { Corpus } from "./corpus/corpus.js";
import { LiveWrites } from "./live/live-writes.js";
import { migrateBeforeReindex } from "./migrate/migrate.js";
import { checkDeletions, checkQuality, checkSize } from "./publish/checks.js";
import { corpusCounts, draftGeneration } from "./publish/draft.js";
import { publish, withLock } from "./publish/publish.js";
import { sourcesOf } from "./sources/columns/inputs.js";
import { textOf } from "./sources/formats/file.js";
import { type Inputs, type ReadReport, readCorpus } from "./sources/read.js";
import { type Models, type TrainingOptions, trainModels } from "./train/train.js";

export interface ReindexOptions extends StoreSettings, Inputs, TrainingOptions {
  /** Publish even when the input has shrunk by half or a model is clearly worse than its baseline. */
  force?: boolean;
  /** The path of a file with lines such as "sofa, couch" or "tee => t shirt". */
  synonyms?: string;
  /** Shown with the generation, in `status` and the inspector. */
  notes?: string[];
}

export interface ReindexResult {
  store: string;
  generation: Manifest;
  input: ReadReport;
  /** The fields of the catalogue's items in which a PUT still overrides it. */
  overrides: number;
  seconds: number;
}

const FOREIGN_JOURNAL =
  "The journal is not the one that the last generation was built from. If it was lost, restore a backup and reindex.";

/** The exports with the live writes applied. */
interface Input {
  corpus: Corpus;
  report: ReadReport;
  catalogueSize: number;
  overrides: number;
  /** The table of reviews with two ids. */
  tables: GenerationDraft["tables"];
  /** The authors who were erased after the given cursor. */
  erased: Set<string>;
  deletionTimes: number[];
  /** Records what the exports held, for the next reindex to compare with. */
  saveCheckpoint(): Promise<void>;
}

async function* liveEventsOf({ events }: Store): AsyncIterable<StoredEvent> {
  for await (const page of events.scan()) yield* page;
}

async function readInput(store: Store, options: ReindexOptions, cursor = 0): Promise<Input> {
  const { signal, onProgress: progress } = options;
  const synonyms = options.synonyms && (await text(textOf(options.synonyms, options.encoding, () => undefined)));
  const live = await LiveWrites.read(store);
  const erasedEvents = live.deletions.erasedEvents.bind(live.deletions);
  const { corpus, report } = await readCorpus(options, {
    signal,
    progress,
    live: live.reviews,
    liveEvents: liveEventsOf(store),
    erasedEvents,
  });
  const hasCatalogue = sourcesOf(options, "items").length > 0;
  return {
    ...live.items.apply({ ...corpus, synonyms }, hasCatalogue),
    report,
    catalogueSize: hasCatalogue ? corpus.items.filter(({ inCatalogue }) => inCatalogue).length : 0,
    tables: REVIEW_ALIASES.fill(live.reviews.aliases),
    erased: live.deletions.erasedSince(cursor),
    deletionTimes: live.deletionTimes,
    saveCheckpoint: live.checkpoint(store.journal),
  };
}

/** The encoder reuses the vectors of the current generation, if that can be opened. */
async function train(store: Store, corpus: Corpus, options: ReindexOptions, current?: Manifest): Promise<Models> {
  const previous = options.encoder && current ? await store.open(current.id).catch(unlessDamaged) : undefined;
  try {
    return await trainModels(corpus, await store.journal.secret(), options, previous);
  } finally {
    await previous?.close();
  }
}

/** Learns from the inputs and the live writes, and makes the result the store's current generation. */
export async function reindex(options: ReindexOptions): Promise<ReindexResult> {
  const { force, signal, onProgress: progress } = options;
  signal?.throwIfAborted();
  const startedAt = Date.now();
  return withLock(options, async (locked) => {
    const { store } = locked;
    await migrateBeforeReindex(locked, options);

    // Read
    const current = await currentManifest(store);
    const cursor = current && (await trustedCursor(store.journal, current));
    const isForeign = current !== undefined && cursor === undefined;
    const position = { ...(await markJournal(store.journal)), eventsReadAt: Date.now() };
    const input = await readInput(store, options, cursor);
    const { corpus, catalogueSize, erased, overrides, deletionTimes } = input;
    if (!force) checkSize(corpusCounts(corpus, catalogueSize), current);
    if (!force && isForeign) checkDeletions(deletionTimes, current);

    // Train
    const models = await train(store, corpus, options, current);
    const notes = [...(options.notes ?? []), ...(isForeign ? [FOREIGN_JOURNAL] : [])];
    const lastDeletionAt = deletionTimes.toSorted((a, b) => b - a)[0];
    const draft = draftGeneration(corpus, models, { ...position, lastDeletionAt, catalogueSize, notes });
    Object.assign(draft.tables, input.tables);

    // Check
    if (!force) checkQuality(draft.manifest);

    // Publish. The purge comes before the switch, after which a later reindex would take these erasures as done.
    if (erased.size > 0) {
      progress?.("Purging what erased users left in freed storage");
      await Promise.all([store.journal.purge(), store.events.purge()]);
    }
    progress?.(`Publishing to ${store.description}`);
    await publish(locked, draft, { current, erased, signal, beforeSwitch: input.saveCheckpoint });

    const seconds = (Date.now() - startedAt) / 1000;
    return { store: store.description, generation: draft.manifest, input: input.report, overrides, seconds };
  });
}

import type { Figure } from "../plugin/generation/manifest.js";
import type { Draft, Space } from "../plugin/stores/store.js";
import { collectGarbage } from "./garbage.js";
import type { TransRevOptions } from "./transrev/options.js";
import { Workers } from "./workers.js";

/** What every trainer is given besides the data. */
export interface Training {
  seed: number;
  workers: Workers;
  /** Says, in a few words, what is being done now. */
  progress(message: string): void;
}

/** What every trainer adds to the generation. */
export interface Trained {
  tables: Draft["tables"];
  spaces: Space[];
  quality: Figure[];
  /** JSON, for the manifest. */
  settings: Record<string, unknown>;
  /** Plain sentences on what this data could not teach. */
  notes: string[];
}

export const DEFAULT_SEED = 1;

export interface TrainingOptions {
  /** The same input and seed give the same models. */
  seed?: number;
  /** TransRev settings to use as they are. Those left out are tuned. */
  transrev?: TransRevOptions;
  /** At most this many worker threads. The default is one a core, up to 8. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

/** Runs a job with worker threads, which end with it. */
export async function withTraining<Value>(
  options: TrainingOptions,
  job: (training: Training) => Promise<Value>,
): Promise<Value> {
  const { seed = DEFAULT_SEED, signal, threads, onProgress = () => undefined } = options;
  collectGarbage();
  const workers = new Workers(signal, threads);
  try {
    return await job({ seed, workers, progress: onProgress });
  } finally {
    await workers.close();
    collectGarbage();
  }
}

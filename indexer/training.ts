import type { Figure } from "../plugin/generation/manifest.js";
import type { Draft, Space } from "../plugin/stores/store.js";
import type { Workers } from "./workers.js";

/** What every trainer is given besides the data. */
export interface Training {
  seed: number;
  workers: Workers;
  signal?: AbortSignal;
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

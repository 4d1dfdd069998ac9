import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import type { GenerationDraft, Space } from "../../../plugin/stores/contract/store.js";
import type { Workers } from "../../workers/pool.js";
import type { EncodedCorpus } from "../encoder/encode.js";

/** What every trainer is given besides the data. */
export interface Training {
  seed: number;
  workers: Workers;
  /** Says, in a few words, what is being done now. */
  progress(message: string): void;
}

/** What the trainers that read text are given too. */
export interface TextTraining extends Training {
  /** An ISO 639-1 code. */
  language: string;
  /** The sentence encoder's vectors, where one was asked for. */
  encoded?: EncodedCorpus;
}

/** What every trainer adds to the generation. */
export interface Trained {
  tables: GenerationDraft["tables"];
  spaces: Space[];
  quality: Metric[];
  /** JSON, for the manifest. */
  settings: Record<string, unknown>;
  /** Plain sentences on what this data could not teach. */
  notes: string[];
}

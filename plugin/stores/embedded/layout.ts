import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { RevectorError } from "../../common/errors.js";
import type { Manifest } from "../contract/manifest.js";
import type { Pointer, RecordKind, Space } from "../contract/store.js";
import type { ClusterLayout } from "./clusters.js";
import { codeOf, type StoreFile } from "./failures.js";
import type { Section } from "./sections.js";
import type { TableLayout } from "./table.js";

export const CONTENTS = "contents.json";
export const DATA = "data.bin";
export const graphFile = (space: number): string => `graph-${space}.hnsw`;

const GENERATION_FOLDER = /^revector-generation-([a-z0-9-]+)$/;
const GENERATION_FILE = /^(contents\.json(\.new)?|data\.bin|graph-\d+\.hnsw)$/;

export interface GraphLayout {
  file: string;
  whole: Section;
  /** How many candidates a search for ten neighbours must keep. */
  ef: number;
}

/** The parts of `DistinctVectors`, sorted along `axis`. */
export interface SpaceLayout extends Pick<Space, "name" | "metric" | "dimensions"> {
  axis: number[];
  vectors: Section;
  starts: Section;
  keys: Section;
  graph?: GraphLayout;
  clusters?: ClusterLayout;
}

/** A generation's table of contents. It is written last: without it, the folder is an abandoned draft. */
export interface Contents {
  manifest: Manifest;
  data: Section;
  records: Record<RecordKind, TableLayout>;
  tables: (TableLayout & { name: string })[];
  spaces: SpaceLayout[];
}

/** In one file, so that both change in one step. */
export interface Published {
  pointer: Pointer;
  history: Manifest[];
}

/** Names the files of a store. All begin with "revector-", because the directory may hold other things. */
export class DataDirectory {
  readonly pointer: StoreFile;
  readonly journal: StoreFile;
  readonly events: StoreFile;
  readonly lock: StoreFile;

  constructor(readonly path: string) {
    this.pointer = {
      path: join(path, "revector-pointer.json"),
      subject: "The pointer to the current generation",
      remedy: 'Remove that file and run "revector reindex".',
    };
    this.journal = {
      path: join(path, "revector-journal.sqlite"),
      subject: "The journal of live writes and erasures",
      remedy: 'Remove that file, and bring back a backup with "revector restore".',
    };
    this.events = {
      path: join(path, "revector-events.sqlite"),
      subject: "The log of live events",
      remedy: "Restore it from a backup.",
    };
    this.lock = { path: join(path, "revector-lock.sqlite"), subject: "The lock", remedy: "Remove that file." };
  }

  folder(generation: string): string {
    const name = `revector-generation-${generation}`;
    if (!GENERATION_FOLDER.test(name)) throw new RevectorError("invalid", `"${generation}" is no generation's id.`);
    return join(this.path, name);
  }

  file(generation: string, name: string): StoreFile {
    return {
      path: join(this.folder(generation), name),
      subject: `Generation ${generation}`,
      remedy: 'Run "revector rollback" or "revector reindex".',
    };
  }

  async removeAllBut(kept: Pointer | undefined): Promise<void> {
    for (const entry of await readdir(this.path, { withFileTypes: true })) {
      const id = entry.isDirectory() && GENERATION_FOLDER.exec(entry.name)?.[1];
      if (id && id !== kept?.current && id !== kept?.previous) await this.remove(id);
    }
  }

  async remove(generation: string): Promise<void> {
    const folder = this.folder(generation);
    for (const name of await readdir(folder)) if (GENERATION_FILE.test(name)) await rm(join(folder, name));
    await rmdir(folder).catch((error) => {
      if (codeOf(error) !== "ENOTEMPTY") throw error;
    });
  }
}

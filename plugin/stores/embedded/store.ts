import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { awaitedLater } from "../../common/async.js";
import { type Manifest, requireCurrentFormat } from "../contract/manifest.js";
import { firstSecret, type Pointer, type Publisher, type Snapshot, type Store } from "../contract/store.js";
import { EmbeddedEventLog } from "./events.js";
import { explained, unlessMissing } from "./failures.js";
import { parseChecksummed, readChecksummed } from "./files.js";
import { EmbeddedJournal } from "./journal.js";
import { DataDirectory, type Published } from "./layout.js";
import { EmbeddedSnapshot } from "./snapshot.js";

/** Checking this much before the first answer takes a few hundredths of a second. */
const CHECKED_AT_START_BYTES = 128 * 2 ** 20;

/** Touches nothing until it is used, and creates the directory only to write. */
export async function openEmbeddedStore(dataDir: string): Promise<Store> {
  return new EmbeddedStore(new DataDirectory(resolve(dataDir)));
}

class EmbeddedStore implements Store {
  readonly description: string;
  readonly journal: EmbeddedJournal;
  readonly events: EmbeddedEventLog;
  private snapshots: EmbeddedSnapshot[] = [];
  private publisher?: Publisher;
  private polled?: { bytes: Buffer; pointer: Pointer };

  constructor(private readonly directory: DataDirectory) {
    this.description = directory.path;
    this.journal = new EmbeddedJournal(directory.journal, () => firstSecret(this));
    this.events = new EmbeddedEventLog(directory.events);
  }

  /** With its history the file is long, and checking it at every poll would hold calls up. */
  async pointer(): Promise<Pointer | undefined> {
    const source = this.directory.pointer;
    const bytes = await readFile(source.path).catch(unlessMissing).catch(this.explain);
    if (!bytes) return undefined;
    if (!this.polled?.bytes.equals(bytes)) {
      this.polled = { bytes, pointer: parseChecksummed<Published>(source, bytes.toString()).pointer };
    }
    return { ...this.polled.pointer };
  }

  async history(): Promise<Manifest[]> {
    return (await readChecksummed<Published>(this.directory.pointer).catch(this.explain))?.history ?? [];
  }

  /** While another generation is open there is no hurry, so the new one is checked and loaded first. */
  async open(generation: string, { anyFormat = false } = {}): Promise<Snapshot> {
    const snapshot = await EmbeddedSnapshot.open(this.directory, generation).catch(this.explain);
    this.snapshots = [...this.snapshots.filter(({ closed }) => !closed), snapshot];
    const verified = snapshot.verify();
    // What fails in the background fails again for the first read that needs it.
    const warmed = awaitedLater(verified.then(() => snapshot.warm()));
    try {
      if (!anyFormat) requireCurrentFormat(snapshot.manifest);
      if (this.snapshots.length > 1) await warmed;
      else if (snapshot.contents.data.bytes <= CHECKED_AT_START_BYTES) await verified;
      return snapshot;
    } catch (error) {
      await snapshot.close();
      return this.explain(error);
    }
  }

  async lock(): Promise<Publisher> {
    const { lockForPublishing } = await import("./publisher.js");
    this.publisher = await lockForPublishing(this.directory).catch(this.explain);
    return this.publisher;
  }

  async close(): Promise<void> {
    await Promise.all(this.snapshots.splice(0).map((snapshot) => snapshot.close()));
    await this.publisher?.release();
    await this.journal.close();
    await this.events.close();
  }

  private readonly explain = (error: unknown): never => {
    throw explained(error, this.directory.path);
  };
}

import type { Sequence } from "../../common/async.js";
import { hasCode, RevectorError } from "../../common/errors.js";
import type { Attributes } from "../../rows/attributes.js";
import type { EventLog } from "./events.js";
import { type Journal, randomSecret } from "./journal.js";
import type { Manifest } from "./manifest.js";
import type { NearestQuery, Neighbour } from "./nearest.js";
import type { ReadableIndexes } from "./readable.js";

export type { Journal, JournalEntry } from "./journal.js";
export type { NearestQuery, Neighbour } from "./nearest.js";

export interface StoredReview {
  id: string;
  item: string;
  /** A keyed hash of the user's id, by which an erasure finds the review. Absent for a guest. */
  author?: string;
  title: string;
  text: string;
  rating: number;
  /** The rating that the text reads as. */
  sentiment?: number;
  /** Milliseconds since 1970. */
  time?: number;
  /** Its title and text teach the models, but are in no answer. */
  unquoted?: boolean;
}

export interface StoredItem {
  id: string;
  title?: string;
  description?: string;
  attributes: Attributes;
  /** The other ids, SKUs, barcodes and handles of the product and its variants. */
  aliases?: string[];
  /** Hidden, or missing from the catalogue, when the generation was built. */
  unlisted?: true;
}

/** The rows that people read, as opposed to the models' tables. Records of a kind are numbered from 0. */
export interface Records {
  reviews: StoredReview;
  items: StoredItem;
}
export type RecordKind = keyof Records;

/** A key of up to 512 characters and a value of any size. */
export type TableRow = readonly [key: string, value: Uint8Array];

/** Vectors to search by distance. `keys` are item or review numbers; equal vectors may have many keys. */
export interface Space {
  /** Any text. */
  name: string;
  /** Distances are Euclidean, or 1 − dot product between unit vectors. */
  metric: "euclidean" | "cosine";
  dimensions: number;
  keys: Int32Array;
  vectors: Float32Array;
}

/** A whole generation on its way into a store. Each sequence is read once. */
export interface GenerationDraft {
  manifest: Manifest;
  records: { [Kind in RecordKind]: Sequence<readonly [number, Records[Kind]]> };
  /** By table name, which is made of lower-case letters and hyphens. */
  tables: Record<string, Sequence<TableRow>>;
  spaces: Space[];
  /** How many events of each type each day had, for a dashboard. Days count from 1970. */
  activity?: { day: number; type: string; count: number }[];
}

/** One generation, open for reading. Answers are in the order asked; an unknown table or space is empty. */
export interface Snapshot {
  readonly manifest: Manifest;
  readonly tableNames: string[];
  readonly spaceNames: string[];
  /** Absent on a store that only Revector can query. */
  readonly readable?: ReadableIndexes;
  /** Each value keeps no memory alive but its own row, so that it can be cached. */
  rows(table: string, keys: readonly string[]): Promise<(Uint8Array | undefined)[]>;
  records<Kind extends RecordKind>(kind: Kind, numbers: readonly number[]): Promise<(Records[Kind] | undefined)[]>;
  /** Nearest first; ties by key. */
  nearest(query: NearestQuery): Promise<Neighbour[]>;
  /** In the order written. */
  scanRows(table: string): AsyncIterable<TableRow>;
  /** In the order of their numbers. */
  scanRecords<Kind extends RecordKind>(kind: Kind): AsyncIterable<readonly [number, Records[Kind]]>;
  /** With its keys ascending. */
  space(name: string): Promise<Space | undefined>;
  /** Checks every stored byte now, where the store does not leave that to a cluster. */
  verify?(): Promise<void>;
  close(): Promise<void>;
}

/** The generation being served, and the one that a rollback returns to. */
export interface Pointer {
  current: string;
  previous?: string;
}

/** The right to change generations, held by one process at a time. */
export interface Publisher {
  /** Writes and verifies a generation that nobody serves yet. */
  stage(draft: GenerationDraft, signal?: AbortSignal): Promise<void>;
  /** Switches in one step, then removes every other generation, abandoned ones included. */
  activate(pointer: Pointer): Promise<void>;
  release(): Promise<void>;
}

export const HISTORY_LENGTH = 50;

export interface Store {
  /** Where the store is, without credentials. */
  readonly description: string;
  readonly journal: Journal;
  readonly events: EventLog;
  /** Cheap enough to poll. Undefined before the first publish. */
  pointer(): Promise<Pointer | undefined>;
  /** The manifests of the last `HISTORY_LENGTH` generations that were activated, newest first. */
  history(): Promise<Manifest[]>;
  /** Fails with `outdated` on a generation of an earlier format, unless `anyFormat` is set. */
  open(generation: string, options?: { anyFormat?: boolean }): Promise<Snapshot>;
  /** Fails with `locked` while another process holds the lock. A dead process's lock frees itself. */
  lock(): Promise<Publisher>;
  close(): Promise<void>;
}

export function nothingPublished(store: Store): RevectorError {
  return new RevectorError("not-ready", `Nothing is published in ${store.description} yet. Run revector reindex.`);
}

/** For `catch`, where a generation that cannot be read is as good as none. */
export function unlessDamaged(error: unknown): undefined {
  if (!hasCode(error, "damaged") && !hasCode(error, "gone")) throw error;
}

export async function requirePointer(store: Store): Promise<Pointer> {
  const pointer = await store.pointer();
  if (!pointer) throw nothingPublished(store);
  return pointer;
}

/** Of the generation that the store points to. It is read from the history, so a damaged generation still has one. */
export async function currentManifest(store: Store): Promise<Manifest | undefined> {
  const pointer = await store.pointer();
  return pointer && (await store.history()).find(({ id }) => id === pointer.current);
}

/** The table, and its only key, under which a generation keeps a copy of the journal's secret. */
export const SECRET = "secret";

/** The secret for a journal that has none. One that was lost gets its own back, so that erasures still find their users. */
export async function firstSecret(store: Store): Promise<string> {
  const pointer = await store.pointer().catch(unlessDamaged);
  const snapshot = pointer && (await store.open(pointer.current, { anyFormat: true }).catch(unlessDamaged));
  const rows = await snapshot
    ?.rows(SECRET, [SECRET])
    .catch(unlessDamaged)
    .finally(() => snapshot.close());
  return rows?.[0] ? Buffer.from(rows[0]).toString() : randomSecret();
}

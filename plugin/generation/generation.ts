import { LRUCache } from "lru-cache";
import { mapYielding, yieldToEventLoop } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import type { Manifest } from "../stores/contract/manifest.js";
import type { RecordKind, Records, Snapshot } from "../stores/contract/store.js";
import { CACHE_MIB, SINGLE_ROW, type Table } from "./table.js";

type Key = string | number;
type Part = Table<unknown> | RecordKind;

/** What a decoded value costs on the heap beyond its stored bytes. */
const OVERHEAD_BYTES = 600;
const ABSENT = {};
/** Marking a row as recently used costs as much as finding it, so only one read in this many does. */
const MARKED_EVERY = 13;

/** About its size in bytes. */
function weightOf(record: Records[RecordKind]): number {
  const own = record.id.length + (record.title?.length ?? 0);
  if ("text" in record) return own + record.item.length + record.text.length;
  return own + (record.description?.length ?? 0) + JSON.stringify(record.attributes).length;
}

/** The bytes of a decoded row's arrays that are no views of the row, which the others keep alive beside them. */
function copiedBytes(value: object, row: ArrayBufferLike): number {
  if (ArrayBuffer.isView(value)) return value.buffer === row ? 0 : value.byteLength;
  if (Array.isArray(value) && typeof value[0] !== "object") return 0;
  let bytes = 0;
  for (const part of Object.values(value)) if (part && typeof part === "object") bytes += copiedBytes(part, row);
  return bytes;
}

/** A snapshot with its rows decoded, behind bounded caches: nothing in a generation ever changes. */
export class Generation {
  readonly manifest: Manifest;
  private readonly caches = new Map<Part, LRUCache<Key, object>>();
  private readonly loaded = new Map<unknown, Promise<unknown>>();
  private reads = 0;

  constructor(readonly snapshot: Snapshot) {
    this.manifest = snapshot.manifest;
  }

  /** Rows by key, in one round trip at most. The values are shared: never change them. */
  read<Value extends object>(table: Table<Value>, keys: ArrayLike<Key>): Promise<(Value | undefined)[]> {
    return this.cached(table, keys, async (missing) => {
      const rows = await this.snapshot.rows(table.name, missing.map(String));
      return mapYielding(rows, (bytes) => {
        if (!bytes) return undefined;
        const value = table.decode(bytes);
        return [value, bytes.length + copiedBytes(value, bytes.buffer)];
      });
    });
  }

  records<Kind extends RecordKind>(kind: Kind, numbers: ArrayLike<number>): Promise<(Records[Kind] | undefined)[]> {
    return this.cached(kind, numbers, async (missing) => {
      const records = await this.snapshot.records(kind, missing);
      return mapYielding(records, (record) => record && [record, weightOf(record)]);
    });
  }

  /** The single row of a table, past the cache: for use inside `once`. */
  async whole<Value>(table: Table<Value>): Promise<Value> {
    const [bytes] = await this.snapshot.rows(table.name, [SINGLE_ROW]);
    if (!bytes) throw new RevectorError("damaged", `Generation ${this.manifest.id} has lost its "${table.name}".`);
    const value = table.decodeApart(bytes);
    // Decoding a model takes a while, and so does what the caller makes of it.
    await yieldToEventLoop();
    return value;
  }

  /** Calls `load` once and keeps its result as long as the generation. A failure is not kept. */
  once<Value>(load: (generation: Generation) => Promise<Value>): Promise<Value> {
    let value = this.loaded.get(load) as Promise<Value> | undefined;
    if (!value) {
      value = load(this);
      this.loaded.set(load, value);
      value.catch(() => this.loaded.delete(load));
    }
    return value;
  }

  private async cached<K extends Key, Value extends object>(
    part: Part,
    keys: ArrayLike<K>,
    fetch: (missing: K[]) => Promise<([value: Value, bytes: number] | undefined)[]>,
  ): Promise<(Value | undefined)[]> {
    let cache = this.caches.get(part);
    if (!cache) {
      cache = new LRUCache({ maxSize: (typeof part === "string" ? CACHE_MIB : part.cacheMib) * 2 ** 20 });
      this.caches.set(part, cache);
    }
    const values = new Array<Value | undefined>(keys.length);
    let wanted: Map<K, number[]> | undefined;
    for (let position = 0; position < keys.length; position++) {
      const key = keys[position];
      this.reads = (this.reads + 1) % MARKED_EVERY;
      const value = this.reads ? cache.peek(key) : cache.get(key);
      if (value) {
        values[position] = value === ABSENT ? undefined : (value as Value);
      } else {
        wanted ??= new Map();
        if (!wanted.get(key)?.push(position)) wanted.set(key, [position]);
      }
    }
    if (!wanted) return values;
    const fetched = await fetch([...wanted.keys()]);
    let index = 0;
    for (const [key, indexes] of wanted) {
      const found = fetched[index++];
      cache.set(key, found?.[0] ?? ABSENT, { size: OVERHEAD_BYTES + (found?.[1] ?? 0) });
      for (const position of indexes) values[position] = found?.[0];
    }
    return values;
  }
}

import { mapYielding, yieldToEventLoop } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import type { Manifest } from "../stores/contract/manifest.js";
import type { RecordKind, Records, Snapshot } from "../stores/contract/store.js";
import { type ModelTable, SINGLE_ROW } from "./model-table.js";
import { type Key, RowCache } from "./row-cache.js";
import { CACHE_MIB, type Table } from "./table.js";

/** What an attribute's value costs on the heap, beside any text. */
const VALUE_BYTES = 16;

/** About its size in bytes. */
function weightOf(record: Records[RecordKind]): number {
  let bytes = record.id.length + (record.title?.length ?? 0);
  if ("text" in record) return bytes + record.item.length + record.text.length;
  for (const name in record.attributes) bytes += VALUE_BYTES + String(record.attributes[name]).length;
  return bytes + (record.description?.length ?? 0);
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
  private readonly tables = new Map<Table<object>, RowCache<object>>();
  private readonly kinds = { items: this.cacheOfKind("items"), reviews: this.cacheOfKind("reviews") };
  private readonly loaded = new Map<(generation: Generation) => Promise<unknown>, Promise<unknown>>();

  constructor(readonly snapshot: Snapshot) {
    this.manifest = snapshot.manifest;
  }

  /** Rows by key, in one round trip at most. The values are shared: never change them. */
  read<Value extends object>(table: Table<Value>, keys: ArrayLike<Key>): Promise<(Value | undefined)[]> {
    return this.cacheOf(table).read(keys);
  }

  records<Kind extends RecordKind>(kind: Kind, numbers: ArrayLike<number>): Promise<(Records[Kind] | undefined)[]> {
    return (this.kinds[kind] as RowCache<Records[Kind]>).read(numbers);
  }

  /** The single row of a table, past the cache: for use inside `once`. */
  async whole<Value>(table: ModelTable<Value>): Promise<Value> {
    const [bytes] = await this.snapshot.rows(table.name, [SINGLE_ROW]);
    if (!bytes) throw new RevectorError("damaged", `Generation ${this.manifest.id} has lost its "${table.name}".`);
    const value = await table.load(bytes);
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

  /** Loads what calls have needed of the generation before. Most users and items have the same keys in both. */
  async warmLike(other: Generation): Promise<void> {
    // What fails here fails again for the call that needs it.
    for (const load of other.loaded.keys()) await this.once(load).catch(() => undefined);
    for (const [table, cache] of other.tables) await this.cacheOf(table).warmLike(cache);
    for (const kind of ["items", "reviews"] as const) await this.kinds[kind].warmLike(other.kinds[kind]);
  }

  private cacheOf<Value extends object>(table: Table<Value>): RowCache<Value> {
    return (this.tables.get(table) as RowCache<Value> | undefined) ?? this.newCache(table);
  }

  private newCache<Value extends object>(table: Table<Value>): RowCache<Value> {
    const cache = new RowCache<Value>(table.cacheMib, async (keys) =>
      mapYielding(await this.snapshot.rows(table.name, keys.map(String)), (bytes) => {
        if (!bytes) return undefined;
        const value = table.decode(bytes);
        return [value, bytes.length + copiedBytes(value, bytes.buffer)];
      }),
    );
    this.tables.set(table, cache);
    return cache;
  }

  private cacheOfKind(kind: RecordKind): RowCache<Records[RecordKind]> {
    return new RowCache(CACHE_MIB, async (numbers) =>
      (await this.snapshot.records(kind, numbers as number[])).map((record) => record && [record, weightOf(record)]),
    );
  }
}

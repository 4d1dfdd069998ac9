import { LRUCache } from "lru-cache";
import { yieldToEventLoop } from "../common/async.js";
import { noteGarbage } from "./garbage.js";

export type Key = string | number;

/** A decoded row, and about how many bytes it holds. */
export type Weighed<Value> = readonly [value: Value, bytes: number];

/** What a decoded value costs on the heap beyond its stored bytes. */
const OVERHEAD_BYTES = 600;
const ABSENT = {};
/** Marking a row as recently used costs as much as finding it, so only one read in this many does. */
const MARKED_EVERY = 13;
/** Both generations are in memory during a swap, and the swap waits, so warming fills only a part of a cache. */
const WARMING = { share: 1 / 3, ms: 400, rowsAtOnce: 24 };

/** The recently read rows of one table, or of one kind of record. It also remembers which keys have no row. */
export class RowCache<Value extends object> {
  private readonly rows: LRUCache<Key, object>;
  private reads = 0;

  constructor(
    mib: number,
    private readonly fetch: (keys: Key[]) => Promise<(Weighed<Value> | undefined)[]>,
  ) {
    this.rows = new LRUCache({ maxSize: mib * 2 ** 20 });
  }

  read(keys: ArrayLike<Key>): Promise<(Value | undefined)[]> {
    const { rows } = this;
    const values = new Array<Value | undefined>(keys.length);
    let misses: number[] | undefined;
    for (let position = 0; position < keys.length; position++) {
      this.reads = (this.reads + 1) % MARKED_EVERY;
      const value = this.reads ? rows.peek(keys[position]) : rows.get(keys[position]);
      if (value) values[position] = value === ABSENT ? undefined : (value as Value);
      else if (!misses?.push(position)) misses = [position];
    }
    return misses ? this.fill(keys, values, misses) : Promise.resolve(values);
  }

  /** Reads the keys that another cache was last asked for. */
  async warmLike(other: RowCache<object>): Promise<void> {
    const { rows } = this;
    const until = performance.now() + WARMING.ms;
    const keys = [...other.rows.keys()];
    for (let start = 0; start < keys.length; start += WARMING.rowsAtOnce) {
      if (rows.calculatedSize > WARMING.share * rows.maxSize || performance.now() > until) return;
      await this.read(keys.slice(start, start + WARMING.rowsAtOnce));
      await yieldToEventLoop();
    }
  }

  /** Fetches the values at the positions in `misses`, each key once. */
  private async fill(
    keys: ArrayLike<Key>,
    values: (Value | undefined)[],
    misses: number[],
  ): Promise<(Value | undefined)[]> {
    const wanted: Key[] = [];
    const indexOfKey = new Map<Key, number>();
    const indexes = misses.map((position) => {
      const key = keys[position];
      if (!indexOfKey.has(key)) indexOfKey.set(key, wanted.push(key) - 1);
      return indexOfKey.get(key) as number;
    });
    const fetched = await this.fetch(wanted);
    let bytes = this.rows.calculatedSize;
    for (let index = 0; index < wanted.length; index++) {
      const size = OVERHEAD_BYTES + (fetched[index]?.[1] ?? 0);
      this.rows.set(wanted[index], fetched[index]?.[0] ?? ABSENT, { size });
      bytes += size;
    }
    noteGarbage(bytes - this.rows.calculatedSize);
    for (let miss = 0; miss < misses.length; miss++) values[misses[miss]] = fetched[indexes[miss]]?.[0];
    return values;
  }
}

import { crc32 } from "node:zlib";
import { awaitedLater, type Sequence, TimeSlice, yieldToEventLoop } from "../../common/async.js";
import { damaged } from "./failures.js";
import { CHUNK_BYTES, type Section, type SectionReader, type SectionWriter } from "./sections.js";

// Rows lie back to back, and a hash index follows them. A row is
//   | CRC-32 of the rest: 4 bytes | length of the key: 2 bytes | key, as JSON | value |
// Each carries its own checksum, so it can be served before the whole file has been checked.
const HEADER_BYTES = 6;

export interface TableLayout {
  /** Float64: where each row starts, and the last one ends. */
  offsets: Section;
  /** Int32: the hash of each row's key. */
  hashes: Section;
  /** Int32, by hash with linear probing: a row's index plus one. */
  slots: Section;
}

type Key = string | number;

/** FNV-1a for text. A number stands for itself, so that records can be put in order without being read. */
function hashOf(key: Key): number {
  if (typeof key === "number") return key | 0;
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

function slotsFor(hashes: number[]): Int32Array {
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.4 * hashes.length + 2)));
  hashes.forEach((hash, index) => {
    let slot = hash & (slots.length - 1);
    while (slots[slot]) slot = (slot + 1) & (slots.length - 1);
    slots[slot] = index + 1;
  });
  return slots;
}

/** Values that are not bytes are stored as JSON. */
export async function writeTable(out: SectionWriter, rows: Sequence<readonly [Key, object]>): Promise<TableLayout> {
  const offsets = [out.whole.bytes];
  const hashes: number[] = [];
  let chunk = Buffer.allocUnsafe(2 * CHUNK_BYTES);
  /** The chunk before, which goes to disk while this one is filled. */
  let full = { chunk: Buffer.allocUnsafe(2 * CHUNK_BYTES), written: Promise.resolve() };
  let used = 0;

  const add = ([key, content]: readonly [Key, object]): boolean => {
    const name = JSON.stringify(key);
    const value = content instanceof Uint8Array ? content : JSON.stringify(content);
    const most = used + HEADER_BYTES + 3 * name.length + (typeof value === "string" ? 3 : 1) * value.length;
    if (most > chunk.length) chunk = Buffer.concat([chunk.subarray(0, used)], most);
    const keyBytes = chunk.write(name, used + HEADER_BYTES);
    let end = used + HEADER_BYTES + keyBytes;
    if (typeof value === "string") {
      end += chunk.write(value, end);
    } else {
      chunk.set(value, end);
      end += value.length;
    }
    chunk.writeUInt16LE(keyBytes, used + 4);
    chunk.writeUInt32LE(crc32(new Uint8Array(chunk.buffer, chunk.byteOffset + used + 4, end - used - 4)), used);
    offsets.push(offsets[hashes.length] + end - used);
    hashes.push(hashOf(key));
    used = end;
    return used >= CHUNK_BYTES;
  };
  const flush = async (): Promise<void> => {
    await full.written;
    const free = full.chunk;
    full = { chunk, written: awaitedLater(out.append(chunk.subarray(0, used))) };
    chunk = free;
    used = 0;
  };

  // Awaiting every row of a plain iterable would cost more than writing it.
  if (Symbol.iterator in rows) {
    for (const row of rows) if (add(row)) await flush();
  } else {
    for await (const row of rows) if (add(row)) await flush();
  }
  await flush();
  await full.written;
  return {
    offsets: await out.section(new Float64Array(offsets)),
    hashes: await out.section(new Int32Array(hashes)),
    slots: await out.section(slotsFor(hashes)),
  };
}

/** Holds a table's index, about 20 bytes a row, and reads the rows on demand. */
export class TableReader {
  private constructor(
    private readonly data: SectionReader,
    private readonly offsets: Float64Array,
    private readonly hashes: Int32Array,
    private readonly slots: Int32Array,
  ) {}

  static async load(data: SectionReader, layout: TableLayout): Promise<TableReader> {
    const [offsets, hashes, slots] = await Promise.all(
      [layout.offsets, layout.hashes, layout.slots].map((section) => data.read(section)),
    );
    return new TableReader(data, new Float64Array(offsets), new Int32Array(hashes), new Int32Array(slots));
  }

  /** The values of a table of bytes. Each has a buffer of its own, so that caching one keeps no other alive. */
  bytes(keys: readonly string[]): Promise<(Buffer | undefined)[]> {
    return this.get(keys, Buffer.allocUnsafeSlow, (row) => row.subarray(valueStart(row)));
  }

  /** The values of a table of JSON. */
  objects<Value>(keys: readonly number[]): Promise<(Value | undefined)[]> {
    return this.get(keys, scratch, parsed<Value>);
  }

  /** The keys and values of a table of bytes, in the order written. */
  async *scanBytes(): AsyncGenerator<readonly [string, Buffer]> {
    for await (const row of this.scan(this.hashes.keys())) yield [keyOf(row), row.subarray(valueStart(row))];
  }

  /** The keys and values of a table of JSON, in the order of their keys. */
  async *scanObjects<Value>(): AsyncGenerator<readonly [number, Value]> {
    const indexes = this.hashes.map((_, index) => index).sort((a, b) => this.hashes[a] - this.hashes[b]);
    for await (const row of this.scan(indexes)) yield [keyOf(row), parsed(row)];
  }

  private async get<Value>(
    keys: readonly Key[],
    allocate: (bytes: number) => Buffer,
    decode: (row: Buffer) => Value,
  ): Promise<(Value | undefined)[]> {
    const { slots, hashes } = this;
    const mask = slots.length - 1;
    const values = new Array<Value | undefined>(keys.length).fill(undefined);
    const slice = new TimeSlice();
    for (let asked = 0; asked < keys.length; asked++) {
      const key = keys[asked];
      const hash = hashOf(key);
      for (let slot = hash & mask; slots[slot] && !values[asked]; slot = (slot + 1) & mask) {
        if (hashes[slots[slot] - 1] !== hash) continue;
        const reading = this.read(slots[slot] - 1, allocate);
        const row = reading instanceof Promise ? await reading : reading;
        if (key === hash || key === keyOf(row)) values[asked] = decode(row);
      }
      if (slice.isDue()) await yieldToEventLoop();
    }
    return values;
  }

  private async *scan(indexes: Iterable<number>): AsyncGenerator<Buffer> {
    const slice = new TimeSlice();
    for (const index of indexes) {
      yield this.read(index, Buffer.allocUnsafe);
      if (slice.isDue()) await yieldToEventLoop();
    }
  }

  private read(index: number, allocate: (bytes: number) => Buffer): Buffer | Promise<Buffer> {
    const start = this.offsets[index];
    const bytes = this.offsets[index + 1] - start;
    if (bytes > CHUNK_BYTES) return this.readLarge(start, bytes);
    const row = this.data.readSmall(start, allocate(bytes));
    if (row.readUInt32LE() !== crc32(new Uint8Array(row.buffer, row.byteOffset + 4, bytes - 4))) {
      throw damaged(this.data.source);
    }
    return row;
  }

  private async readLarge(start: number, bytes: number): Promise<Buffer> {
    const row = Buffer.allocUnsafe(bytes);
    const checksum = this.data.readSmall(start, Buffer.allocUnsafe(4)).readUInt32LE();
    await this.data.verify({ start: start + 4, bytes: bytes - 4, checksum }, row.subarray(4));
    return row;
  }
}

const SCRATCH = Buffer.allocUnsafeSlow(CHUNK_BYTES);

/** Room for a row that is parsed before the next is read. */
function scratch(bytes: number): Buffer {
  return SCRATCH.subarray(0, bytes);
}

function valueStart(row: Buffer): number {
  return HEADER_BYTES + row.readUInt16LE(4);
}

function keyOf<K extends Key>(row: Buffer): K {
  return JSON.parse(row.toString("utf8", HEADER_BYTES, valueStart(row)));
}

function parsed<Value>(row: Buffer): Value {
  return JSON.parse(row.toString("utf8", valueStart(row)));
}

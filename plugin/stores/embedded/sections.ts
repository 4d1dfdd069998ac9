import { readSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { RevectorError } from "../../common/errors.js";
import { damaged, type StoreFile } from "./failures.js";
import { PRIVATE_FILE } from "./files.js";

/** A run of bytes in a file, with its CRC-32. */
export interface Section {
  start: number;
  bytes: number;
  checksum: number;
}

/** Checking this much holds the event loop for well under a millisecond. */
export const CHUNK_BYTES = 2 ** 19;

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Appends to a new file. */
export class SectionWriter {
  /** All that has been written. */
  readonly whole: Section = { start: 0, bytes: 0, checksum: 0 };

  private constructor(
    readonly file: FileHandle,
    private readonly signal?: AbortSignal,
  ) {}

  static async create(path: string, signal?: AbortSignal): Promise<SectionWriter> {
    return new SectionWriter(await open(path, "ax", PRIVATE_FILE), signal);
  }

  async append(bytes: Uint8Array): Promise<void> {
    this.signal?.throwIfAborted();
    if (bytes.length === 0) return;
    this.whole.bytes += bytes.length;
    this.whole.checksum = crc32(bytes, this.whole.checksum);
    await this.file.appendFile(bytes);
  }

  async section(array: ArrayBufferView): Promise<Section> {
    const bytes = bytesOf(array);
    const section = { start: this.whole.bytes, bytes: bytes.length, checksum: crc32(bytes) };
    await this.append(bytes);
    return section;
  }
}

/** Reads through a handle, so it goes on working when the file is removed. */
export class SectionReader {
  private failure?: unknown;
  private isClosed = false;

  private constructor(
    private readonly file: FileHandle,
    readonly source: StoreFile,
  ) {}

  static async open(source: StoreFile, bytes: number): Promise<SectionReader> {
    const file = await open(source.path);
    const { size } = await file.stat();
    if (size === bytes) return new SectionReader(file, source);
    await file.close();
    throw damaged(source, `has ${size} bytes instead of ${bytes}`);
  }

  /** Makes every later read fail. */
  refuse(failure: unknown): void {
    this.failure ??= failure;
  }

  assertUsable(): void {
    if (this.failure) throw this.failure;
    // Made afresh each time, because an error's stack keeps every object on it in memory.
    if (this.isClosed) throw new RevectorError("gone", `${this.source.subject} is no longer open.`);
  }

  /** Unchecked, and quicker than a trip to the thread pool. */
  readSmall(start: number, buffer: Buffer): Buffer {
    this.assertUsable();
    if (readSync(this.file.fd, buffer, 0, buffer.length, start) < buffer.length)
      throw damaged(this.source, "is cut short");
    return buffer;
  }

  async read(section: Section): Promise<ArrayBuffer> {
    const buffer = new ArrayBuffer(section.bytes);
    await this.verify(section, new Uint8Array(buffer));
    return buffer;
  }

  /** Checks a section, and leaves its bytes in `target` if one is given. */
  async verify(section: Section, target?: Uint8Array): Promise<void> {
    if ((await this.checksum(section, target)) !== section.checksum) throw damaged(this.source);
  }

  async checksum({ start, bytes }: Omit<Section, "checksum">, target?: Uint8Array): Promise<number> {
    const buffer = target ?? Buffer.allocUnsafe(Math.min(bytes, CHUNK_BYTES));
    let checksum = 0;
    for (let done = 0; done < bytes; ) {
      this.assertUsable();
      const at = target ? done : 0;
      const { bytesRead } = await this.file.read(buffer, at, Math.min(CHUNK_BYTES, bytes - done), start + done);
      if (bytesRead === 0) throw damaged(this.source, "is cut short");
      checksum = crc32(buffer.subarray(at, at + bytesRead), checksum);
      done += bytesRead;
    }
    return checksum;
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.file.close();
  }
}

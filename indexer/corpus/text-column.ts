import { GrowableArray, sharedArray } from "../numeric/shared-arrays.js";

const CHUNK_BYTES = 16 * 2 ** 20;

/** Texts as UTF-8 in shared memory: off the heap, and passed to a worker without a copy. */
export interface TextColumn {
  chunks: Uint8Array[];
  /** For each text: its chunk, first byte and end. */
  spans: Uint32Array;
}

const buffers = new WeakMap<Uint8Array, Buffer>();

export function textAt({ chunks, spans }: TextColumn, row: number): string {
  const [start, end] = [spans[3 * row + 1], spans[3 * row + 2]];
  if (start === end) return "";
  const chunk = chunks[spans[3 * row]];
  let buffer = buffers.get(chunk);
  if (!buffer) {
    buffer = Buffer.from(chunk.buffer);
    buffers.set(chunk, buffer);
  }
  return buffer.toString("utf8", start, end);
}

export function byteLengthAt({ spans }: TextColumn, row: number): number {
  return spans[3 * row + 2] - spans[3 * row + 1];
}

/** A column of these rows alone, which shares the bytes. */
export function pickTexts({ chunks, spans }: TextColumn, rows: ArrayLike<number>): TextColumn {
  const picked = sharedArray(Uint32Array, 3 * rows.length);
  for (let index = 0; index < picked.length; index++) picked[index] = spans[3 * rows[(index / 3) | 0] + (index % 3)];
  return { chunks, spans: picked };
}

export class TextColumnBuilder {
  private readonly chunks: Buffer[] = [];
  private readonly spans = new GrowableArray(Uint32Array);
  private used = 0;

  push(text: string): void {
    const mostBytes = 3 * text.length;
    let chunk = this.chunks.at(-1);
    if (!chunk || this.used + mostBytes > chunk.length) {
      const size = Math.min(CHUNK_BYTES, 2 * (chunk?.length ?? 2 ** 15));
      chunk = Buffer.from(new SharedArrayBuffer(Math.max(size, mostBytes)));
      this.chunks.push(chunk);
      this.used = 0;
    }
    const start = this.used;
    if (text) this.used += chunk.write(text, start);
    this.spans.push(this.chunks.length - 1);
    this.spans.push(start);
    this.spans.push(this.used);
  }

  build(): TextColumn {
    return { chunks: [...this.chunks], spans: this.spans.values };
  }
}

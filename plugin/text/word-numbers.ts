import { tokenize } from "./tokens.js";

/** Each byte in lower case, or 0 where it ends a word whatever stands around it. */
const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte > 127 ? byte : (/[a-z0-9'+#]/.exec(String.fromCharCode(byte).toLowerCase())?.[0].charCodeAt(0) ?? 0),
);
/** A slot of the hash table holds a run's two hashes, and the start and end of its word numbers in `pool`. */
const SLOT = 4;

/**
 * Numbers the words that `tokenize` gives, in the order first met. It works on bytes: each distinct run between ASCII
 * separators is decoded and tokenized once, and known by its 64-bit hash from then on.
 */
export class WordNumbers {
  readonly words: string[] = [];
  private readonly numbers = new Map<string, number>();
  private slots = new Int32Array(SLOT << 12);
  private runs = 0;
  /** Starts with a filler, so that an end of 0 marks a free slot. */
  private readonly pool = [0];
  private out = new Int32Array(0);
  private utf8 = Buffer.alloc(0);

  /** The word numbers of a string. The next call overwrites them. */
  encodeText(text: string): Int32Array {
    if (this.utf8.length < 3 * text.length) this.utf8 = Buffer.allocUnsafeSlow(6 * text.length);
    return this.encodeBytes(this.utf8, 0, this.utf8.write(text));
  }

  /** The word numbers of a stretch of UTF-8, up to `maxWords`. The next call overwrites them. */
  encodeBytes(bytes: Uint8Array, from: number, end: number, maxWords = Number.POSITIVE_INFINITY): Int32Array {
    let at = from;
    // No character gives more than two words for each of its bytes.
    if (this.out.length < 2 * (end - at)) this.out = new Int32Array(4 * (end - at));
    const { out, pool } = this;
    let count = 0;
    for (; at < end && count < maxWords; at++) {
      const start = at;
      let first = 0x811c9dc5 | 0;
      let second = 0;
      for (; at < end; at++) {
        const byte = FOLDED[bytes[at]];
        if (byte === 0) break;
        first = Math.imul(first ^ byte, 0x01000193);
        second = Math.imul(second + byte, 0x5bd1e995);
        second ^= second >>> 15;
      }
      if (at === start) continue;
      let slot = this.slotOf(first, second);
      if (this.slots[slot + 3] === 0)
        slot = this.insert(first, second, Buffer.from(bytes.buffer, bytes.byteOffset + start, at - start).toString());
      const last = this.slots[slot + 3];
      for (let index = this.slots[slot + 2]; index < last; index++) out[count++] = pool[index];
    }
    return out.subarray(0, Math.min(count, maxWords));
  }

  private slotOf(first: number, second: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = (second * SLOT) & mask;
    while (slots[slot + 3] !== 0 && (slots[slot] !== first || slots[slot + 1] !== second)) slot = (slot + SLOT) & mask;
    return slot;
  }

  private insert(first: number, second: number, run: string): number {
    if (++this.runs * 2 * SLOT > this.slots.length) this.grow();
    const start = this.pool.length;
    for (const word of tokenize(run)) {
      const number = this.numbers.get(word) ?? this.words.push(word) - 1;
      this.numbers.set(word, number);
      this.pool.push(number);
    }
    const slot = this.slotOf(first, second);
    this.fill(slot, first, second, start, this.pool.length);
    return slot;
  }

  private fill(slot: number, first: number, second: number, start: number, end: number): void {
    const { slots } = this;
    slots[slot] = first;
    slots[slot + 1] = second;
    slots[slot + 2] = start;
    slots[slot + 3] = end;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let slot = 0; slot < old.length; slot += SLOT) {
      if (old[slot + 3] === 0) continue;
      this.fill(this.slotOf(old[slot], old[slot + 1]), old[slot], old[slot + 1], old[slot + 2], old[slot + 3]);
    }
  }
}

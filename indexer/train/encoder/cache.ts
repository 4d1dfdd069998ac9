import { createHash } from "node:crypto";
import { hasCode } from "../../../plugin/common/errors.js";
import { quantiseUnit } from "../../../plugin/encoder/features.js";
import { type Encode, excerptOf, isSameModel } from "../../../plugin/encoder/model.js";
import { ENCODER, ENCODER_CACHE } from "../../../plugin/encoder/tables.js";
import { SINGLE_ROW } from "../../../plugin/generation/model-table.js";
import type { Snapshot } from "../../../plugin/stores/contract/store.js";

const VECTORS_PER_ROW = 1_000;

/** Encodes each distinct text once, and not at all if the previous generation did. */
export class VectorCache {
  readonly counts = { encoded: 0, reused: 0 };
  private readonly earlier = new Map<string, Int8Array>();
  /** Only these are stored, so the vector of a text that is gone goes too. */
  private readonly used = new Map<string, Int8Array>();

  constructor(
    private readonly encode: Encode,
    private readonly fingerprint: Float32Array,
  ) {}

  /** Takes over a generation's vectors, if the same model made them. What cannot be read is encoded again. */
  async adopt(previous: Snapshot): Promise<void> {
    const width = this.fingerprint.length;
    try {
      const [row] = await previous.rows(ENCODER.name, [SINGLE_ROW]);
      if (!row || !isSameModel(ENCODER.decode(row).fingerprint, this.fingerprint)) return;
      for await (const [, stored] of previous.scanRows(ENCODER_CACHE.name)) {
        const { hashes, bytes } = ENCODER_CACHE.decode(stored);
        for (const [index, hash] of hashes.entries())
          this.earlier.set(hash, bytes.subarray(index * width, (index + 1) * width));
      }
    } catch (error) {
      if (!hasCode(error, "damaged")) throw error;
    }
  }

  async vectorOf(text: string): Promise<Int8Array> {
    const hash = createHash("sha256").update(excerptOf(text)).digest().toString("base64", 0, 15);
    let bytes = this.used.get(hash);
    if (!bytes) {
      this.counts[this.earlier.has(hash) ? "reused" : "encoded"]++;
      bytes = this.earlier.get(hash) ?? quantiseUnit(await this.encode(text)).bytes;
      this.used.set(hash, bytes);
    }
    return bytes;
  }

  *rows(): Iterable<[number, { hashes: string[]; bytes: Int8Array }]> {
    const all = [...this.used];
    for (let first = 0; first < all.length; first += VECTORS_PER_ROW) {
      const row = all.slice(first, first + VECTORS_PER_ROW);
      const bytes = new Int8Array(row.length * this.fingerprint.length);
      for (const [index, [, vector]] of row.entries()) bytes.set(vector, index * vector.length);
      yield [first, { hashes: row.map(([hash]) => hash), bytes }];
    }
  }
}

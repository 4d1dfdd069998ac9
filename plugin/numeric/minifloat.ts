import { SMALLEST_BITS } from "./minifloat-bits.js";

/** The value that each byte stands for. The lowest stands for none. */
const VALUES = new Float32Array(
  Int32Array.from({ length: 256 }, (_, byte) => byte && (byte << 20) + SMALLEST_BITS).buffer,
);

export function fromMinifloat(byte: number): number {
  return VALUES[byte];
}

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** The nearest byte. A negative value becomes 0. */
export function toMinifloat(value: number): number {
  float[0] = Math.max(0, value);
  return Math.max(0, Math.min(255, (bits[0] + (1 << 19) - SMALLEST_BITS) >> 20));
}

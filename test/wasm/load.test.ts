import { expect, test } from "vitest";
import { loadKernel, loadKernelWith, reserve } from "../../plugin/wasm/load.js";

const array = [Float32Array, 16];
const arrays = { features: array, low: array, high: array, centre: array, weights: array };

test("a kernel loads only with an array for each of its globals, and no other", () => {
  const load = loadKernelWith("quadratic");
  expect(load(arrays).arrays.low).toHaveLength(16);
  const { low: _, ...fewer } = arrays;
  expect(() => load(fewer)).toThrow("differ in: low");
  expect(() => load({ ...arrays, middle: array })).toThrow("differ in: middle");
  expect(() => loadKernel("quadratic")).toThrow("differ in: ");
});

test("memory past 4 GiB is refused before any is taken", () => {
  const { memory } = loadKernel("matrices");
  expect(() => reserve(memory, 2 ** 32 + 1)).toThrow(expect.objectContaining({ code: "too-large" }));
  expect(() => loadKernelWith("quadratic")({ ...arrays, low: [Float32Array, 2 ** 30] })).toThrow("4 GiB");
  expect(memory.buffer.byteLength).toBeLessThan(2 ** 20);
});

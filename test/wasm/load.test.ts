import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { builtFile } from "../../plugin/common/built.js";
import { loadKernel, loadKernelWith, scratchKernel } from "../../plugin/wasm/load.js";

const array = [Float32Array, 16];
const exported = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(builtFile("kernels/trends.wasm"))));
const arrays = Object.fromEntries(exported.filter(({ kind }) => kind === "global").map(({ name }) => [name, array]));

test("a kernel loads only with an array for each of its globals, and no other", () => {
  const load = loadKernelWith("trends");
  expect(load(arrays).arrays.counts).toHaveLength(16);
  const { counts: _, ...fewer } = arrays;
  expect(() => load(fewer)).toThrow("differ in: counts");
  expect(() => load({ ...arrays, middle: array })).toThrow("differ in: middle");
  expect(() => loadKernel("trends")).toThrow("differ in: ");
});

test("memory past 4 GiB is refused before any is taken", () => {
  expect(() => loadKernel("distances", 2 ** 32 + 1)).toThrow(expect.objectContaining({ code: "too-large" }));
  expect(() => loadKernelWith("trends")({ ...arrays, counts: [Float32Array, 2 ** 30] })).toThrow("4 GiB");
});

test("a scratch kernel that needs more room detaches no buffer", () => {
  const scratch = scratchKernel("distances");
  const small = scratch(100);
  expect(scratch(50)).toBe(small);
  expect(scratch(2 ** 20).bytes.length).toBeGreaterThanOrEqual(2 ** 20);
  expect(small.bytes.length).toBeGreaterThanOrEqual(100);
});

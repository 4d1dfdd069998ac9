// Compiles each file directly under plugin/kernels/assembly to dist/kernels, unless it is up to date.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";

const SOURCES = "plugin/kernels/assembly";
const SHAPES = "plugin/kernels/shapes";
const FLAGS = ["-O3", "--noAssert", "--enable", "simd", "--runtime", "stub", "--use", "abort="];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const files = [SOURCES, SHAPES].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => join(folder, file)),
);
const newest = Math.max(...files.map(changedAt));

for (const file of readdirSync(SOURCES).filter((name) => name.endsWith(".ts"))) {
  const target = `dist/kernels/${basename(file, ".ts")}.wasm`;
  if (changedAt(target) > newest) continue;
  const { main } = await import("assemblyscript/asc");
  const { error } = await main([join(SOURCES, file), "--outFile", target, ...FLAGS], { stderr: process.stderr });
  if (error) throw error;
}

// Compiles each NAME.kernel.ts to dist/kernels/NAME.wasm, unless it is newer than all that it imports.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const SUFFIX = ".kernel.ts";
const FLAGS = ["-O3", "--noAssert", "--enable", "simd", "--runtime", "stub", "--use", "abort=", "--importMemory"];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function newestSource(file) {
  const imports = Array.from(readFileSync(file, "utf8").matchAll(/from "(\..*)"/g), ([, path]) => `${path}.ts`);
  return Math.max(changedAt(file), ...imports.map((path) => newestSource(join(dirname(file), path))));
}

const kernels = ["plugin", "indexer"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => file.endsWith(SUFFIX));
const targets = kernels.map((file) => `dist/kernels/${basename(file, SUFFIX)}.wasm`);
if (new Set(targets).size < targets.length) throw new Error("Two kernels have the same name.");

for (const [index, file] of kernels.entries()) {
  if (changedAt(targets[index]) > Math.max(newestSource(file), changedAt(new URL(import.meta.url)))) continue;
  const { main } = await import("assemblyscript/asc");
  const { error } = await main([file, "--outFile", targets[index], ...FLAGS], { stderr: process.stderr });
  if (error) throw error;
}

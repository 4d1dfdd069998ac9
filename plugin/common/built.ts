// Workers, kernels and the inspector load from `dist/`, also when the tests run the sources.

import { createRequire } from "node:module";
import { dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);

/** The path of a file that the build wrote under `dist/`. */
export function builtFile(path: string): string {
  return require.resolve(`#built/${path}`);
}

/** The built file of the module whose `import.meta.url` this is. A module that names itself survives a move. */
export function builtModule(url: string): string {
  const path = fileURLToPath(url);
  if (path.endsWith(".js")) return path;
  return builtFile(relative(dirname(require.resolve("revector/package.json")), path).replace(/ts$/, "js"));
}

import { createRequire } from "node:module";

/** The path of a file that the build wrote under `dist/`, found alike from the sources and from the package. */
export function builtFile(path: string): string {
  return createRequire(import.meta.url).resolve(`#built/${path}`);
}

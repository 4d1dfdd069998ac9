import { createRequire } from "node:module";
import type Database from "better-sqlite3";
import type { HierarchicalNSW } from "hnswlib-node";
import { RevectorError } from "../../common/errors.js";

// Loaded on first use, so that everything but the embedded store works where they were not built.
const require = createRequire(import.meta.url);

function load<Addon>(name: string, start: (exported: never) => Addon): Addon {
  try {
    return start(require(name) as never);
  } catch (cause) {
    throw new RevectorError(
      "invalid",
      `The embedded store needs the native addon ${name}, which is not built for Node ${process.version}. ` +
        `Install Python and a C++ compiler, then run "npm rebuild ${name} --ignore-scripts=false" ` +
        `(where npm asks for it, list ${name} under "allowScripts" in package.json). Or use --elasticsearch, which needs no addon.`,
      { cause },
    );
  }
}

export function sqlite(): typeof Database {
  return load("better-sqlite3", (Sqlite: typeof Database) => {
    // The package looks for its binary only when a database is opened.
    new Sqlite(":memory:").close();
    return Sqlite;
  });
}

/** Euclidean for every space: between unit vectors it gives the same order as the dot product. */
export function emptyGraph(dimensions: number): HierarchicalNSW {
  return load("hnswlib-node", (addon: typeof import("hnswlib-node")) => new addon.HierarchicalNSW("l2", dimensions));
}

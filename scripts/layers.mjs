// The direction of imports, types included, for dependency-cruiser. docs/architecture.md shows the same layout.

/** For each folder, its parts from the top down. A part may import only from the lines below its own. */
const LAYERS = {
  "": ["cli", "indexer server", "plugin"],
  "cli/": ["main.ts", "commands", "demo options", "output"],
  "plugin/": [
    "engine.ts",
    "serving",
    "inspect vectors",
    "recommend",
    "search",
    "explain domains encoder merchandising",
    "live",
    "ratings",
    "catalogue users",
    "journal api generation",
    "stores",
    "rows",
    "text numeric",
    "wasm",
    "common",
  ],
  "plugin/stores/": ["open.ts", "embedded elasticsearch", "contract"],
  "indexer/": [
    "reindex.ts evaluate export kibana backup",
    "migrate",
    "publish",
    "train live",
    "sources",
    "corpus",
    "numeric",
    "workers",
  ],
  "indexer/train/": ["train.ts", "recommend explain", "search ratings", "domains users", "shared", "encoder"],
};

const rules = Object.entries(LAYERS).flatMap(([folder, lines]) =>
  lines.flatMap((line, depth) =>
    line.split(" ").map((part) => ({
      name: `${folder}${part} imports only from below`,
      severity: "error",
      from: { path: `^${folder}${part}(/|$)` },
      to: {
        path: `^${folder}`,
        pathNot: `^${folder}(${[part, ...lines.slice(depth + 1)].join(" ").replaceAll(" ", "|")})(/|$)`,
      },
    })),
  ),
);

// Within a part, a subfolder never imports the files beside it.
const subfolders = {
  name: "a subfolder does not import from its parent",
  severity: "error",
  from: { path: "^((?:plugin|indexer|cli)/.+)/[^/]+/[^/]+$" },
  to: { path: "^$1/[^/]+$" },
};
const cycles = {
  name: "no two folders import each other",
  severity: "error",
  scope: "folder",
  from: {},
  to: { circular: true },
};

export default {
  forbidden: [...rules, subfolders, cycles],
  options: { parser: "swc", includeOnly: "^(cli|indexer|server|plugin)/", exclude: "[.]tsx$" },
};

import { type FeatureName, READS, WRITES } from "../features.js";
import type { Row } from "../trial.js";
import { backup, exportLists } from "./commands.js";
import { busy, largest, swap } from "./disturbed.js";
import { filters, timed } from "./features.js";
import { growth, limit } from "./growth.js";
import { PEERS } from "./peers.js";
import { eventMemory, express, knn, memory, ready } from "./serving.js";
import { publish, reindex, stack } from "./training.js";

function timedAll(features: object): Record<string, Row> {
  return Object.fromEntries(Object.keys(features).map((name) => [name, timed(name as FeatureName)]));
}

/** In the order that they run. From `busy` on they write, and so change the store that the others read. */
export const ROWS: Record<string, Row> = {
  reindex,
  stack,
  publish,
  ...timedAll(READS),
  filters,
  growth,
  export: exportLists,
  knn,
  express,
  ready,
  memory,
  swap,
  busy,
  largest,
  "event-memory": eventMemory,
  ...timedAll(WRITES),
  backup,
  limit,
};

/** A peer's name adds its comparison to the rows of features. */
const peers = [...new Set(Object.values(PEERS).flatMap((each) => each.map(({ name }) => name)))];
export const NAMES = [...Object.keys(ROWS), ...peers];

/** Names that stand for several. */
export const GROUPS: Record<string, string[]> = {
  all: NAMES.filter((name) => name !== "limit"),
  reads: Object.keys(READS).filter((name) => !name.includes("-")),
  filtered: Object.keys(READS).filter((name) => name.includes("-")),
  writes: Object.keys(WRITES),
  peers,
  none: [],
};

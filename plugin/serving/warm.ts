import type { Items } from "../catalogue/items.js";
import { inSlices } from "../common/async.js";
import { ITEM_REVIEWS } from "../explain/item-reviews.js";
import type { Table } from "../generation/table.js";
import { loadRanker } from "../recommend/context.js";
import { LINKS, TRENDS } from "../recommend/model.js";
import { DENSE_FEATURES, loadSearch, TERMS } from "../search/model.js";

/** Of each table. Both generations' caches are in memory until the switch. */
const MOST_ROWS = 5_000;
const ROWS_AT_ONCE = 50;

function first<Value>(values: Iterable<Value>): Value[] {
  const taken: Value[] = [];
  for (const value of values) if (taken.push(value) === MOST_ROWS) break;
  return taken;
}

/** Loads a new generation's models, and the rows that were last asked of the one that it will replace. */
export async function warm({ generation, numbers }: Items, old: Items): Promise<void> {
  await generation.once(loadRanker);
  await generation.once(loadSearch);
  const renumbered = (part: Table<object> | "items"): number[] =>
    first(old.generation.cachedKeys(part)).flatMap((item) => numbers.get(old.ids[item as number]) ?? []);
  const read = <Key>(keys: Key[], some: (keys: Key[]) => Promise<unknown>): Promise<unknown> =>
    inSlices(keys.length, ROWS_AT_ONCE, (start, end) => some(keys.slice(start, end)).then(() => []));
  for (const table of [TRENDS, TERMS]) {
    await read(first(old.generation.cachedKeys(table)), (keys) => generation.read<object>(table, keys));
  }
  for (const table of [LINKS, ITEM_REVIEWS, DENSE_FEATURES])
    await read(renumbered(table), (keys) => generation.read<object>(table, keys));
  await read(renumbered("items"), (keys) => generation.records("items", keys));
}

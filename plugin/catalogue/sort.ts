import { type Sort, sortKeysOf } from "../api/facets.js";
import { groupRows } from "../numeric/groups.js";
import type { Catalogue } from "./catalogue.js";
import type { Column } from "./column.js";
import { NUMBER_KEYS, TEXT_KEYS } from "./keys.js";

/**
 * Each item's rank by the first of its values in that direction. Stray texts among numbers or dates, such as a price
 * "on request", follow them in both directions, and items without a value come last.
 */
function ranksOf(column: Column, items: Int32Array, descending: boolean): Int32Array {
  const { starts, ends, ids, codeOf, values } = column;
  const reversed = column.codesIn(NUMBER_KEYS)[1] || column.codesIn(TEXT_KEYS)[0] || values.length;
  const ranks = new Int32Array(items.length).fill(values.length);
  for (let index = 0; index < items.length; index++) {
    for (let at = starts[items[index]]; at < ends[items[index]]; at++) {
      const code = codeOf[ids[at]];
      const rank = descending && code < reversed ? reversed - 1 - code : code;
      ranks[index] = Math.min(ranks[index], rank);
    }
  }
  return ranks;
}

/** The items in the asked order, by one stable counting sort for each key. Ties keep the order that they came in. */
export async function sortItems(catalogue: Catalogue, matching: ArrayLike<number>, sort: Sort): Promise<Int32Array> {
  const keys = sortKeysOf(sort);
  const columns = await catalogue.columns(keys.map(({ attribute }) => attribute));
  return keys.reduceRight((items, { attribute, descending }) => {
    const column = columns.get(attribute) as Column;
    const { rows } = groupRows(ranksOf(column, items, descending), column.values.length + 1);
    for (let index = 0; index < rows.length; index++) rows[index] = items[rows[index]];
    return rows;
  }, new Int32Array(matching) as Int32Array);
}

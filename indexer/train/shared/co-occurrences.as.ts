// Walks the pairs of rows that stand near each other in one history, item by item. A bounded window keeps the work
// linear however long a history is. The rows are laid out history by history, each oldest first.

import { float, int } from "../../../plugin/wasm/arrays.as";

/** By row: its history or −1, its item, and its day or NaN. */
export let users: usize = 0;
export let items: usize = 0;
export let days: usize = 0;
/** Where each history starts, and the rows grouped by item. */
export let userStarts: usize = 0;
export let itemStarts: usize = 0;
export let itemRows: usize = 0;

/**
 * For each row of the item, calls `start(row, historyLength)` and then `pair(otherItem, steps, daysApart)` for each row
 * within `window` steps, itself included. `Counter` is a class without fields, so that its methods are inlined.
 */
export function walkWindows<Counter>(item: i32, window: i32): void {
  const counter = changetype<Counter>(0);
  for (let at = int(itemStarts, item); at < int(itemStarts, item + 1); at++) {
    const row = int(itemRows, at);
    const user = int(users, row);
    if (user < 0) continue;
    const start = int(userStarts, user);
    const end = int(userStarts, user + 1);
    const day = float(days, row);
    inline.always(counter.start(row, end - start));
    for (let other = max(start, row - window), last = min(end - 1, row + window); other <= last; other++)
      inline.always(counter.pair(int(items, other), other - row, abs(float(days, other) - day)));
  }
}

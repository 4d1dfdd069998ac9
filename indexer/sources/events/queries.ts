import { LIMITS } from "../../../plugin/common/limits.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import { Ids } from "../columns/cells.js";

/** A search log repeats itself and has a long tail, so this many of each teach about as much as all of them. */
const MOST = { queries: 2_000_000, pairs: 10_000_000, requests: 200_000 };

export interface EventRequest {
  text: string;
  item: number;
}

/** The searches that led to events. */
export class Queries {
  private readonly texts = new Ids();
  private readonly rows = new GrowableArray(Int32Array);
  private readonly numbers = new GrowableArray(Int32Array);

  note(row: number, query: string): void {
    const text = query.trim().slice(0, LIMITS.queryLength);
    const number = this.texts.list.length < MOST.queries ? this.texts.add(text) : this.texts.find(text);
    if (!text || number === undefined) return;
    this.rows.push(row);
    this.numbers.push(number);
  }

  /** Each pair of a query and an item once, the most frequent first. `itemOf` is −1 for a row that was dropped. */
  requests(itemOf: (row: number) => number): EventRequest[] {
    const counts = new Map<number, number>();
    for (const [index, row] of this.rows.values.entries()) {
      const pair = itemOf(row) * MOST.queries + this.numbers.at(index);
      if (pair >= 0 && (counts.size < MOST.pairs || counts.has(pair))) counts.set(pair, (counts.get(pair) ?? 0) + 1);
    }
    return [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST.requests)
      .map(([pair]) => ({ text: this.texts.list[pair % MOST.queries], item: Math.floor(pair / MOST.queries) }));
  }
}

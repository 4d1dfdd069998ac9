// Shops import reviews, or type them in for customers, under one address of their own. Taken as a user, that address
// would keep one review of each item, and link items that have nothing to do with each other.

import { isGuest } from "../../../plugin/rows/review.js";
import { plainName } from "../../../plugin/rows/values.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import { Ids } from "../columns/cells.js";
import type { ReviewRowsBuilder } from "./rows.js";

/** One person signs as Ann, Ann B. and A. Brown. */
function areManyPeople(names: string[]): boolean {
  const plain = new Set(names.filter((name) => !isGuest(name)).map(plainName));
  return plain.size >= 5 || new Set([...plain].map((name) => name[0])).size >= 3;
}

/** Collects the names that each e-mail address of one source goes with. */
export class SharedAddresses {
  private readonly names = new Ids();
  private readonly rows = new GrowableArray(Int32Array);
  private readonly nameOfRow = new GrowableArray(Int32Array);

  note(row: number, user: string, name: string): void {
    if (user === name) return;
    this.rows.push(row);
    this.nameOfRow.push(this.names.add(name));
  }

  /** Makes each name under a shared address a user of its own, `Name <address>`. Returns how many rows that changed. */
  split(builder: ReviewRowsBuilder): number {
    const [rows, nameOfRow] = [this.rows.values, this.nameOfRow.values];
    const namesByAddress = new Map<string | undefined, string[]>();
    for (const [index, row] of rows.entries()) {
      const names = namesByAddress.get(builder.userAt(row)) ?? [];
      names.push(this.names.list[nameOfRow[index]]);
      namesByAddress.set(builder.userAt(row), names);
    }
    const busy = [...namesByAddress].filter(([, names]) => names.length >= 3);
    const shared = new Set(busy.filter(([, names]) => areManyPeople(names)).map(([address]) => address));
    // Where most addresses have many names, the column holds something else, such as books' authors.
    if (shared.size > 3 && 2 * shared.size > busy.length) return 0;
    let changed = 0;
    for (const [index, row] of rows.entries()) {
      const [address, name] = [builder.userAt(row), this.names.list[nameOfRow[index]]];
      if (!shared.has(address)) continue;
      builder.setUser(row, isGuest(name) ? undefined : `${name} <${address}>`);
      changed++;
    }
    return changed;
  }
}

// What every list does with its call: finds the item that it names, and cuts a page from an order.

import type { Catalogue } from "../catalogue/catalogue.js";
import { TimeSlice, yieldToEventLoop } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import type { AttributeValue } from "../rows/attributes.js";

export function knownItem(catalogue: Catalogue, id: string): number {
  const item = catalogue.numberOf(id);
  if (item < 0) throw new RevectorError("not-found", `There is no item ${JSON.stringify(id)}.`);
  return item;
}

/**
 * The `maxPer` rule, as a function that admits items one by one while each of their values has room. An item
 * without the attribute always has room.
 */
async function quota(catalogue: Catalogue, maxPer: Record<string, number>): Promise<(item: number) => boolean> {
  const rules = await Promise.all(
    Object.entries(maxPer).map(async ([attribute, most]) => ({
      most,
      valuesOf: await catalogue.valuesOf(attribute),
      used: new Map<AttributeValue, number>(),
    })),
  );
  return (item) => {
    if (rules.some(({ most, valuesOf, used }) => valuesOf(item).some((value) => used.get(value) === most)))
      return false;
    for (const { valuesOf, used } of rules) {
      for (const value of new Set(valuesOf(item))) used.set(value, (used.get(value) ?? 0) + 1);
    }
    return true;
  };
}

/** Reads `order` only as far as the page needs. */
export async function pageOf<Listed extends { item: number }>(
  catalogue: Catalogue,
  order: Iterable<Listed>,
  { maxPer, offset, limit }: { maxPer?: Record<string, number>; offset: number; limit: number },
): Promise<Listed[]> {
  const admits = maxPer && (await quota(catalogue, maxPer));
  const page: Listed[] = [];
  let skipped = 0;
  const pace = new TimeSlice();
  for (const entry of order) {
    if (pace.isDue()) await yieldToEventLoop();
    if ((admits && !admits(entry.item)) || skipped++ < offset) continue;
    if (page.push(entry) === limit) break;
  }
  return page;
}

import type { AttributeValue } from "../stores/store.js";
import type { Catalogue } from "../view.js";

/**
 * The `maxPer` rule, as a function that admits items one by one while each of their values has room. An item
 * without the attribute always has room.
 */
export async function quota(catalogue: Catalogue, maxPer: Record<string, number>): Promise<(item: number) => boolean> {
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

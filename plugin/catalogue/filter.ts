import type { Condition, Filter, Operators } from "../api/filter.js";
import { type AttributeValue, toValue } from "../rows/attributes.js";

type Test = (value: AttributeValue) => boolean;

/** A fresh mask of the items that have a value of the attribute which passes the test. */
type Having = (attribute: string, test: Test) => Uint8Array;

function isOneOf(values: readonly AttributeValue[]): Test {
  // The catalogue's "12.50" is stored as a number, so a filter's must read the same way.
  const wanted = new Set(values.flatMap((value) => [`${value}`, `${toValue(`${value}`)}`]));
  return (value) => wanted.has(String(value));
}

/** Numbers compare as numbers and text (such as an ISO date) as text. Across the two, the answer is NaN. */
function compare(value: AttributeValue, bound: number | string): number {
  if (typeof value === "number") return bound === "" ? Number.NaN : value - Number(bound);
  if (typeof value !== "string" || typeof bound !== "string") return Number.NaN;
  return value < bound ? -1 : Number(value > bound);
}

function isWithin({ gt, gte, lt, lte }: Operators): Test {
  return (value) =>
    (gt === undefined || compare(value, gt) > 0) &&
    (gte === undefined || compare(value, gte) >= 0) &&
    (lt === undefined || compare(value, lt) < 0) &&
    (lte === undefined || compare(value, lte) <= 0);
}

function invert(mask: Uint8Array): Uint8Array {
  for (let item = 0; item < mask.length; item++) mask[item] ^= 1;
  return mask;
}

/** Clears in `mask` every item that `other` lacks. */
export function intersect(mask: Uint8Array, other: Uint8Array): Uint8Array {
  for (let item = 0; item < mask.length; item++) mask[item] &= other[item];
  return mask;
}

/** The attributes that a filter names. */
export function attributesOf({ and = [], or = [], not, ...conditions }: Filter): string[] {
  return [...Object.keys(conditions), ...[...and, ...or, ...(not ? [not] : [])].flatMap(attributesOf)];
}

/** A mask of the items, of which there are `size`, that pass the filter. */
export function evaluateFilter(filter: Filter, size: number, having: Having): Uint8Array {
  const everything = (): Uint8Array => new Uint8Array(size).fill(1);

  function meeting(attribute: string, condition: Condition): Uint8Array {
    if (typeof condition !== "object" || Array.isArray(condition))
      return having(attribute, isOneOf([condition].flat()));
    const { anyOf, allOf = [], exists, not, ...range } = condition;
    const mask = everything();
    if (anyOf) intersect(mask, meeting(attribute, anyOf));
    for (const value of allOf) intersect(mask, meeting(attribute, value));
    if (Object.values(range).some((bound) => bound !== undefined)) intersect(mask, having(attribute, isWithin(range)));
    if (exists !== undefined) {
      const present = having(attribute, () => true);
      intersect(mask, exists ? present : invert(present));
    }
    return not === undefined ? mask : intersect(mask, invert(meeting(attribute, not)));
  }

  function passing({ and = [], or, not, ...conditions }: Filter): Uint8Array {
    const mask = everything();
    for (const [attribute, condition] of Object.entries(conditions)) {
      intersect(mask, meeting(attribute, condition as Condition));
    }
    for (const part of and) intersect(mask, passing(part));
    if (or) intersect(mask, invert(passing({ and: or.map((part) => ({ not: part })) })));
    return not ? intersect(mask, invert(passing(not))) : mask;
  }

  return passing(filter);
}

// Evaluates a filter: each condition becomes ranges of its column's codes and then a set of items, and the sets combine.

import type { Condition, Filter, Operators } from "../api/filter.js";
import { RevectorError } from "../common/errors.js";
import { ItemSet } from "../numeric/item-set.js";
import { type AttributeValue, toValue } from "../rows/attributes.js";
import { readTime } from "../rows/time.js";
import { quoted } from "../rows/values.js";
import type { Column } from "./column.js";
import { DATE_KEYS, datesIn, type KeySpan, NUMBER_KEYS, spanOf, TEXT_KEYS, textKeyOf } from "./keys.js";
import type { CodeRange } from "./postings.js";

type Bound = "gt" | "gte" | "lt" | "lte";

/** The codes that equal a value, as it stands or as a catalogue's cell would be read: "12.50" is stored as a number. */
function codesEqualTo(column: Column, value: AttributeValue): CodeRange[] {
  return [...new Set([value, `${value}`, toValue(`${value}`)])].map((each) => column.codesIn(spanOf(each)));
}

function withoutRepeats<Value>(values: readonly Value[]): Value[] {
  return [...new Map(values.map((value) => [String(value), value])).values()];
}

/** A year, a month, a day or an instant as ISO text, or undefined. */
function periodOf(bound: string): string | undefined {
  if (/^\d{4}(?:-(?:0[1-9]|1[0-2]))?$/.test(bound)) return bound;
  const read = readTime(bound);
  const times = (typeof read === "object" && !("count" in read) ? Object.values(read) : [read]).filter(Number.isFinite);
  if (times.length !== 1) return undefined;
  return new Date(times[0] as number).toISOString().slice(0, bound.includes(":") ? undefined : 10);
}

/** Reads a bound as the kind of value that the attribute holds. One that could match nothing is refused. */
function readBound(attribute: string, column: Column, bound: number | string): { kind: KeySpan; span: KeySpan } {
  const holds = (kind: KeySpan): boolean => column.holds(column.codesIn(kind));
  const [numbers, dates] = [holds(NUMBER_KEYS), holds(DATE_KEYS)];
  const value = typeof bound === "string" ? toValue(bound) : bound;
  if (typeof value === "number" && numbers) return { kind: NUMBER_KEYS, span: spanOf(value) };
  const period = dates && periodOf(`${bound}`.trim());
  if (period) return { kind: DATE_KEYS, span: datesIn(period) };
  if (typeof value === "string" && value && !numbers && !dates)
    return { kind: TEXT_KEYS, span: [textKeyOf(value), textKeyOf(value)] };
  const held = numbers ? "numbers" : dates ? "dates, such as 2024-01-31" : "text";
  throw new RevectorError("invalid", `filter: ${quoted(bound)} is no bound for "${attribute}", which holds ${held}.`);
}

function codesWithin(attribute: string, column: Column, bounds: [Bound, number | string][]): CodeRange {
  if (!column.holds([0, column.values.length])) return [0, 0];
  let [from, to] = [0, column.values.length];
  for (const [operator, bound] of bounds) {
    const { kind, span } = readBound(attribute, column, bound);
    const [[first, last], [start, end]] = [column.codesIn(kind), column.codesIn(span)];
    from = Math.max(from, { gt: end, gte: start, lt: first, lte: first }[operator]);
    to = Math.min(to, { gt: last, gte: last, lt: start, lte: end }[operator]);
  }
  return [from, Math.max(from, to)];
}

/** The attributes that a filter names. */
export function attributesOf({ and = [], or = [], not, ...conditions }: Filter): string[] {
  return [...Object.keys(conditions), ...[...and, ...or, ...(not ? [not] : [])].flatMap(attributesOf)];
}

/** The items below `itemCount` that pass the filter, listed or not. */
export function evaluateFilter(filter: Filter, itemCount: number, columns: ReadonlyMap<string, Column>): ItemSet {
  const inAll = (sets: ItemSet[]): ItemSet =>
    sets.length > 0 ? sets.reduce((all, set) => all.intersect(set)) : ItemSet.all(itemCount);

  function meeting(attribute: string, condition: Condition): ItemSet {
    const column = columns.get(attribute) as Column;
    const operators =
      typeof condition !== "object" || Array.isArray(condition) ? { anyOf: [condition].flat() } : condition;
    const { anyOf, allOf = [], exists, not, ...range }: Operators = operators;
    const bounds = Object.entries(range).filter(([, bound]) => bound !== undefined) as [Bound, number | string][];
    const codesOf = (value: AttributeValue): CodeRange[] => codesEqualTo(column, value);
    const having = (ranges: CodeRange[]): ItemSet => column.itemsWith(withoutRepeats(ranges), itemCount);
    const sets: ItemSet[] = [];
    if (anyOf) sets.push(having(anyOf.flatMap(codesOf)));
    // One at a time: there can be thousands.
    for (const ranges of withoutRepeats(allOf.map(codesOf))) sets.push(inAll([...sets.splice(0), having(ranges)]));
    if (bounds.length > 0) sets.push(having([codesWithin(attribute, column, bounds)]));
    if (exists !== undefined) {
      const present = having([[0, column.values.length]]);
      sets.push(exists ? present : present.invert());
    }
    if (not !== undefined) sets.push(meeting(attribute, not).invert());
    return inAll(sets);
  }

  function passing({ and = [], or, not, ...conditions }: Filter): ItemSet {
    return inAll([
      ...Object.entries(conditions).map(([attribute, condition]) => meeting(attribute, condition as Condition)),
      ...and.map(passing),
      ...(or ? [or.reduce((any, part) => any.addBits(passing(part).bits), new ItemSet(itemCount))] : []),
      ...(not ? [passing(not).invert()] : []),
    ]);
  }

  return passing(filter);
}

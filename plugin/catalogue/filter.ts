// Evaluates a filter on the columns' postings. Each condition gives a bit set of items, so its cost is that of the
// items which meet it, and conditions combine 32 items at a time.

import type { Condition, Filter, Operators } from "../api/filter.js";
import { RevectorError } from "../common/errors.js";
import { type AttributeValue, toValue } from "../rows/attributes.js";
import { readTime } from "../rows/time.js";
import { quoted } from "../rows/values.js";
import type { CodeRange, Column } from "./column.js";
import { DATE_KEYS, datesIn, type KeySpan, NUMBER_KEYS, spanOf, TEXT_KEYS, textKeyOf } from "./keys.js";

type BitSet = Int32Array;
type Bound = "gt" | "gte" | "lt" | "lte";

function invert(bits: BitSet): BitSet {
  for (let word = 0; word < bits.length; word++) bits[word] = ~bits[word];
  return bits;
}

function intersect(bits: BitSet, other: BitSet): void {
  for (let word = 0; word < bits.length; word++) bits[word] &= other[word];
}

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
  const holds = (kind: KeySpan): boolean => column.itemsWith(column.codesIn(kind)).length > 0;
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
  if (column.items.length === 0) return [0, 0];
  let [from, to] = [0, column.values.length];
  for (const [operator, bound] of bounds) {
    const { kind, span } = readBound(attribute, column, bound);
    const [[first, last], [start, end]] = [column.codesIn(kind), column.codesIn(span)];
    from = Math.max(from, { gt: end, gte: start, lt: first, lte: first }[operator]);
    to = Math.min(to, { gt: last, gte: last, lt: start, lte: end }[operator]);
  }
  return [from, to];
}

/** The attributes that a filter names. */
export function attributesOf({ and = [], or = [], not, ...conditions }: Filter): string[] {
  return [...Object.keys(conditions), ...[...and, ...or, ...(not ? [not] : [])].flatMap(attributesOf)];
}

/** A mask of the items that have a 1 in `listed` and pass the filter. */
export function evaluateFilter(filter: Filter, listed: Uint8Array, columns: ReadonlyMap<string, Column>): Uint8Array {
  const nothing = (): BitSet => new Int32Array(Math.ceil(listed.length / 32));

  function having(column: Column, ranges: CodeRange[]): BitSet {
    const bits = nothing();
    for (const range of withoutRepeats(ranges)) {
      const items = column.itemsWith(range);
      for (let index = 0; index < items.length; index++) bits[items[index] >> 5] |= 1 << items[index];
    }
    return bits;
  }

  function meeting(attribute: string, condition: Condition): BitSet {
    const column = columns.get(attribute) as Column;
    const operators =
      typeof condition !== "object" || Array.isArray(condition) ? { anyOf: [condition].flat() } : condition;
    const { anyOf, allOf = [], exists, not, ...range }: Operators = operators;
    const bounds = Object.entries(range).filter(([, bound]) => bound !== undefined) as [Bound, number | string][];
    const codesOf = (value: AttributeValue): CodeRange[] => codesEqualTo(column, value);
    const bits = invert(nothing());
    if (anyOf) intersect(bits, having(column, anyOf.flatMap(codesOf)));
    for (const ranges of withoutRepeats(allOf.map(codesOf))) intersect(bits, having(column, ranges));
    if (bounds.length > 0) intersect(bits, having(column, [codesWithin(attribute, column, bounds)]));
    if (exists !== undefined) {
      const present = having(column, [[0, column.values.length]]);
      intersect(bits, exists ? present : invert(present));
    }
    if (not !== undefined) intersect(bits, invert(meeting(attribute, not)));
    return bits;
  }

  function passing({ and = [], or, not, ...conditions }: Filter): BitSet {
    const bits = invert(nothing());
    for (const [attribute, condition] of Object.entries(conditions)) {
      intersect(bits, meeting(attribute, condition as Condition));
    }
    for (const part of and) intersect(bits, passing(part));
    if (or) intersect(bits, invert(passing({ and: or.map((part) => ({ not: part })) })));
    if (not) intersect(bits, invert(passing(not)));
    return bits;
  }

  const mask = new Uint8Array(listed.length);
  passing(filter).forEach((word, index) => {
    for (let left = word; left !== 0; left &= left - 1) {
      const item = 32 * index + 31 - Math.clz32(left & -left);
      mask[item] = listed[item];
    }
  });
  return mask;
}

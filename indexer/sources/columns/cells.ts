import { LIMITS } from "../../../plugin/common/limits.js";
import { isBlank, quoted } from "../../../plugin/rows/values.js";

/** Thrown to reject a row. It does not extend Error, because a stack trace costs more than parsing the row. */
export class BadCell {
  constructor(
    readonly field: string,
    readonly problem: string,
  ) {}
}

/** V8 copies a shorter substring, and makes a longer one point into its parent. */
const SHORTEST_SLICE = 13;
const ROUNDED_BY_SPREADSHEET = /^\d[.,]\d+E\+\d\d$/i;
const RATING =
  /^([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)\s{0,3}(?:(?:\/|out of)\s{0,3}\d+)?\s{0,3}(?:stars?|★|%)?$/i;
const RATING_WORD =
  /\b(?:rat(?:ed|ing)|score|out of|points?\b|st[aej]{1,2}r|stell|estrel|gwiazd)|[ée]toile|зв[её]зд|[★⭐星点]/i;
const UNRATED = /^(?:unrated|not rated|no rating)$/i;

/** Unwraps a list of one, which Elasticsearch treats as the value itself. */
export function single(value: unknown): unknown {
  return Array.isArray(value) && value.length <= 1 ? value[0] : value;
}

/** Wraps a function of a cell so that it runs once for equal cells in a row, such as those of one order's lines. */
export function oncePerRun<Value>(read: (cell: unknown) => Value): (cell: unknown) => Value {
  let lastCell: unknown = Number.NaN;
  let lastValue: Value;
  return (cell) => {
    if (cell !== lastCell || typeof cell === "object") {
      lastValue = read(cell);
      lastCell = cell;
    }
    return lastValue;
  };
}

/** pandas writes 17850 as 17850.0 in any column that has gaps. */
export function withoutPoint(text: string): string {
  return text.endsWith(".0") && /^-?\d+\.0$/.test(text) ? text.slice(0, -2) : text;
}

/** An id as it was typed, without spaces around it. Empty where the cell is. */
export function toId(cell: unknown, field: string): string {
  const value = single(cell) ?? "";
  if (typeof value === "string") {
    if (value.length > LIMITS.idLength) throw new BadCell(field, `is past the idLength limit of ${LIMITS.idLength}`);
    if (value[value.length - 3] !== "+" || !ROUNDED_BY_SPREADSHEET.test(value)) return withoutPoint(value.trim());
  } else if (typeof value === "bigint") return toId(String(value), field);
  else if (typeof value !== "number") throw new BadCell(field, `${quoted(value)} is not an id`);
  else if (Number.isNaN(value)) return "";
  else if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  throw new BadCell(field, `${quoted(value)} is a long id that has lost digits. Export the column as text`);
}

export function requiredId(cell: unknown, field: string): string {
  const id = toId(cell, field);
  if (!id) throw new BadCell(field, "is empty");
  return id;
}

/** The smaller of the numbers in "Rated 2 stars out of 5". Some languages put the top of the scale first. */
function ratingInWords(text: string): number {
  const numbers = text.match(/\d+(?:[.,]\d+)?/g)?.map((digits) => Number(digits.replace(",", "."))) ?? [];
  const isRating = numbers.length === 1 || (numbers.length === 2 && [5, 10, 20, 100].includes(Math.max(...numbers)));
  return isRating && RATING_WORD.test(text) ? Math.min(...numbers) : Number.NaN;
}

/** NaN where the cell is empty, which means "not rated". Adding 0 turns −0 into 0. */
export function toRating(cell: unknown): number {
  const value = single(cell) ?? "";
  if (typeof value === "bigint" || (typeof value === "number" && Math.abs(value) !== Number.POSITIVE_INFINITY)) {
    return Number(value) + 0;
  }
  if (typeof value === "string" && value.length < 60) {
    const text = value.normalize("NFKC").replace("−", "-").trim();
    if (isBlank(text) || UNRATED.test(text)) return Number.NaN;
    if (/^★+☆*$/.test(text)) return text.lastIndexOf("★") + 1;
    const rating = Number(RATING.exec(text)?.[1].replace(",", ".") ?? ratingInWords(text));
    if (Number.isFinite(rating)) return rating + 0;
  }
  throw new BadCell("rating", `${quoted(value)} is not a number`);
}

/** Text as written. The parts of a list become paragraphs. */
export function toText(cell: unknown, field: string): string {
  if (typeof cell === "string") return cell;
  if (cell === undefined || cell === null) return "";
  const parts = [cell].flat().filter((part) => part !== undefined && part !== null && !Number.isNaN(part));
  if (parts.some((part) => typeof part === "object")) throw new BadCell(field, `${quoted(cell)} is not text`);
  return parts.join("\n");
}

/** Copies a string. V8 keeps a whole block of the file in memory for as long as any substring of it lives. */
export function detached(text: string): string {
  return text.length < SHORTEST_SLICE ? text : JSON.parse(JSON.stringify(text));
}

/** Numbers ids in the order in which they first appear. */
export class Ids {
  readonly list: string[] = [];
  private readonly numbers = new Map<string, number>();

  find(id: string): number | undefined {
    return this.numbers.get(id);
  }

  add(id: string): number {
    const known = this.numbers.get(id);
    if (known !== undefined) return known;
    const own = detached(id);
    this.numbers.set(own, this.list.length);
    return this.list.push(own) - 1;
  }
}

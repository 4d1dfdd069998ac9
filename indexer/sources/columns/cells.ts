import { LIMITS } from "../../../plugin/common/limits.js";
import { quoted } from "../../../plugin/rows/values.js";

/** Thrown to reject a row. It does not extend Error, because a stack trace costs more than parsing the row. */
export class BadCell {
  constructor(
    readonly field: string,
    readonly problem: string,
  ) {}
}

const SHORTEST_SLICE = 13;
const ROUNDED_BY_SPREADSHEET = /^\d[.,]\d+E\+\d\d$/i;
const RATING = /^([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)\s*(?:(?:\/|out of)\s*\d+)?\s*(?:stars?|★|%)?$/i;

/** Unwraps a list of one, which Elasticsearch treats as the value itself. */
export function single(value: unknown): unknown {
  return Array.isArray(value) && value.length <= 1 ? value[0] : value;
}

/** An id as it was typed, without spaces around it. Empty where the cell is. */
export function toId(cell: unknown, field: string): string {
  const value = single(cell) ?? "";
  if (typeof value === "string") {
    if (value.length > LIMITS.idLength) throw new BadCell(field, `is past the idLength limit of ${LIMITS.idLength}`);
    if (!ROUNDED_BY_SPREADSHEET.test(value)) return value.trim();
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

export function toRating(cell: unknown): number {
  const value = single(cell) ?? "";
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;
  if (typeof value === "string" && value.length < 40) {
    const text = value.normalize("NFKC").replace("−", "-").trim();
    if (!text) throw new BadCell("rating", "is empty");
    const rating = Number(RATING.exec(text)?.[1].replace(",", "."));
    if (Number.isFinite(rating)) return rating + 0;
    if (/^★+☆*$/.test(text)) return text.lastIndexOf("★") + 1;
  }
  throw new BadCell("rating", `${quoted(value)} is not a number`);
}

/** Text as written. The parts of a list become paragraphs. */
export function toText(cell: unknown, field: string): string {
  if (typeof cell === "string") return cell;
  if (cell === undefined) return "";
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

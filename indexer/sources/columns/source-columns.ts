import { isBlank, plainName } from "../../../plugin/rows/values.js";
import { type Fields, isFields } from "../formats/row.js";
import { withoutPoint } from "./cells.js";

const DEEPEST = 4;
const MOST_COLUMNS = 10_000;
/** How many columns may have the same `plainName`, the empty one included. */
const MOST_SPELLINGS = 20;

/** The value under a name, which may be dotted. Across a list of objects it is a list. */
export function valueAt(fields: Fields, name: string): unknown {
  const value = fields[name];
  if (typeof value === "string" || Object.hasOwn(fields, name)) return value;
  for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    const [inner, rest] = [fields[name.slice(0, dot)], name.slice(dot + 1)];
    if (isFields(inner)) return valueAt(inner, rest);
    if (Array.isArray(inner)) return inner.filter(isFields).map((element) => valueAt(element, rest));
  }
  return undefined;
}

/** A cell as trimmed text, or "" where it holds no value. Of a list, its first element. */
export function cellText(cell: unknown): string {
  const value = Array.isArray(cell) ? cell[0] : cell;
  const text = value instanceof Date || typeof value !== "object" ? String(value).trim() : "";
  return isBlank(text) ? "" : withoutPoint(text);
}

/** The columns that one source has shown so far, with its first rows as a sample of their values. */
export class SourceColumns {
  readonly names = new Set<string>();
  sample: Fields[] = [];
  /** The platform's usual name for each column that it has translated or decorated. */
  readonly usualNames = new Map<string, string>();
  private readonly byPlainName = new Map<string, string[]>();
  /** `find` is called for every row, and `plainName` is slow. */
  private readonly found = new Map<string, string | undefined>();

  constructor(
    private readonly isKnown: (column: string) => boolean,
    private readonly prefix?: RegExp,
  ) {}

  /** The columns that go by this name in any case, spacing and punctuation, the best first. */
  findAll(name: string): string[] {
    return this.byPlainName.get(plainName(name)) ?? [];
  }

  find(name: string): string | undefined {
    if (!this.found.has(name)) this.found.set(name, this.findAll(name)[0]);
    return this.found.get(name);
  }

  /** A column's sampled values, row by row. */
  sampled(column: string | undefined): string[] {
    return this.sample.map((fields) => (column === undefined ? "" : cellText(valueAt(fields, column))));
  }

  addSynonym(usual: string, column: string): void {
    this.usualNames.set(column, usual);
    this.addName(usual, column, false);
  }

  /** Records the columns of a row. Returns whether a new one has the name of a field. */
  discover(fields: Fields, path = "", depth = 0): boolean {
    let isField = false;
    for (const key in fields) {
      const value = fields[key];
      const column = depth ? path + key : key;
      const inner = Array.isArray(value) ? value[0] : value;
      if (isFields(inner)) {
        if (depth < DEEPEST) isField = this.discover(inner, `${column}.`, depth + 1) || isField;
      } else if (!this.names.has(column) && this.hasRoomFor(column)) {
        this.names.add(column);
        this.addName(column, column, column === plainName(column) && !this.prefix?.test(this.find(column) ?? ""));
        if (this.prefix?.test(column)) this.addName(column.replace(this.prefix, ""), column, true);
        isField ||= this.isKnown(column);
      }
    }
    return isField;
  }

  /** JSON rows can each bring keys of their own, without end. */
  private hasRoomFor(column: string): boolean {
    return this.findAll(column).length < MOST_SPELLINGS && (this.names.size < MOST_COLUMNS || this.isKnown(column));
  }

  private addName(name: string, column: string, isBest: boolean): void {
    const others = this.findAll(name);
    this.byPlainName.set(plainName(name), isBest ? [column, ...others] : [...others, column]);
    this.found.clear();
  }
}

import { RevectorError } from "../../../plugin/common/errors.js";
import { isBlank, plainName, quoted } from "../../../plugin/rows/values.js";
import { type Fields, type InputKind, isFields } from "../formats/row.js";
import { columnKey, type Field, type FieldName, INPUT_FIELDS } from "./fields.js";

const DEEPEST = 4;
const MOST_COLUMNS = 10_000;
/** Exports hold several columns for these, and leave some of them empty. */
const CHOSEN_BY_CONTENT = new Set(["user", "item", "items", "rating", "time"]);

/** The value under a name, which may be dotted. Across a list of objects it is a list. */
export function valueAt(fields: Fields, name: string): unknown {
  if (Object.hasOwn(fields, name)) return fields[name];
  for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) {
    const [inner, rest] = [fields[name.slice(0, dot)], name.slice(dot + 1)];
    if (isFields(inner)) return valueAt(inner, rest);
    if (Array.isArray(inner)) return inner.filter(isFields).map((element) => valueAt(element, rest));
  }
  return undefined;
}

/** Which column of one source holds each field. A later row can add one, since JSON rows may leave fields out. */
export class Mapping<K extends InputKind> {
  readonly columns: Partial<Record<FieldName<K>, string>> = {};
  private readonly fields: [FieldName<K>, Field][];
  private readonly known: Set<string>;
  private readonly seen = new Set<string>();
  private readonly byPlainName = new Map<string, string>();
  private sample: Fields[] = [];

  constructor(
    private readonly kind: K,
    private readonly source: string,
    private readonly overrides: Record<string, string>,
    private readonly isListed: (item: string) => boolean,
  ) {
    this.fields = Object.entries(INPUT_FIELDS[kind]) as [FieldName<K>, Field][];
    this.known = new Set(
      this.fields.flatMap(([name, field]) => [...field.names, ...field.lastResort, plainName(this.given(name) ?? "")]),
    );
    this.known.delete("");
  }

  get columnsSeen(): number {
    return this.seen.size;
  }

  isKnown(column: string): boolean {
    return this.known.has(plainName(column));
  }

  /** The column that has this plain name, among those seen so far. */
  find(plain: string): string | undefined {
    return this.byPlainName.get(plain);
  }

  given(name: FieldName<K>): string | undefined {
    return this.overrides[columnKey(this.kind, name)];
  }

  value(fields: Fields, name: FieldName<K>): unknown {
    const column = this.columns[name];
    return column === undefined ? undefined : valueAt(fields, column);
  }

  /** Chooses the columns from the first rows. */
  start(sample: Fields[]): void {
    this.sample = sample;
    for (const fields of sample) this.discover(fields, "", 0);
    this.choose(this.fields);
    if (sample.length > 0) this.requireColumns(([, field]) => field.required);
  }

  /** Takes in the columns that a later row is the first to have. */
  follow(fields: Fields): void {
    if (!this.discover(fields, "", 0)) return;
    this.sample.push(fields);
    this.choose(this.fields.filter(([, field]) => !field.required));
  }

  finish(): void {
    if (this.sample.length > 0) this.requireColumns(([name]) => Boolean(this.given(name)));
  }

  /** Records the columns of a row. Returns whether a new one has the name of a field. */
  private discover(fields: Fields, prefix: string, depth: number): boolean {
    let found = false;
    for (const key in fields) {
      const value = fields[key];
      const column = depth ? prefix + key : key;
      const inner = Array.isArray(value) ? value[0] : value;
      if (isFields(inner)) {
        if (depth < DEEPEST) found = this.discover(inner, `${column}.`, depth + 1) || found;
      } else if (!this.seen.has(column) && (this.seen.size < MOST_COLUMNS || this.isKnown(column))) {
        const plain = plainName(column);
        this.seen.add(column);
        if (column === plain || !this.byPlainName.has(plain)) this.byPlainName.set(plain, column);
        found ||= this.known.has(plain);
      }
    }
    return found;
  }

  private choose(fields: [FieldName<K>, Field][]): void {
    const taken = new Set(this.fields.map(([name]) => this.override(name)));
    for (const [name, { names, lastResort }] of fields) {
      const among = (plain: string[]): string[] =>
        plain.flatMap((each) => this.find(each) ?? []).filter((column) => !taken.has(column));
      const column =
        this.given(name) === undefined ? (this.best(name, among(names)) ?? among(lastResort)[0]) : this.override(name);
      if (column !== undefined) this.columns[name] = column;
    }
  }

  private override(name: FieldName<K>): string | undefined {
    const given = this.given(name);
    if (!given) return undefined;
    return this.seen.has(given) ? given : this.find(plainName(given));
  }

  /** The first candidate that has values. For an item, the one that joins the catalogue best: an id, or a handle. */
  private best(name: string, candidates: string[]): string | undefined {
    if (candidates[0] === "_id" && this.outranksIndexId(candidates[1])) return candidates[1];
    if (candidates.length < 2 || !CHOSEN_BY_CONTENT.has(name)) return candidates[0];
    const isItem = name.startsWith("item");
    const scored = candidates.map((column) => {
      const texts = this.sample
        .flatMap((fields) => valueAt(fields, column))
        .map((value) => (value instanceof Date || typeof value !== "object" ? String(value).trim() : ""))
        .filter((text) => !isBlank(text));
      const joined = isItem ? texts.filter(this.isListed).length : 0;
      // An item column must be filled in nearly every row, where a user's may be empty for all but a few.
      return { column, joined, filled: isItem ? texts.length : Math.sign(texts.length) };
    });
    return scored.sort((a, b) => b.joined - a.joined || b.filled - a.filled)[0].column;
  }

  /** An index's `_id` yields to a row's own id, and to a SKU where Elasticsearch made the `_id` up. */
  private outranksIndexId(column: string | undefined): boolean {
    if (column === undefined) return false;
    return !/sku|handle/i.test(column) || this.sample.every(({ _id }) => /^[\w-]{20}$/.test(String(_id)));
  }

  private requireColumns(isNeeded: (field: [FieldName<K>, Field]) => boolean): void {
    const [name] = this.fields.find((field) => isNeeded(field) && this.columns[field[0]] === undefined) ?? [];
    if (name === undefined) return;
    const given = this.given(name);
    const key = columnKey(this.kind, name);
    throw new RevectorError(
      "invalid",
      `${this.source} has no column ${given ? `${quoted(given)} ` : ""}for ${key}. ` +
        `Its columns are ${[...this.seen].slice(0, 60).map(quoted).join(", ")}. ` +
        `Name one with --column ${key}=NAME, or add a header row if it has none`,
    );
  }
}

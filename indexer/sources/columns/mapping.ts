// Decides which column of a source holds each field. Names propose the candidates, and the values of the first rows
// choose among them, because exports are full of columns that are empty or mean something else than their name says.

import { RevectorError } from "../../../plugin/common/errors.js";
import { plainName, quoted } from "../../../plugin/rows/values.js";
import type { Fields } from "../formats/row.js";
import { columnKey, type Field, type Platform, plainNames, type Schema } from "./fields.js";
import { SourceColumns, valueAt } from "./source-columns.js";

/** A column is nearly empty when another candidate has this many times its values. */
const NEARLY_EMPTY = 5;

/** Whether a value of this field names something that other sources have named already. */
export type IsKnownValue<F extends string> = (value: string, field: F) => boolean;

export class Mapping<F extends string, P extends Platform<F> = Platform<F>> {
  readonly columns: Partial<Record<F, string>> = {};
  /** For each field, the other columns that have one of its usual names. */
  readonly alternatives: Partial<Record<F, string[]>> = {};
  readonly source: SourceColumns;
  platform?: P;
  private readonly fields: F[];
  private readonly known: Set<string>;

  constructor(
    private readonly schema: Schema<F, P>,
    private readonly sourceName: string,
    private readonly overrides: Record<string, string>,
    private readonly isKnownValue: IsKnownValue<F>,
  ) {
    this.fields = Object.keys(schema.fields) as F[];
    this.known = new Set(
      this.fields.flatMap((name) => [
        ...schema.fields[name].names,
        ...schema.fields[name].lastResort,
        ...schema.platforms.flatMap(({ columns }) => plainNames(columns?.[name] ?? "")),
        plainName(this.given(name) ?? ""),
      ]),
    );
    this.known.delete("");
    this.source = new SourceColumns((column) => this.isKnown(column), schema.prefix);
  }

  isKnown(column: string): boolean {
    // RecBole ends a name with its type, as in "user_id:token".
    const bare = column.replace(this.schema.prefix ?? "", "").replace(/:\w{1,9}$/, "");
    return this.known.has(plainName(column)) || this.known.has(plainName(bare));
  }

  find(name: string): string | undefined {
    return this.source.find(name);
  }

  given(name: F): string | undefined {
    return this.overrides[columnKey(this.schema.kind, name)];
  }

  value(fields: Fields, name: F): unknown {
    const column = this.columns[name];
    return column === undefined ? undefined : valueAt(fields, column);
  }

  /** The value of any column, by its name in any case, spacing and punctuation. */
  cell(fields: Fields, name: string): unknown {
    const column = this.source.find(name);
    return column === undefined ? undefined : valueAt(fields, column);
  }

  /** Recognises the platform and chooses the columns, from the first rows. */
  start(sample: Fields[]): void {
    const { source } = this;
    source.sample = sample;
    for (const fields of sample) source.discover(fields);
    this.platform = this.schema.platforms.find((platform) => this.isFrom(platform));
    for (const [usual, column] of this.platform?.synonyms?.(source) ?? []) source.addSynonym(usual, column);
    for (const name of this.fields) this.choose(name);
  }

  /** Whether a column of this name would fill a field that has none. */
  wants(column: string): boolean {
    return this.fields.some((name) => {
      const given = this.given(name);
      const names = given === undefined ? this.schema.fields[name].names : [plainName(given)];
      return this.columns[name] === undefined && names.includes(plainName(column));
    });
  }

  checkRequired(): void {
    const isRequired = (name: F): boolean =>
      this.schema.fields[name].required ||
      (this.given(name) !== "" && Boolean(this.platform?.required?.includes(name)));
    this.require(this.fields.filter(isRequired));
  }

  /** Takes in the columns that a later row is the first to have, since JSON rows may leave fields out. */
  follow(fields: Fields): void {
    if (!this.source.discover(fields)) return;
    this.source.sample.push(fields);
    for (const name of this.fields) if (!this.schema.fields[name].required) this.choose(name);
  }

  finish(): void {
    this.require(this.fields.filter((name) => this.given(name)));
  }

  /** The error for a field that has no column. */
  missing(name: F): RevectorError {
    const given = this.given(name);
    const key = columnKey(this.schema.kind, name);
    return new RevectorError(
      "invalid",
      `${this.sourceName} has no column ${given ? `${quoted(given)} ` : ""}for ${key}. ` +
        `Its columns are ${[...this.source.names].slice(0, 60).map(quoted).join(", ")}. Name one with --column ${key}=NAME, ` +
        (this.schema.fields[name].required || given
          ? "or add a header row if it has none"
          : `or pass --column ${key}= to do without`),
    );
  }

  private isFrom({ signatures, synonyms, confirms }: P): boolean {
    const { source } = this;
    const usual = synonyms?.(source).map(([name]) => plainName(name)) ?? [];
    const has = (name: string): boolean => usual.includes(name) || source.find(name) !== undefined;
    return signatures.some((names) => plainNames(names).every(has)) && (confirms?.(source) ?? true);
  }

  private require(names: F[]): void {
    const absent = names.find((name) => this.columns[name] === undefined);
    if (absent !== undefined && this.source.sample.length > 0) throw this.missing(absent);
  }

  private override(name: F): string | undefined {
    const given = this.given(name);
    if (!given) return undefined;
    return this.source.names.has(given) ? given : this.find(given);
  }

  /** The columns that have a field's usual names, and those that have its last-resort names. */
  private candidates(name: F): [usual: string[], lastResort: string[]] {
    if (this.given(name) !== undefined) return [[this.override(name) ?? []].flat(), []];
    const taken = this.fields.map((other) => this.override(other));
    const among = (names: string[]): string[] =>
      [...new Set(names.flatMap((each) => this.source.findAll(each)))].filter((column) => !taken.includes(column));
    const { names, lastResort }: Field = this.schema.fields[name];
    const declared = this.platform?.columns?.[name];
    if (declared === "") return [[], []];
    const own = among(plainNames(declared ?? ""));
    return [own.length > 0 ? own : among(names), among(lastResort)];
  }

  /** An index's `_id` yields to a row's own id, and to a SKU where Elasticsearch made the `_id` up. */
  private outranksIndexId(column: string | undefined): boolean {
    if (column === undefined) return false;
    return !/sku|handle/i.test(column) || this.source.sampled("_id").every((id) => /^[\w-]{20}$/.test(id));
  }

  private choose(name: F): void {
    const { source } = this;
    const { accepts, joins, namesItems }: Field = this.schema.fields[name];
    const [usual, lastResort] = this.candidates(name);
    if (usual[0] === "_id" && this.outranksIndexId(usual[1])) usual.shift();
    const sampleOf = (other: string): string[] =>
      source.sampled(this.columns[other as F] ?? this.candidates(other as F).flat()[0]);
    const scored = [...usual, ...lastResort].flatMap((column) => {
      const values = source.sampled(column);
      if (!this.given(name) && accepts?.(column, values, sampleOf) === false) return [];
      const filled = values.filter(Boolean);
      const joined = joins || namesItems ? filled.filter((value) => this.isKnownValue(value, name)).length : 0;
      return { column, filled: filled.length, joined, isUsual: usual.includes(column) };
    });
    const most = Math.max(...scored.map(({ filled }) => filled));
    const [best] = scored
      .filter(({ filled }) => filled * NEARLY_EMPTY >= most)
      .sort(
        (a, b) =>
          Math.sign(b.joined) - Math.sign(a.joined) ||
          Number(b.isUsual) - Number(a.isUsual) ||
          b.joined - a.joined ||
          (namesItems ? b.filled - a.filled : 0),
      );
    if (!best) return;
    this.columns[name] = best.column;
    this.alternatives[name] = scored.flatMap(({ column, isUsual }) =>
      isUsual && column !== best.column ? column : [],
    );
  }
}

// How a kind of input declares its fields, and how a platform declares its export. `Mapping` applies both to a source.

import { RevectorError } from "../../../plugin/common/errors.js";
import { plainName, quoted } from "../../../plugin/rows/values.js";
import type { FixedLayout } from "../formats/header.js";
import type { InputKind } from "../formats/row.js";
import type { SourceColumns } from "./source-columns.js";

/** The sampled values of a field's likeliest column, row by row. */
export type SampleOf = (field: string) => string[];

export interface Field {
  /** Usual names of its column as `plainName` spells them, the best first. */
  names: string[];
  /** Names that serve only where the others are absent or nearly empty. */
  lastResort: string[];
  required?: boolean;
  /** Of several columns, the one with the most values that the reader already knows wins. */
  joins?: boolean;
  /** Like `joins`, and among equals the column that is filled in the most rows wins. */
  namesItems?: boolean;
  /** Whether the sampled values bear out a column's name. Not asked about a column that `--column` gives. */
  accepts?(column: string, values: string[], sampleOf: SampleOf): boolean;
}

export interface Platform<F extends string = string> {
  name: string;
  /** Lists of column names. A source is this platform's when it has all the columns of any one list. */
  signatures: string[];
  /** A check of the values, where the names alone could be another export's. */
  confirms?(columns: SourceColumns): boolean;
  /** Gives the usual names of the columns that the platform has translated or decorated, as [usual, written]. */
  synonyms?(columns: SourceColumns): [string, string][];
  /** Names that replace a field's usual ones, where the source has one of them. "" leaves the field out. */
  columns?: Partial<Record<F, string>>;
  /** Fields that must be found, or else named with `--column`, besides those that every source needs. */
  required?: F[];
  /** Its files that have no header row. */
  layouts?: FixedLayout[];
}

export interface Schema<F extends string = string, P extends Platform<F> = Platform<F>> {
  kind: InputKind;
  fields: Record<F, Field>;
  /** The first that fits is taken. */
  platforms: P[];
  /** A column with this prefix also goes by the rest of its name, and beats a column that has that name outright. */
  prefix?: RegExp;
}

export const ITEM_ID_COLUMNS = "item_id parent_asin asin business_id product_id product_external_id movie_id book_id";
export const ITEM_CODES = "product_handle handle url_handle sku product_sku isbn";

/** Names separated by spaces, as `plainName` spells them. */
export function plainNames(names: string): string[] {
  return names.split(/\s+/).filter(Boolean).map(plainName);
}

export function field(
  names: string,
  { lastResort = "", ...rules }: Omit<Field, "names" | "lastResort"> & { lastResort?: string } = {},
): Field {
  return { names: plainNames(names), lastResort: plainNames(lastResort), ...rules };
}

/** A field as `--column` names it. */
export function columnKey(kind: InputKind, name: string): string {
  return kind === "reviews" ? name : `${kind}.${name}`;
}

export function checkColumnKeys(columns: Record<string, string>, schemas: Pick<Schema, "kind" | "fields">[]): void {
  const keys = schemas.flatMap(({ kind, fields }) => Object.keys(fields).map((name) => columnKey(kind, name)));
  const unknown = Object.keys(columns).find((key) => !keys.includes(key));
  if (unknown === undefined) return;
  throw new RevectorError("invalid", `--column has no field ${quoted(unknown)}. The fields are ${keys.join(", ")}`);
}

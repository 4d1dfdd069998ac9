// The items that one row names. Most exports give each its own row, but an order or a tracked event may hold a list.

import { fromLiteral, isBlank, quoted } from "../../../plugin/rows/values.js";
import { BadCell, single, toId, toText } from "../columns/cells.js";
import { valueAt } from "../columns/source-columns.js";
import { type Fields, isFields } from "../formats/row.js";
import type { EventMapping } from "./schema.js";

/** One item of a row. Any of its three names may be empty. */
export interface EventLine {
  id: string;
  sku: string;
  title: string;
  quantity?: number;
  /** How many of them were refunded or cancelled. */
  undone: number;
}

/** The names under which a row may hold a list of lines. `key` is the top-level part of the name. */
const LISTS = [
  "items",
  "line_items",
  "lineItems",
  "products",
  "properties.products",
  "ecommerce.items",
  "line_item_1",
].map((name) => ({ name, key: name.split(".")[0] }));
const QUANTITY = /^(\(?)([+-]?)(\d{1,3}(?:[, ']\d{3})+|\d*)(?:[.,](\d+))?(-?)\)?$/;
/** "1.200" is more often 1,200 units than a weight. "2.000" is how a database writes 2. */
const POINTED_THOUSANDS = /^-?[1-9]\d{0,2}\.(?!000$)\d{3}(?:\.\d{3})?$/;

function toQuantity(cell: unknown, field: string): number | undefined {
  const value = single(cell) ?? "";
  if (value === "") return undefined;
  if (typeof value === "string" && POINTED_THOUSANDS.test(value)) return Number(value.replaceAll(".", ""));
  const plain = typeof value === "object" || String(value).trim() === "" ? Number.NaN : Number(value);
  if (Math.abs(plain) < 1e15) return plain;
  const text = String(value).normalize("NFKC").replace("−", "-").trim();
  if (isBlank(text)) return undefined;
  const [, bracket, sign, whole, fraction = "", minus] = (text.length < 20 && QUANTITY.exec(text)) || [];
  if (!whole && !fraction) throw new BadCell(field, `${quoted(value)} is not a number`);
  return (bracket || minus || sign === "-" ? -1 : 1) * Number(`${whole.replace(/\D/g, "")}.${fraction}`);
}

/** An id, or "" where the cell only says that there is none. */
export function optionalCellId(cell: unknown, field: string, missing?: string): string {
  if (cell === undefined) return "";
  const id = toId(cell, field);
  return id === missing || isBlank(id) ? "" : id;
}

/** WebToffee's exporter for WooCommerce writes each line as "name:Mug|product_id:7|sku:M1|quantity:2". */
function packedLines(fields: Fields): Fields[] {
  const lines: Fields[] = [];
  for (let number = 1; `line_item_${number}` in fields; number++) {
    const pairs = String(fields[`line_item_${number}`] ?? "").split(/(?<!\\)\|/);
    if (pairs[0]) lines.push(Object.fromEntries(pairs.map((pair) => pair.replaceAll("\\|", "|").split(/:(.*)/s, 2))));
  }
  return lines;
}

export class LineReader {
  private readonly isItemGiven: boolean;
  private hasLists = false;

  constructor(private readonly mapping: EventMapping) {
    this.isItemGiven = Boolean(mapping.given("item"));
  }

  /** Whether the source has shown any way to name an item. */
  get hasItems(): boolean {
    const { item, sku, title } = this.mapping.columns;
    return this.hasLists || (item ?? sku ?? title) !== undefined;
  }

  read(fields: Fields): EventLine[] {
    const { mapping } = this;
    const list = this.isItemGiven ? undefined : this.listIn(fields);
    this.hasLists ||= list !== undefined;
    if (list) return list.flatMap((line) => (isFields(line) && this.isSubLine(line) ? [] : this.listed(line)));
    if (this.isSubLine(fields)) return [];
    const ids = mapping.value(fields, "item");
    if (!Array.isArray(ids) || ids.length < 2) return [this.flat(fields, (cell) => cell)];
    return ids.map((_, index) => this.flat(fields, (cell) => (Array.isArray(cell) ? cell[index] : cell)));
  }

  isSubLine(line: Fields): boolean {
    const column = this.mapping.platform?.parentLine;
    return column !== undefined && Number(line[column] ?? this.mapping.cell(line, column)) > 0;
  }

  private listIn(fields: Fields): unknown[] | undefined {
    for (const { name, key } of LISTS) {
      if (!(key in fields)) continue;
      const cell = name === "line_item_1" ? packedLines(fields) : valueAt(fields, name);
      // A warehouse table holds a list as JSON text.
      const list = typeof cell === "string" && cell.startsWith("[") ? fromLiteral(cell) : cell;
      if (Array.isArray(list) ? list.length > 0 : isFields(list)) return [list].flat();
    }
    return undefined;
  }

  private flat(fields: Fields, pick: (cell: unknown) => unknown): EventLine {
    const { mapping } = this;
    const missing = mapping.platform?.missing;
    const title = toText(pick(mapping.value(fields, "title")), "title").trim();
    return {
      id: optionalCellId(pick(mapping.value(fields, "item")), "item", missing),
      sku: optionalCellId(pick(mapping.value(fields, "sku")), "sku", missing),
      title: title === missing ? "" : title,
      quantity: toQuantity(pick(mapping.value(fields, "quantity")), "quantity"),
      undone:
        Math.abs(toQuantity(pick(mapping.value(fields, "refunded")), "refunded") ?? 0) +
        (toQuantity(mapping.cell(fields, "qty_canceled"), "qty_canceled") ?? 0),
    };
  }

  private listed(line: unknown): EventLine {
    if (!isFields(line)) return { id: optionalCellId(line, "item"), sku: "", title: "", undone: 0 };
    const missing = this.mapping.platform?.missing;
    // Beside a SKU or a quantity ordered, a bare id is the line's own.
    const productId = "product_id" in line ? line.product_id : (line.productId ?? line.item ?? line.item_id ?? line.id);
    const title = toText(line.item_name ?? line.product_name ?? line.title ?? line.name, "title").trim();
    return {
      id: "qty_ordered" in line ? "" : optionalCellId(productId, "item", missing),
      sku: optionalCellId(line.sku, "sku", missing),
      title: title === missing ? "" : title,
      quantity: toQuantity(line.current_quantity ?? line.quantity ?? line.qty_ordered ?? line.qty, "quantity"),
      undone: (toQuantity(line.qty_refunded, "quantity") ?? 0) + (toQuantity(line.qty_canceled, "quantity") ?? 0),
    };
  }
}

import {
  ATTRIBUTES,
  type AttributeColumn,
  type CatalogueItem,
  ITEM_IDS,
  toState,
} from "../../plugin/catalogue/tables.js";
import { LIMITS } from "../../plugin/common/limits.js";
import { SINGLE_ROW } from "../../plugin/generation/table.js";
import type { AttributeValue } from "../../plugin/rows/attributes.js";
import type { GenerationDraft, StoredItem } from "../../plugin/stores/contract/store.js";

interface ColumnBuilder {
  values: Map<AttributeValue, number>;
  items: number[];
  codes: number[];
}

function* attributeColumns(items: readonly CatalogueItem[]): Iterable<[string, AttributeColumn]> {
  const columns = new Map<string, ColumnBuilder>();
  for (const [item, { attributes }] of items.entries()) {
    for (const [name, held] of Object.entries(attributes)) {
      const column: ColumnBuilder = columns.get(name) ?? { values: new Map(), items: [], codes: [] };
      columns.set(name, column);
      for (const value of Array.isArray(held) ? held : [held]) {
        if (!column.values.has(value)) column.values.set(value, column.values.size);
        column.items.push(item);
        column.codes.push(column.values.get(value) as number);
      }
    }
  }
  for (const [name, { values, items, codes }] of columns) {
    if (name.length > LIMITS.idLength) continue;
    yield [name, { values: [...values.keys()], items: Int32Array.from(items), codes: Int32Array.from(codes) }];
  }
}

export function catalogueTables(items: readonly CatalogueItem[]): GenerationDraft["tables"] {
  return {
    ...ITEM_IDS.fill([[SINGLE_ROW, { ids: items.map(({ id }) => id), states: Uint8Array.from(items, toState) }]]),
    ...ATTRIBUTES.fill(attributeColumns(items)),
  };
}

export function* itemRecords(items: readonly CatalogueItem[]): Iterable<[number, StoredItem]> {
  for (const [item, { id, title, description, attributes }] of items.entries()) {
    yield [item, { id, title, description, attributes }];
  }
}

import { ColumnBuilder } from "../../plugin/catalogue/column-builder.js";
import {
  ATTRIBUTES,
  type AttributeColumn,
  attributeValues,
  type CatalogueItem,
  ITEM_IDS,
  LISTED,
  toState,
} from "../../plugin/catalogue/tables.js";
import { LIMITS } from "../../plugin/common/limits.js";
import type { GenerationDraft, StoredItem } from "../../plugin/stores/contract/store.js";

function* attributeColumns(items: readonly CatalogueItem[]): Iterable<[string, AttributeColumn]> {
  const builders = new Map<string, ColumnBuilder>();
  for (const [item, record] of items.entries()) {
    const names = Object.keys(record.attributes);
    if (record.title && !names.includes("title")) names.push("title");
    for (const name of names) {
      if (!builders.has(name)) builders.set(name, new ColumnBuilder());
      builders.get(name)?.add(item, attributeValues(record, name));
    }
  }
  for (const [name, builder] of builders) if (name.length <= LIMITS.idLength) yield [name, builder.build()];
}

export function catalogueTables(items: readonly CatalogueItem[]): GenerationDraft["tables"] {
  const row = {
    ids: items.map(({ id }) => id),
    states: Uint8Array.from(items, toState),
    aliases: items.flatMap(({ aliases = [] }) => aliases),
    aliasItems: Int32Array.from(items.flatMap(({ aliases = [] }, item) => aliases.map(() => item))),
  };
  return { ...ITEM_IDS.single(row), ...ATTRIBUTES.fill(attributeColumns(items)) };
}

export function* itemRecords(items: readonly CatalogueItem[]): Iterable<[number, StoredItem]> {
  for (const [item, record] of items.entries()) {
    const { id, title, description, attributes, aliases } = record;
    yield [
      item,
      { id, title, description, attributes, aliases, ...(toState(record) !== LISTED && { unlisted: true }) },
    ];
  }
}

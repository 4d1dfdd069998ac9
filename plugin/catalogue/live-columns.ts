import { LRUCache } from "lru-cache";
import { RevectorError } from "../common/errors.js";
import type { AttributeValue } from "../rows/attributes.js";
import { Column, ColumnBuilder } from "./column.js";
import type { Items } from "./items.js";
import { ATTRIBUTES, attributeValues, type CatalogueItem, spelling } from "./tables.js";

/** How many items' values are kept, over all attributes. Each takes about 20 bytes. */
const CACHED_VALUES = 10_000_000;

interface Entry {
  column: Column;
  /** The version of the items that the column is up to date with, and the edited records that it has taken in. */
  version: number;
  applied: WeakSet<CatalogueItem>;
}

/** The generation's columns with the live changes merged in. A column is copied only when one of its values changes. */
export class LiveColumns {
  private static readonly ofItems = new WeakMap<Items, LiveColumns>();
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: CACHED_VALUES,
    sizeCalculation: ({ column }) => column.items.length + this.items.states.length + 1,
  });

  private constructor(private readonly items: Items) {}

  static of(items: Items): LiveColumns {
    const columns = LiveColumns.ofItems.get(items) ?? new LiveColumns(items);
    LiveColumns.ofItems.set(items, columns);
    return columns;
  }

  /** A misspelt name is refused: under `not`, it would list the very items that were to be kept out. */
  async read(name: string): Promise<Column> {
    return this.updated(name, this.entries.get(name) ?? (await this.load(name)));
  }

  private async load(name: string): Promise<Entry> {
    const { generation, edited } = this.items;
    const [stored] = await generation.read(ATTRIBUTES, [name]);
    if (!stored && ![...edited.values()].some((record) => attributeValues(record, name).length > 0)) {
      const spelt = (await spelling(generation))(name);
      const hint = spelt === name ? "" : ` The catalogue spells it "${spelt}".`;
      throw new RevectorError("invalid", `No item has an attribute named "${name}".${hint}`);
    }
    const column = new Column(stored ?? new ColumnBuilder().build());
    const entry = { column, version: -1, applied: new WeakSet<CatalogueItem>() };
    this.entries.set(name, entry);
    return entry;
  }

  private updated(name: string, entry: Entry): Column {
    if (entry.version === this.items.version) return entry.column;
    const changes: [number, AttributeValue[]][] = [];
    for (const [item, record] of this.items.edited) {
      if (entry.applied.has(record)) continue;
      entry.applied.add(record);
      const [before, after] = [entry.column.valuesOf(item), attributeValues(record, name)];
      const isSame = before.length === after.length && before.every((value, index) => value === after[index]);
      if (!isSame) changes.push([item, after]);
    }
    if (changes.length > 0) entry.column = entry.column.withValues(changes.sort(([a], [b]) => a - b));
    entry.version = this.items.version;
    return entry.column;
  }
}

import { LRUCache } from "lru-cache";
import type { Filter } from "../api/filter.js";
import { RevectorError } from "../common/errors.js";
import type { ItemSet } from "../numeric/item-set.js";
import { Column, type ValueChange } from "./column.js";
import { ColumnBuilder } from "./column-builder.js";
import { attributesOf, evaluateFilter } from "./filter.js";
import type { Items } from "./items.js";
import { ATTRIBUTES, attributeValues, spelling } from "./tables.js";

/** How many items' values are kept, over all attributes. Each takes about 20 bytes. */
const CACHED_VALUES = 10_000_000;
const CACHED_FILTER_BYTES = 8 * 2 ** 20;

interface Entry {
  column: Column;
  /** The version of the items that the column is up to date with. */
  version: number;
  /** None of its values has changed since this version. */
  changedAt: number;
}

/** The listed items that passed a filter, at one version of the items. */
interface Filtered {
  listed: ItemSet;
  version: number;
  passing: ItemSet;
}

function columnsOf(entries: [string, Entry][]): Map<string, Column> {
  return new Map(entries.map(([name, { column }]) => [name, column]));
}

/** The generation's columns, each brought up to date with the live changes when it is read, and the filters on them. */
export class LiveColumns {
  private static readonly ofItems = new WeakMap<Items, LiveColumns>();
  private readonly entries = new LRUCache<string, Entry>({
    maxSize: CACHED_VALUES,
    sizeCalculation: ({ column }) => column.ids.length + this.items.states.length + 1,
  });
  private readonly filters = new LRUCache<string, Filtered>({
    maxSize: CACHED_FILTER_BYTES,
    sizeCalculation: ({ listed }, key) => 2 * listed.bits.byteLength + key.length + 400,
  });

  private constructor(private readonly items: Items) {}

  static of(items: Items): LiveColumns {
    const columns = LiveColumns.ofItems.get(items) ?? new LiveColumns(items);
    LiveColumns.ofItems.set(items, columns);
    return columns;
  }

  /** By name. A misspelt name is refused: under `not`, it would list the very items that were to be kept out. */
  async read(names: readonly string[]): Promise<Map<string, Column>> {
    return columnsOf(await this.entriesOf(names));
  }

  /** Those of the `listed` items that pass. The set is kept until a change concerns the listing or the filter's attributes. */
  async passing(filter: Filter, listed: ItemSet): Promise<ItemSet> {
    const entries = await this.entriesOf(attributesOf(filter));
    const key = JSON.stringify(filter);
    const cached = this.filters.get(key);
    const version = Math.max(0, ...entries.map(([, { changedAt }]) => changedAt));
    if (cached?.listed === listed && cached.version === version) return cached.passing;
    const passing = evaluateFilter(filter, listed.itemCount, columnsOf(entries)).intersect(listed);
    this.filters.set(key, { listed, version, passing });
    return passing;
  }

  private async entriesOf(names: readonly string[]): Promise<[string, Entry][]> {
    const entries: [string, Entry][] = [];
    for (const name of new Set(names)) entries.push([name, this.entries.get(name) ?? (await this.load(name))]);
    for (const [name, entry] of entries) this.update(name, entry);
    return entries;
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
    const entry = { column, version: 0, changedAt: this.items.version };
    this.entries.set(name, entry);
    return entry;
  }

  private update(name: string, entry: Entry): void {
    if (entry.version === this.items.version) return;
    const changes: ValueChange[] = [];
    for (const [item, record] of this.items.editedSince(entry.version)) {
      const [before, after] = [entry.column.valuesOf(item), attributeValues(record, name)];
      const isSame = before.length === after.length && before.every((value, index) => value === after[index]);
      if (!isSame) changes.push([item, after]);
    }
    entry.version = this.items.version;
    if (changes.length > 0) [entry.column, entry.changedAt] = [entry.column.change(changes), entry.version];
  }
}

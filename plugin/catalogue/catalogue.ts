import { LRUCache } from "lru-cache";
import type { Filter } from "../api/filter.js";
import { RevectorError } from "../common/errors.js";
import { lowerBound } from "../numeric/binary-search.js";
import type { AttributeValue } from "../rows/attributes.js";
import type { StoredItem } from "../stores/contract/store.js";
import { attributesOf, evaluateFilter, intersect } from "./filter.js";
import type { Items, ShownItem } from "./items.js";
import { ATTRIBUTES, type AttributeColumn, attributeValues, isDeleted, LISTED, spelling } from "./tables.js";

interface ItemRules {
  filter?: Filter;
  allow?: readonly string[];
  exclude?: readonly string[];
}

const MASK_CACHE_BYTES = 32 * 2 ** 20;
const NO_COLUMN: AttributeColumn = { values: [], items: new Int32Array(), codes: new Int32Array() };

/** A snapshot of the items, live changes included. Each live change to an item makes a new one. */
export class Catalogue {
  readonly size: number;
  readonly version: number;
  readonly rewritten: ReadonlyMap<number, StoredItem>;
  readonly hasDeletions: boolean;
  private readonly states: Uint8Array;
  private readonly listed: Uint8Array;
  private readonly masks = new LRUCache<string, Uint8Array>({
    maxSize: MASK_CACHE_BYTES,
    sizeCalculation: (mask, key) => mask.length + key.length + 200,
  });

  constructor(private readonly source: Items) {
    const { states } = source;
    this.states = states;
    this.size = states.length;
    this.version = source.version;
    this.rewritten = source.rewritten;
    this.hasDeletions = states.some(isDeleted);
    this.listed = states.map((state) => Number(state === LISTED));
  }

  /** False once a later live change has been applied to the items. */
  get isCurrent(): boolean {
    return this.version === this.source.version;
  }

  /** −1 for an unknown or deleted item. */
  numberOf(id: string): number {
    const item = this.source.numbers.get(id);
    return item === undefined || item >= this.size || this.isDeleted(item) ? -1 : item;
  }

  idOf(item: number): string {
    return this.source.ids[item];
  }

  isDeleted(item: number): boolean {
    return isDeleted(this.states[item]);
  }

  wasDeleted(id: string): boolean {
    return this.hasDeletions && this.isDeleted(this.source.numbers.get(id) ?? -1);
  }

  /** Whether the generation itself has this item in its catalogue. */
  holds(id: string): boolean {
    return this.source.holds(this.source.numbers.get(id) ?? -1);
  }

  /** A 1 for each item number that a list may hold. The mask may be shared: never change it. */
  async allowed({ filter, allow, exclude }: ItemRules): Promise<Uint8Array> {
    const passing = filter ? await this.passing(filter) : this.listed;
    if (!allow && !exclude?.length) return passing;
    const mask = allow ? new Uint8Array(this.size) : passing.slice();
    for (const item of this.numbersOf(allow)) mask[item] = passing[item];
    for (const item of this.numbersOf(exclude)) mask[item] = 0;
    return mask;
  }

  async valuesOf(attribute: string): Promise<(item: number) => AttributeValue[]> {
    const { values, items, codes } = (await this.columns([attribute])).get(attribute) as AttributeColumn;
    return (item) => {
      const edited = this.source.edited.get(item);
      if (edited) return attributeValues(edited, attribute);
      const found: AttributeValue[] = [];
      for (let index = lowerBound(items, item); items[index] === item; index++) found.push(values[codes[index]]);
      return found;
    };
  }

  items(items: ArrayLike<number>): Promise<StoredItem[]> {
    return this.source.records(items);
  }

  async show(items: ArrayLike<number>): Promise<ShownItem[]> {
    return (await this.source.records(items)).map((record) => this.source.show(record));
  }

  private numbersOf(ids: readonly string[] = []): number[] {
    return ids.map((id) => this.numberOf(id)).filter((item) => item >= 0);
  }

  private async passing(filter: Filter): Promise<Uint8Array> {
    const key = JSON.stringify(filter);
    const cached = this.masks.get(key);
    if (cached) return cached;
    const columns = await this.columns(attributesOf(filter));
    const mask = evaluateFilter(filter, this.size, (attribute, test) => {
      const { values, items, codes } = columns.get(attribute) as AttributeColumn;
      const passes = Uint8Array.from(values, (value) => Number(test(value)));
      const having = new Uint8Array(this.size);
      for (let index = 0; index < items.length; index++) having[items[index]] |= passes[codes[index]];
      for (const [item, record] of this.source.edited)
        having[item] = Number(attributeValues(record, attribute).some(test));
      return having;
    });
    this.masks.set(key, intersect(mask, this.listed));
    return mask;
  }

  /** A misspelt name is refused: under `not`, it would list the very items that were to be kept out. */
  private async columns(names: readonly string[]): Promise<Map<string, AttributeColumn>> {
    const columns = await this.source.generation.read(ATTRIBUTES, names);
    const isLive = (name: string): boolean =>
      [...this.source.edited.values()].some(({ attributes }) => Object.hasOwn(attributes, name));
    const unknown = names.find((name, index) => !columns[index] && !isLive(name));
    if (unknown !== undefined) {
      const spelt = (await spelling(this.source.generation))(unknown);
      const hint = spelt === unknown ? "" : ` The catalogue spells it "${spelt}".`;
      throw new RevectorError("invalid", `No item has an attribute named "${unknown}".${hint}`);
    }
    return new Map(names.map((name, index) => [name, columns[index] ?? NO_COLUMN]));
  }
}

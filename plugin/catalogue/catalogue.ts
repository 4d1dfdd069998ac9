import { LRUCache } from "lru-cache";
import type { Filter } from "../api/filter.js";
import { type AttributeValue, isPublicAttribute } from "../rows/attributes.js";
import type { StoredItem } from "../stores/contract/store.js";
import type { Column } from "./column.js";
import { attributesOf, evaluateFilter } from "./filter.js";
import type { Items, ShownItem } from "./items.js";
import { LiveColumns } from "./live-columns.js";
import { type CatalogueItem, isDeleted, LISTED } from "./tables.js";

interface ItemRules {
  filter?: Filter;
  allow?: readonly string[];
  exclude?: readonly string[];
}

const MASK_CACHE_BYTES = 32 * 2 ** 20;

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
    this.listed = new Uint8Array(states.length);
    let union = 0;
    for (let item = 0; item < states.length; item++) {
      this.listed[item] = Number(states[item] === LISTED);
      union |= states[item];
    }
    this.hasDeletions = isDeleted(union);
  }

  /** False once a later live change has been applied to the items. */
  get isCurrent(): boolean {
    return this.version === this.source.version;
  }

  /** The items that live writes have added or changed, whole. Each change makes a new record. */
  get edited(): ReadonlyMap<number, CatalogueItem> {
    return this.source.edited;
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

  /** Gives an item's values of an attribute. Values that differ only in case come in one spelling. */
  async valuesOf(attribute: string): Promise<(item: number) => AttributeValue[]> {
    const column = await LiveColumns.of(this.source).read(attribute);
    return (item) => column.valuesOf(item);
  }

  /** Attributes by name, live changes included. An unknown name is refused. */
  async columns(names: readonly string[]): Promise<Map<string, Column>> {
    const live = LiveColumns.of(this.source);
    return new Map(await Promise.all([...new Set(names)].map(async (name) => [name, await live.read(name)] as const)));
  }

  isPublic(attribute: string): boolean {
    return isPublicAttribute(attribute, this.source.generation.manifest.publicAttributes);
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
    const mask = evaluateFilter(filter, this.listed, await this.columns(attributesOf(filter)));
    this.masks.set(key, mask);
    return mask;
  }
}

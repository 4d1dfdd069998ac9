import type { Filter } from "../api/filter.js";
import { ItemSet } from "../numeric/item-set.js";
import { type AttributeValue, isPublicAttribute } from "../rows/attributes.js";
import type { StoredItem } from "../stores/contract/store.js";
import type { Column } from "./column.js";
import type { Items, ShownItem } from "./items.js";
import { LiveColumns } from "./live-columns.js";
import { type CatalogueItem, isDeleted } from "./tables.js";

interface ItemRules {
  filter?: Filter;
  allow?: readonly string[];
  exclude?: readonly string[];
}

/** A snapshot of the items, live changes included. Each live change to an item makes a new one. */
export class Catalogue {
  readonly size: number;
  readonly version: number;
  readonly rewritten: ReadonlyMap<number, StoredItem>;
  /** The items that are in the catalogue, and neither hidden nor deleted. Snapshots share it while that stays the same. */
  readonly listed: ItemSet;
  readonly hasDeletions: boolean;
  /** Grows whenever an item is deleted or brought back. */
  readonly deletionVersion: number;
  private readonly states: Uint8Array;

  constructor(private readonly source: Items) {
    this.states = source.states;
    this.size = source.states.length;
    this.version = source.version;
    this.rewritten = source.rewritten;
    this.listed = source.listed;
    this.hasDeletions = source.deletedCount > 0;
    this.deletionVersion = source.deletionVersion;
  }

  /** False once a later live change has been applied to the items. */
  get isCurrent(): boolean {
    return this.version === this.source.version;
  }

  /** The items that live writes have added or changed, whole. Each change makes a new record. */
  get edited(): ReadonlyMap<number, CatalogueItem> {
    return this.source.edited;
  }

  /** Of those, at least the ones that have changed since an earlier snapshot's `version`. */
  editedSince(version: number): ReadonlyMap<number, CatalogueItem> {
    return this.source.editedSince(version);
  }

  /** −1 for an unknown or deleted item. */
  numberOf(id: string): number {
    const item = this.numberEvenIfDeleted(id);
    return item >= 0 && this.isDeleted(item) ? -1 : item;
  }

  /** −1 for an unknown item. For what is kept beyond a call, since a deleted item can be brought back. */
  numberEvenIfDeleted(id: string): number {
    const item = this.source.numbers.get(id) ?? -1;
    return item < this.size ? item : -1;
  }

  idOf(item: number): string {
    return this.source.ids[item];
  }

  isDeleted(item: number): boolean {
    return isDeleted(this.states[item]);
  }

  wasDeleted(id: string): boolean {
    return this.hasDeletions && this.isDeleted(this.numberEvenIfDeleted(id));
  }

  /** Whether the generation itself has this item in its catalogue. */
  holds(id: string): boolean {
    return this.source.holds(this.numberEvenIfDeleted(id));
  }

  /** The items that a list may hold. The set may be shared: never change it. */
  async passing({ filter, allow, exclude }: ItemRules): Promise<ItemSet> {
    const passing = filter ? await LiveColumns.of(this.source).passing(filter, this.listed) : this.listed;
    if (!allow && !exclude?.length) return passing;
    const set = allow ? new ItemSet(this.size).add(this.numbersOf(allow)).intersect(passing) : passing.copy();
    for (const item of this.numbersOf(exclude)) set.set(item, false);
    return set;
  }

  /** Gives an item's values of an attribute. Values that differ only in case come in one spelling. */
  async valuesOf(attribute: string): Promise<(item: number) => AttributeValue[]> {
    const [column] = (await this.columns([attribute])).values();
    return (item) => column.valuesOf(item);
  }

  /** Attributes by name, live changes included. An unknown name is refused. */
  columns(names: readonly string[]): Promise<Map<string, Column>> {
    return LiveColumns.of(this.source).read(names);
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
}

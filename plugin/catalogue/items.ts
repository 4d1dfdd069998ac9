import { LRUCache } from "lru-cache";
import { mapYielding } from "../common/async.js";
import type { Generation } from "../generation/generation.js";
import type { ItemChange } from "../journal/changes.js";
import { slicesOf } from "../numeric/groups.js";
import { ItemSet } from "../numeric/item-set.js";
import { type Attributes, isPublicAttribute, isSearchedAttribute } from "../rows/attributes.js";
import type { StoredItem } from "../stores/contract/store.js";
import { edit } from "./edits.js";
import { type CatalogueItem, ITEM_IDS, isDeleted, LISTED, toListing, toState } from "./tables.js";

/** How many of the latest edits `editedSince` can tell apart from the others, at least. */
const REMEMBERED_EDITS = 10_000;
const ENTERED_AT_ONCE = 128;

/** An item as answers show it: public attributes only. */
export interface ShownItem {
  id: string;
  title?: string;
  attributes?: Attributes;
}

/** An item's entry in a list. Each shape is spelt out, as spreading a frozen object is slow. */
export function scored({ id, title, attributes }: ShownItem, score: number): ShownItem & { score: number } {
  if (title === undefined) return attributes ? { id, attributes, score } : { id, score };
  return attributes ? { id, title, attributes, score } : { id, title, score };
}

/** A generation's items and their live changes. Numbers are only ever added, so an earlier one stays valid. */
export class Items {
  /** By id, and by the ids and SKUs of variants. */
  readonly numbers = new Map<string, number>();
  /** Items that live writes added or changed, whole. */
  readonly edited = new Map<number, CatalogueItem>();
  /** Items whose searchable text has changed. The map is replaced, never changed, so that a call keeps the state that it started with. */
  rewritten: ReadonlyMap<number, StoredItem> = new Map();
  /** These two are replaced likewise, when an item is added or its state changes. */
  states: Uint8Array;
  listed: ItemSet;
  deletedCount = 0;
  /** How many edits there have been, and how many of them deleted an item or brought it back. */
  version = 0;
  deletionVersion = 0;
  /** The item of each of the latest edits. */
  private readonly latestEdits: number[] = [];
  private readonly shown = new WeakMap<StoredItem, ShownItem>();
  private readonly isPublic = new LRUCache<string, boolean>({
    max: 1_000,
    memoMethod: (name) => isPublicAttribute(name, this.generation.manifest.publicAttributes),
  });
  private readonly isSearched = new LRUCache<string, boolean>({
    max: 1_000,
    memoMethod: (name) => isSearchedAttribute(name, this.generation.manifest.publicAttributes),
  });

  private constructor(
    readonly generation: Generation,
    readonly ids: string[],
    private readonly storedStates: Uint8Array,
  ) {
    this.states = storedStates;
    this.listed = new ItemSet(storedStates.length);
  }

  static async load(generation: Generation): Promise<Items> {
    const { ids, states, aliases, aliasItems } = await generation.whole(ITEM_IDS);
    const items = new Items(generation, ids, states);
    // An id overrules an alias.
    await mapYielding(slicesOf(aliases.length, ENTERED_AT_ONCE), ([start, end]) => {
      for (let at = start; at < end; at++) items.numbers.set(aliases[at], aliasItems[at]);
    });
    await mapYielding(slicesOf(ids.length, ENTERED_AT_ONCE), ([start, end]) => {
      for (let item = start; item < end; item++) {
        items.numbers.set(ids[item], item);
        items.listed.set(item, states[item] === LISTED);
        items.deletedCount += Number(isDeleted(states[item]));
      }
    });
    return items;
  }

  /** Whether the generation itself has this item in its catalogue. */
  holds(item: number): boolean {
    return toListing(this.storedStates[item] ?? 0).inCatalogue;
  }

  /** Applies changes, and adds the items that only live reviews name. */
  async apply(all: readonly ItemChange[], reviewed: readonly string[]): Promise<void> {
    // A change to what has since become a variant must not reach its product.
    const changes = all.filter(({ item }) => (this.ids[this.numbers.get(item) ?? -1] ?? item) === item);
    const unknown = reviewed.filter((id) => !this.numbers.has(id));
    const ids = [...new Set([...changes.map(({ item }) => item), ...unknown])];
    if (ids.length === 0) return;
    const hasCatalogue = this.generation.manifest.counts.catalogue > 0;
    const known = ids.flatMap((id) => this.numbers.get(id) ?? []);
    const before = new Map((await this.records(known)).map((record, index) => [known[index], record]));

    const after = new Map<number, CatalogueItem>();
    for (const id of ids) {
      const item = this.numbers.get(id) ?? this.ids.push(id) - 1;
      this.numbers.set(id, item);
      const listing = before.has(item) ? toListing(this.states[item]) : { inCatalogue: !hasCatalogue };
      after.set(item, { id, attributes: {}, ...before.get(item), ...listing });
    }
    await mapYielding(changes, (change) => {
      const item = this.numbers.get(change.item) as number;
      after.set(item, edit(after.get(item) as CatalogueItem, change));
    });
    const isReworded = await mapYielding(
      [...after],
      ([item, record]) =>
        this.rewritten.has(item) || this.searchableText(record) !== this.searchableText(before.get(item)),
    );
    const reworded = [...after].filter((_, index) => isReworded[index]);

    if (reworded.length > 0) this.rewritten = new Map([...this.rewritten, ...reworded]);
    this.updateStates(after);
    for (const [item, record] of after) {
      this.edited.set(item, record);
      this.latestEdits.push(item);
    }
    this.version += after.size;
    if (this.latestEdits.length > 2 * REMEMBERED_EDITS)
      this.latestEdits.splice(0, this.latestEdits.length - REMEMBERED_EDITS);
  }

  /** The items edited after this version, as they are now. After very many edits, it is all edited items. */
  editedSince(version: number): ReadonlyMap<number, CatalogueItem> {
    const start = this.latestEdits.length - (this.version - version);
    if (start < 0) return this.edited;
    return new Map(this.latestEdits.slice(start).map((item) => [item, this.edited.get(item) as CatalogueItem]));
  }

  async records(items: ArrayLike<number>): Promise<StoredItem[]> {
    const stored = await this.generation.records("items", items);
    return stored.map((record, index) => this.edited.get(items[index]) ?? (record as StoredItem));
  }

  show(record: StoredItem): ShownItem {
    let shown = this.shown.get(record);
    if (!shown) {
      const attributes = Object.entries(record.attributes).filter(
        ([name]) => this.isPublic.peek(name) ?? this.isPublic.memo(name),
      );
      shown = { id: record.id };
      if (record.title) shown.title = record.title;
      if (attributes.length > 0) shown.attributes = Object.freeze(Object.fromEntries(attributes));
      this.shown.set(record, Object.freeze(shown));
    }
    return shown;
  }

  private updateStates(records: ReadonlyMap<number, CatalogueItem>): void {
    const changed = [...records].filter(([item, record]) => toState(record) !== this.states[item]);
    if (changed.length === 0) return;
    const [states, listed] = [new Uint8Array(this.ids.length), this.listed.copy(this.ids.length)];
    states.set(this.states);
    for (const [item, record] of changed) {
      const deletions = Number(record.deleted ?? false) - Number(isDeleted(states[item]));
      this.deletedCount += deletions;
      this.deletionVersion += Math.abs(deletions);
      states[item] = toState(record);
      listed.set(item, states[item] === LISTED);
    }
    [this.states, this.listed] = [states, listed];
  }

  /** What a search reads of an item, so that a new price or stock level does not count as new text. */
  private searchableText(record: StoredItem = { id: "", attributes: {} }): string {
    const values = Object.entries(record.attributes).flatMap(([name, value]) =>
      this.isSearched.memo(name) ? value : [],
    );
    return JSON.stringify([
      record.title,
      record.description,
      values.filter((value) => typeof value === "string").sort(),
    ]);
  }
}

const NONE: ReadonlySet<number> = new Set();

/** A set of items for each key. A key without items takes no memory. */
export class ItemsByKey<Key> {
  private readonly sets = new Map<Key, Set<number>>();

  get(key: Key): ReadonlySet<number> {
    return this.sets.get(key) ?? NONE;
  }

  add(key: Key, item: number): void {
    this.sets.set(key, (this.sets.get(key) ?? new Set<number>()).add(item));
  }

  delete(key: Key, item: number): void {
    const set = this.sets.get(key);
    if (set?.delete(item) && set.size === 0) this.sets.delete(key);
  }
}

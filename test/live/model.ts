// What a store should serve, in plain maps: the shop's exports, the live writes, and two generations.

const copy = structuredClone;
const stateOf = (row) => row && (row.isSpam ? "spam" : row.text);

export class Model {
  /** Each is `{ id, user, item, row?, write?, isDeleted? }`. `row` is in the export, and `write` came by API. */
  reviews = [];
  /** The catalogue file: fields by item. */
  catalogue = new Map();
  overrides = 0;
  private lastCatalogue = new Map();
  /** By item and field: `{ item, field, value, base }`, where `base` is the catalogue's value at the last reindex. */
  private readonly puts = new Map();
  private readonly bases = new Map();
  private readonly deletedItems = new Set();
  /** Each changes what a generation serves. */
  private readonly log = [];
  private generations = [];

  /** The texts by review, and the items by id. */
  served() {
    const { cursor, ...state } = copy(this.generations[0]);
    for (const write of this.log.slice(cursor)) write(state);
    return state;
  }

  get canRollBack() {
    return this.generations.length === 2;
  }

  /** Without a text, the review is pending. */
  post(review, text) {
    review.write = { text };
    review.sent = [...(review.sent ?? []), text];
    this.log.push(({ texts }) => (text ? texts.set(review.id, text) : texts.delete(review.id)));
  }

  delete(review) {
    review.isDeleted = true;
    this.log.push(({ texts }) => texts.delete(review.id));
  }

  put(item, field, value) {
    const set = (name, to) => {
      this.puts.set(`${item} ${name}`, { item, field: name, value: to });
      this.log.push(({ items }) => items.set(item, { ...items.get(item), [name]: to }));
    };
    if (field === "title" && !this.generations[0].items.get(item)?.isListed) set("isListed", true);
    set(field, value);
    this.deletedItems.delete(item);
    this.log.push(({ deleted }) => deleted.delete(item));
  }

  deleteItem(item) {
    this.deletedItems.add(item);
    this.log.push(({ deleted }) => deleted.add(item));
  }

  reindex() {
    const generation = { texts: this.mergeReviews(), items: this.mergeItems(), deleted: copy(this.deletedItems) };
    this.generations = [{ ...generation, cursor: this.log.length }, ...this.generations.slice(0, 1)];
  }

  rollBack() {
    this.generations.reverse();
  }

  /** A backup carries no generation. */
  move() {
    this.generations = [];
  }

  private mergeReviews() {
    const texts = new Map();
    for (const review of this.reviews.filter(({ isDeleted }) => !isDeleted)) {
      const { row, write } = review;
      const state = stateOf(row);
      if (row && state !== review.seen && state !== write?.lastRow && !review.sent?.includes(state))
        review.write = undefined;
      review.seen = state;
      if (!row && write?.lastRow) continue;
      if (write && row && !row.isSpam) write.lastRow = state;
      const text = review.write ? review.write.text : row?.isSpam ? undefined : row?.text;
      if (text) texts.set(review.id, text);
    }
    return texts;
  }

  private mergeItems() {
    const exported = new Map([...this.catalogue].map(([item, fields]) => [item, { ...fields, isListed: true }]));
    const items = copy(exported);
    this.overrides = 0;
    for (const [key, { item, field, value }] of this.puts) {
      const [before, now] = [this.lastCatalogue.get(item), exported.get(item)];
      // While the catalogue lacks an item, its fields keep their last values.
      const base = before || field === "isListed" ? before?.[field] : this.bases.get(key);
      const current = now || field === "isListed" ? now?.[field] : base;
      this.bases.set(key, current);
      if (current !== base) this.puts.delete(key);
      else {
        items.set(item, { ...items.get(item), [field]: value });
        if (now && value !== current) this.overrides++;
      }
    }
    for (const key of this.bases.keys()) {
      const [item, field] = key.split(" ");
      if (exported.has(item)) this.bases.set(key, exported.get(item)[field]);
    }
    this.lastCatalogue = exported;
    return items;
  }
}

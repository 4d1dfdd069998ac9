// Live item changes at a reindex. A field that PUT set overrides the catalogue until the catalogue's own value for that
// field changes. From then on the change is overruled, also if the old value comes back.

import { edit, isWithin } from "../../plugin/catalogue/edits.js";
import { type CatalogueItem, ITEM_IDS, toListing } from "../../plugin/catalogue/tables.js";
import { inBatches } from "../../plugin/common/async.js";
import type { Generation } from "../../plugin/generation/generation.js";
import type { ItemChange, Recorded } from "../../plugin/journal/changes.js";
import { digest } from "../../plugin/journal/ids.js";
import { isPublicAttribute } from "../../plugin/rows/attributes.js";
import { plainName } from "../../plugin/rows/values.js";
import type { Corpus } from "../corpus/corpus.js";
import { CheckpointMap } from "./checkpoint.js";

const ITEMS_PER_READ = 1_000;

type Change = Recorded<ItemChange>;

/** What is known of one field: a digest of the catalogue's value, and which change that was compared with. */
interface FieldState {
  value: string;
  nonce: string;
}

/** A deletion and a hiding last until another call undoes them, whatever a catalogue says. */
function canBeOverruled(change: ItemChange): boolean {
  return change.kind !== "presence" && !(change.kind === "hidden" && change.hidden);
}

function plainPath(name: string): string {
  return name.split(".").map(plainName).join(".") || name;
}

/** An item's value in the field that a change sets. */
function fieldOf(item: CatalogueItem, change: ItemChange): unknown {
  if (change.kind === "text") return item[change.name] || "";
  if (change.kind !== "attribute") return change.kind === "added" ? item.inCatalogue : Boolean(item.hidden);
  return Object.entries(item.attributes)
    .map(([name, value]) => [plainPath(name), value] as const)
    .filter(([name]) => isWithin(name, plainPath(change.name)))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

function outsideCatalogue(id: string, inCatalogue = false): CatalogueItem {
  return { id, attributes: {}, inCatalogue };
}

export class LiveItems {
  readonly fields = new CheckpointMap("fields");
  /** By item, then by field, oldest first. */
  private readonly changes = new Map<string, Map<string, Change>>();

  constructor(
    private readonly secret: string,
    private readonly overruled: CheckpointMap,
  ) {}

  add(change: Change): void {
    const changes = this.changes.get(change.item) ?? new Map<string, Change>();
    const key = digest(this.secret, change.item, change.kind, "name" in change ? change.name : "");
    changes.delete(key);
    this.changes.set(change.item, changes.set(key, change));
  }

  get hasNewChanges(): boolean {
    return [...this.changes.keys()].some((id) => this.newChanges(id).length > 0);
  }

  /**
   * For a field that was first changed since the last reindex, that reindex's generation holds the catalogue's value.
   * If the generation is of another history of the journal (`isForeign`), it is more recent than the checkpoint, but
   * may hold changes that the checkpoint knows nothing of.
   */
  async readBaseline(generation: Generation, isForeign: boolean): Promise<void> {
    const { ids, states } = await generation.whole(ITEM_IDS);
    const { catalogue } = generation.manifest.counts;
    const wanted = [...ids.keys()].filter((item) => this.newChanges(ids[item]).length > 0);
    for await (const batch of inBatches(wanted, ITEMS_PER_READ)) {
      for (const [index, record] of (await generation.snapshot.records("items", batch)).entries()) {
        const listing = toListing(states[batch[index]]);
        const item = { ...outsideCatalogue(ids[batch[index]]), ...record, ...listing };
        this.setBaseline({ ...item, inCatalogue: item.inCatalogue && catalogue > 0 }, isForeign);
      }
    }
    const known = new Set(wanted.map((item) => ids[item]));
    for (const id of this.changes.keys()) if (!known.has(id)) this.setBaseline(outsideCatalogue(id), isForeign);
  }

  /** The corpus with the changes made, and the number of fields in which it then differs from its catalogue. */
  apply(corpus: Corpus, hasCatalogue: boolean): { corpus: Corpus; overrides: number } {
    const items = [...corpus.items];
    const numbers = new Map(items.map(({ id }, item) => [id, item]));
    const publicAttributes = new Set(corpus.publicAttributes);
    const hasTitles = hasCatalogue && items.some(({ title }) => title);
    const variants = new Set(items.flatMap(({ aliases = [] }) => aliases));
    let overrides = 0;
    for (const [id, changes] of this.changes) {
      if (variants.has(id)) continue;
      const number = numbers.get(id) ?? items.push(outsideCatalogue(id, !hasCatalogue)) - 1;
      const exported = hasCatalogue && items[number].inCatalogue ? items[number] : undefined;
      const applying = [...changes].filter(([key, change]) => this.applies(key, change, exported));
      const item = applying.reduce((edited, [, change]) => edit(edited, change), items[number]);
      // Release 0.1.0 listed an item that a PUT named, even one that the catalogue had dropped.
      const wasAddedThen = applying.some(([, { kind, migrated }]) => kind === "added" && migrated);
      const isUntitled = wasAddedThen && hasTitles && !exported && !item.title && !item.description;
      items[number] = isUntitled ? { ...item, inCatalogue: false } : item;
      for (const [, change] of applying) {
        if (exported && change.kind !== "presence" && this.valueOf(item, change) !== this.valueOf(exported, change)) {
          overrides++;
        }
        for (const name of change.kind === "attribute" ? Object.keys(change.attributes) : []) {
          if (isPublicAttribute(name, corpus.publicAttributes)) publicAttributes.add(name);
        }
      }
    }
    return { corpus: { ...corpus, items, publicAttributes: [...publicAttributes] }, overrides };
  }

  /** Whether a change still applies. `exported` is the catalogue's item: while there is none, nothing has changed. */
  private applies(key: string, change: Change, exported: CatalogueItem | undefined): boolean {
    if (change.kind === "presence") return true;
    const last = this.stateOf(key);
    const unlisted = change.kind === "added" ? this.valueOf(outsideCatalogue(change.item), change) : undefined;
    const value = exported ? this.valueOf(exported, change) : (unlisted ?? last?.value ?? "");
    const hasChanged = Boolean(last?.value) && last?.value !== value;
    const isOverruled = canBeOverruled(change) && (hasChanged || this.overruled.last.has(change.nonce));
    this.setState("next", key, { value, nonce: change.nonce });
    if (isOverruled) this.overruled.next.set(change.nonce, "");
    return !isOverruled;
  }

  private setBaseline(stored: CatalogueItem, isForeign: boolean): void {
    const changes = [...(this.changes.get(stored.id) ?? [])];
    const earlier = changes
      .filter(([key, { nonce }]) => this.stateOf(key) && !this.overruled.last.has(nonce))
      .map(([, change]) => change);
    for (const [key, change] of this.newChanges(stored.id)) {
      const value = this.valueOf(stored, change);
      const state = { value, nonce: change.nonce };
      const isShown = value === this.valueOf(edit(stored, change), change);
      // Format 1 kept an `added` only while no catalogue had held the item.
      const mayOverride =
        isForeign || change.migrated === "after catalogue" || (change.migrated && change.kind === "added");
      const last = this.stateOf(key);
      // Where the generation shows a PUT's value, the catalogue's is unknown, and the next one is taken as unchanged.
      if (last && !isForeign) state.value = last.value;
      else if (isShown && mayOverride) state.value = last?.value ?? "";
      else if (!isShown && change.migrated) this.overruled.last.set(change.nonce, "");
      else if (earlier.some((other) => other !== change && overlap(other, change))) state.value = "";
      this.setState("last", key, state);
    }
  }

  /** The changes of an item that no checkpoint has seen. */
  private newChanges(id: string): [string, Change][] {
    return [...(this.changes.get(id) ?? [])].filter(
      ([key, { kind, nonce }]) => kind !== "presence" && this.stateOf(key)?.nonce !== nonce,
    );
  }

  private valueOf(item: CatalogueItem, change: ItemChange): string {
    return digest(this.secret, fieldOf(item, change));
  }

  private stateOf(key: string): FieldState | undefined {
    const [value, nonce] = this.fields.last.get(key)?.split(" ") ?? [];
    return nonce ? { value, nonce } : undefined;
  }

  private setState(state: "last" | "next", key: string, { value, nonce }: FieldState): void {
    this.fields[state].set(key, `${value} ${nonce}`);
  }
}

function overlap(a: ItemChange, b: ItemChange): boolean {
  if (a.kind !== "attribute" || b.kind !== "attribute") return false;
  const [first, second] = [plainPath(a.name), plainPath(b.name)];
  return isWithin(first, second) || isWithin(second, first);
}

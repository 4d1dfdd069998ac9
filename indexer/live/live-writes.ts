import { edit } from "../../plugin/catalogue/edits.js";
import type { CatalogueItem } from "../../plugin/catalogue/tables.js";
import { authorOf, type Change, type ItemChange, isItemChange, type Recorded } from "../../plugin/journal/changes.js";
import { JournalReader } from "../../plugin/journal/reader.js";
import { LiveReviews } from "../../plugin/live/reviews.js";
import { isPublicAttribute } from "../../plugin/rows/attributes.js";
import { aliasOf, type Review, reviewId } from "../../plugin/rows/review.js";
import type { Journal } from "../../plugin/stores/contract/store.js";
import type { Corpus } from "../corpus/corpus.js";
import type { ArrivedReview, ReadOptions } from "../sources/columns/inputs.js";

type Deletion = Extract<Recorded, { kind: "review-deleted" }>;

/** What a person writes after a deletion counts. An undated review is taken to be older. */
function predates({ time = Number.NaN }: Review, deletion: Recorded | undefined): boolean {
  return deletion !== undefined && !(time > deletion.at);
}

/** Every write that came through the API, as a reindex takes it in. */
export class LiveWrites {
  private readonly reviews = new LiveReviews();
  private readonly itemChanges: Recorded<ItemChange>[] = [];
  /** By review id, and by the alias of that review. */
  private readonly deletions = new Map<string, Deletion>();
  private readonly aliasDeletions = new Map<string, Deletion>();
  /** By author. */
  private readonly erasures = new Map<string, Recorded>();
  cursor = 0;

  private constructor(readonly secret: string) {}

  static async read(journal: Journal): Promise<LiveWrites> {
    const writes = new LiveWrites(await journal.secret());
    const reader = new JournalReader(journal, 0);
    await reader.next((changes) => {
      for (const change of changes) writes.add(change);
    });
    writes.cursor = reader.cursor;
    for (const [id, deletion] of writes.deletions) {
      const alias = writes.reviews.aliases.get(id)?.alias;
      if (alias) writes.aliasDeletions.set(alias, deletion);
    }
    return writes;
  }

  get liveReviews(): readonly ArrivedReview[] {
    return this.reviews.all();
  }

  /** The authors who were erased after a point in the journal. */
  erasedSince(cursor: number): Set<string> {
    return new Set([...this.erasures].filter(([, { sequence }]) => sequence > cursor).map(([author]) => author));
  }

  /** Absent while nothing has been deleted, so that no row is read twice for nothing. */
  get reject(): ReadOptions["reject"] {
    if (this.erasures.size + this.deletions.size === 0) return undefined;
    return (review, savedAt) => {
      if (this.isErased(review)) return "erased user";
      return this.isDeleted(review, savedAt) ? "deleted review" : undefined;
    };
  }

  /** The corpus with the item changes made. `savedAt` is when its catalogue was saved, if it has one. */
  editItems(corpus: Corpus, savedAt: number | undefined): Corpus {
    const items: CatalogueItem[] = [...corpus.items];
    const numbers = new Map(items.map(({ id }, item) => [id, item]));
    const publicAttributes = new Set(corpus.publicAttributes);
    for (const change of this.itemChanges) {
      const item = numbers.get(change.item) ?? items.push({ id: change.item, attributes: {}, inCatalogue: false }) - 1;
      numbers.set(change.item, item);
      items[item] = edit(items[item], change, { savedAt, held: corpus.items[item]?.inCatalogue ?? false });
      for (const name of change.kind === "attribute" ? Object.keys(change.attributes) : []) {
        if (isPublicAttribute(name, corpus.publicAttributes)) publicAttributes.add(name);
      }
    }
    return { ...corpus, items, publicAttributes: [...publicAttributes] };
  }

  /** Once a catalogue holds an item that the API added, later catalogues decide whether it is listed. */
  handOver(catalogue: readonly CatalogueItem[]): Change[] {
    const added = new Set(
      this.itemChanges.filter((change) => change.kind === "added" && change.added).map(({ item }) => item),
    );
    return catalogue.filter(({ id }) => added.has(id)).map(({ id }) => ({ kind: "added", item: id, added: false }));
  }

  private isErased(review: Review): boolean {
    if (this.erasures.size === 0 || review.user === undefined) return false;
    return predates(review, this.erasures.get(authorOf(this.secret, review.user)));
  }

  /** A review may have an id in the export and none through the API, or the other way round. */
  private isDeleted(review: Review, savedAt: number): boolean {
    if (this.deletions.size === 0) return false;
    const applies = (deletion?: Deletion): boolean =>
      deletion !== undefined && !(deletion.pending && deletion.at <= savedAt);
    if (review.id && applies(this.deletions.get(review.id))) return true;
    const alias = aliasOf(review) ?? "";
    const candidates = [this.deletions.get(alias)];
    if (!review.id) candidates.push(this.aliasDeletions.get(alias));
    if (!review.id && !review.user) candidates.push(this.deletions.get(reviewId(review)));
    return candidates.some((deletion) => applies(deletion) && predates(review, deletion));
  }

  private add(change: Recorded): void {
    if (isItemChange(change)) {
      this.itemChanges.push(change);
      return;
    }
    this.reviews.apply(change);
    if (change.kind === "erasure") this.erasures.set(change.author, change);
    if (change.kind === "review-deleted") this.deletions.set(change.id, change);
  }
}

import { Catalogue } from "../catalogue/catalogue.js";
import { Items } from "../catalogue/items.js";
import { mapYielding } from "../common/async.js";
import { loadEncoder } from "../encoder/encoder.js";
import { Generation } from "../generation/generation.js";
import { isItemChange, isReviewChange, type Recorded } from "../journal/changes.js";
import { JournalReader } from "../journal/reader.js";
import { LiveEvents } from "../live/events.js";
import { FoldInCache } from "../live/fold-in.js";
import { LiveReviews } from "../live/reviews.js";
import { View } from "../live/view.js";
import { loadRater, type RatedText, type Rater } from "../ratings/rater.js";
import { loadRanker } from "../recommend/context.js";
import { loadSearch } from "../search/model.js";
import type { Store } from "../stores/contract/store.js";

/** A new item's predicted rating is solved from at most this many of its latest reviews. */
const REVIEWS_PER_NEW_ITEM = 100;

/** An open generation, kept up to date with the journal, and closed once its last call has ended. */
export class OpenGeneration {
  view: View;
  /** Set once a read has failed its checksum. */
  isDamaged = false;
  private readonly live = new LiveReviews();
  private readonly newItems = new Set<string>();
  private references = 1;

  private constructor(
    private readonly store: Store,
    private readonly journal: JournalReader,
    private readonly items: Items,
    private readonly storedRater: Rater | undefined,
  ) {
    const { generation } = items;
    const events = new LiveEvents(store.events, generation.manifest.eventsReadAt ?? 0);
    this.view = new View(generation, new Catalogue(items), storedRater, this.live, events, new FoldInCache());
  }

  /** With a `predecessor`, it also loads what calls would otherwise wait for. */
  static async open(store: Store, id: string, predecessor?: OpenGeneration): Promise<OpenGeneration> {
    const generation = new Generation(await store.open(id));
    try {
      const { scale } = generation.manifest;
      const [items, rater] = await Promise.all([Items.load(generation), scale && loadRater(generation)]);
      const reader = await JournalReader.after(store.journal, generation.manifest);
      const served = new OpenGeneration(store, reader, items, rater);
      if (predecessor) {
        for (const load of [loadRanker, loadSearch]) await generation.once<unknown>(load);
        // Without its encoder, only search fails.
        await loadEncoder(generation).catch(() => undefined);
        await generation.warmLike(predecessor.view.generation);
      }
      await served.catchUp();
      return served;
    } catch (error) {
      await generation.snapshot.close();
      throw error;
    }
  }

  get id(): string {
    return this.items.generation.manifest.id;
  }

  /** Not to be called while an earlier call is under way. */
  catchUp(): Promise<void> {
    return this.journal.next((changes) => this.apply(changes));
  }

  hold(): void {
    this.references++;
  }

  /** Closes the generation if this was its last holder. */
  release(): Promise<void> | undefined {
    return --this.references === 0 ? this.items.generation.snapshot.close() : undefined;
  }

  private async apply(changes: readonly Recorded[]): Promise<void> {
    const reviewed = changes.flatMap((change) => (change.kind === "review" ? change.review.item : []));
    await this.items.apply(changes.filter(isItemChange), reviewed);
    const reviewChanges = changes.filter(isReviewChange);
    if (reviewChanges.length > 0) this.live.secret ||= await this.store.journal.secret();
    await mapYielding(reviewChanges, (change) => this.live.apply(change));

    const { generation, events } = this.view;
    // The fold-in cache holds live reviews, and deleted text must leave memory too.
    const hasDeleted = changes.some(({ kind }) => kind === "erasure" || kind === "review-deleted");
    const folded = hasDeleted ? new FoldInCache() : this.view.folded;
    const catalogue = this.view.catalogue.isCurrent ? this.view.catalogue : new Catalogue(this.items);
    this.view = new View(generation, catalogue, await this.currentRater(), this.live, events, folded);
    this.live.touched.clear();
  }

  /** Solves the new items whose reviews have changed. If one has lost its last review, all are solved afresh. */
  private async currentRater(): Promise<Rater | undefined> {
    const { storedRater, live, items } = this;
    const changed = [...live.touched].filter((id) => !storedRater?.knowsItem(items.numbers.get(id) as number));
    if (changed.length === 0) return this.view.rater;
    for (const id of changed) this.newItems.add(id);
    return changed.some((id) => live.ofItem(id).length === 0)
      ? storedRater?.withNewItems(this.reviewsOf([...this.newItems]))
      : this.view.rater?.withNewItems(this.reviewsOf(changed));
  }

  private reviewsOf(ids: readonly string[]): RatedText[] {
    return ids.flatMap((id) => {
      const item = this.items.numbers.get(id) as number;
      return this.live
        .ofItem(id)
        .slice(-REVIEWS_PER_NEW_ITEM)
        .map((review) => ({ ...review, item }));
    });
  }
}

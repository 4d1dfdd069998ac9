import { CurrentCatalogue } from "../catalogue/catalogue.js";
import { Items } from "../catalogue/items.js";
import { Generation } from "../generation/generation.js";
import { loadRater } from "../ratings/load.js";
import type { Opinion, Rater } from "../ratings/rater.js";
import { LiveVectors } from "../reviews/live.js";
import { giveWay, Pace } from "../slices.js";
import type { Store } from "../stores/store.js";
import { FoldedUsers } from "../users/folded.js";
import { isItemChange, JournalReader, type Recorded } from "./changes.js";
import { LiveReviews } from "./reviews.js";
import { LiveView } from "./view.js";
import { warm } from "./warm.js";

/** A new item's rating is settled well before it has this many reviews. */
const REVIEWS_PER_NEW_ITEM = 100;

/** An open generation, kept up to date with the journal, and closed once its last request has ended. */
export class Served {
  view: LiveView;
  /** Set once a read has failed its checksum. */
  isDamaged = false;
  private readonly live = new LiveReviews();
  private readonly newItems = new Set<string>();
  private holders = 1;

  private constructor(
    private readonly journal: JournalReader,
    private readonly items: Items,
    private readonly storedRater: Rater | undefined,
  ) {
    this.view = new LiveView(
      items.generation,
      new CurrentCatalogue(items),
      storedRater,
      this.live,
      new LiveVectors(),
      new FoldedUsers(),
    );
  }

  /** With a `predecessor`, it also loads what requests would otherwise wait for. */
  static async open(store: Store, id: string, predecessor?: Served): Promise<Served> {
    const generation = new Generation(await store.open(id));
    try {
      const { scale, journalCursor } = generation.manifest;
      const [items, rater] = await Promise.all([Items.load(generation), scale && loadRater(generation)]);
      const served = new Served(new JournalReader(store.journal, journalCursor), items, rater);
      if (predecessor) await warm(items, predecessor.items);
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
    this.holders++;
  }

  async release(): Promise<void> {
    if (--this.holders === 0) await this.items.generation.snapshot.close();
  }

  private async apply(changes: readonly Recorded[]): Promise<void> {
    const reviewed = changes.flatMap((change) => (change.kind === "review" ? change.review.item : []));
    await this.items.apply(changes.filter(isItemChange), reviewed);
    const pace = new Pace();
    for (const change of changes) {
      if (!isItemChange(change)) this.live.apply(change);
      if (pace.isDue()) await giveWay();
    }

    const { generation, liveVectors } = this.view;
    // Folded users hold their live reviews, and what was deleted must leave memory too.
    const hasDeleted = changes.some(({ kind }) => kind === "erasure" || kind === "review-deleted");
    const folded = hasDeleted ? new FoldedUsers() : this.view.folded;
    const catalogue = this.view.catalogue.isCurrent ? this.view.catalogue : new CurrentCatalogue(this.items);
    this.view = new LiveView(generation, catalogue, await this.currentRater(), this.live, liveVectors, folded);
    this.live.touched.clear();
  }

  /** Only the new items whose reviews have changed are solved again. To forget one, the rater starts afresh. */
  private async currentRater(): Promise<Rater | undefined> {
    const { storedRater, live, items } = this;
    const changed = [...live.touched].filter((id) => !storedRater?.knowsItem(items.numbers.get(id) as number));
    if (changed.length === 0) return this.view.rater;
    for (const id of changed) this.newItems.add(id);
    return changed.some((id) => live.ofItem(id).length === 0)
      ? storedRater?.withNewItems(this.opinionsOf([...this.newItems]))
      : this.view.rater?.withNewItems(this.opinionsOf(changed));
  }

  private opinionsOf(ids: readonly string[]): Opinion[] {
    return ids.flatMap((id) => {
      const item = this.items.numbers.get(id) as number;
      return this.live
        .ofItem(id)
        .slice(-REVIEWS_PER_NEW_ITEM)
        .map((review) => ({ ...review, item }));
    });
  }
}

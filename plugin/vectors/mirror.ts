// Carries live writes into the indexes that a shop's own queries and dashboards read. Every server applies all that it
// has seen, in order and in ways that are safe to repeat. So the indexes end up right whichever server took a write,
// and also after a crash, a reindex or a rollback.

import { type CatalogueItem, LISTED, toState } from "../catalogue/tables.js";
import { inBatches } from "../common/async.js";
import { hasCode, RevectorError } from "../common/errors.js";
import { ITEM_VECTORS, spaceName } from "../domains/spaces.js";
import { ITEM_RATINGS } from "../explain/tables.js";
import type { Generation } from "../generation/generation.js";
import type { View } from "../live/view.js";
import { HiddenReviews } from "../search/hidden-reviews.js";
import type { ReadableIndexes } from "../stores/contract/readable.js";

const POLL_MS = 500;
const COUNT_EVENTS_MS = 5_000;
/** A server that may only read fails every time, so a failure is followed by a pause. */
const RETRY_MS = 10_000;
const AT_ONCE = 500;

/** What has been applied to one generation's indexes. */
class Applied {
  private readonly hidden = new HiddenReviews();
  private readonly reviews = new Set<number>();
  private readonly items = new WeakSet<CatalogueItem>();
  private catalogueVersion = 0;
  private countedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly readable: ReadableIndexes) {}

  async hiddenReviews(view: View): Promise<void> {
    await this.hidden.update(view, view.generation.manifest.language ?? "en");
    await this.removeReviews(view, [...this.hidden.numbers]);
  }

  async editedItems(view: View): Promise<void> {
    const { generation, catalogue } = view;
    if (catalogue.version === this.catalogueVersion) return;
    const changed = [...catalogue.editedSince(this.catalogueVersion)].filter(([, record]) => !this.items.has(record));
    for await (const batch of inBatches(changed, AT_ONCE)) {
      const vectors = await generation.read(
        ITEM_VECTORS,
        batch.map(([number]) => number),
      );
      await this.readable.updateItems(
        batch.map(([, item], at) => ({
          item,
          isListed: toState(item) === LISTED,
          vectors: Object.fromEntries((vectors[at] ?? []).map(({ space, vector }) => [spaceName(space), vector])),
        })),
      );
      const deleted = batch.flatMap(([number, item]) => (item.deleted ? number : []));
      const rated = await generation.read(ITEM_RATINGS, deleted);
      await this.removeReviews(
        view,
        rated.flatMap((row) => [...(row?.numbers ?? [])]),
      );
      for (const [, record] of batch) this.items.add(record);
    }
    this.catalogueVersion = catalogue.version;
  }

  async eventCounts(): Promise<void> {
    if (performance.now() < this.countedAt + COUNT_EVENTS_MS) return;
    await this.readable.countLiveEvents();
    this.countedAt = performance.now();
  }

  private async removeReviews({ generation }: View, all: number[]): Promise<void> {
    for await (const numbers of inBatches(
      all.filter((number) => !this.reviews.has(number)),
      AT_ONCE,
    )) {
      const reviews = await generation.records("reviews", numbers);
      await this.readable.removeReviews(reviews.flatMap((review) => review?.id ?? []));
      for (const number of numbers) this.reviews.add(number);
    }
  }
}

/** Applies a view's deletions and item changes once, for a generation that no server follows yet. */
export async function mirrorOnce(view: View, readable: ReadableIndexes): Promise<void> {
  const applied = new Applied(readable);
  await applied.hiddenReviews(view);
  await applied.editedItems(view);
}

/** Each runs by itself, so that an erasure never waits behind a stock feed. */
const STEPS = ["hiddenReviews", "editedItems", "eventCounts"] as const;
export type MirrorStep = (typeof STEPS)[number];

export class Mirror {
  private readonly applied = new WeakMap<Generation, Applied>();
  private readonly running = new Map<MirrorStep, Promise<void>>();
  private readonly timer = setInterval(() => this.poll(), POLL_MS).unref();
  private pausedUntil = 0;
  private lastFailure?: string;

  constructor(
    private readonly currentView: () => View | undefined,
    private readonly onError: (error: Error) => void,
  ) {}

  /** Never fails: the write is in the journal by now, and a later poll applies it. */
  apply(step: MirrorStep): Promise<void> {
    const run = (this.running.get(step) ?? Promise.resolve())
      .then(() => this.run(step))
      .catch((error: Error) => this.report(error))
      .finally(() => this.running.get(step) === run && this.running.delete(step));
    this.running.set(step, run);
    return run;
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all(this.running.values());
  }

  private poll(): void {
    if (performance.now() < this.pausedUntil) return;
    for (const step of STEPS) if (!this.running.has(step)) void this.apply(step);
  }

  private async run(step: MirrorStep): Promise<void> {
    const view = this.currentView();
    const readable = view?.generation.snapshot.readable;
    if (!view || !readable) return;
    const applied = this.applied.get(view.generation) ?? new Applied(readable);
    this.applied.set(view.generation, applied);
    await applied[step](view);
  }

  private report(error: Error): void {
    if (hasCode(error, "gone")) return;
    this.pausedUntil = performance.now() + RETRY_MS;
    if (error.message === this.lastFailure) return;
    this.lastFailure = error.message;
    const message = `The readable indexes are behind the live writes. ${error.message}`;
    this.onError(new RevectorError("unavailable", message, { cause: error }));
  }
}

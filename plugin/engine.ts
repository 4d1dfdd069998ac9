import { checkCall } from "./api/check.js";
import type { Answer, Call, Input, Operation, Result } from "./api/operations.js";
import { domains } from "./domains/spaces.js";
import { highlights } from "./explain/highlights.js";
import { nearestReviews } from "./explain/nearest.js";
import { sentiment } from "./explain/sentiment.js";
import { listAttributes } from "./inspect/attributes.js";
import { describeHistory, describeItem, listUsers, statusOf } from "./inspect/inspect.js";
import { words } from "./inspect/words.js";
import { addEvents } from "./live/add-events.js";
import { deleteItem, putItem, putItems } from "./live/item-writes.js";
import type { View } from "./live/view.js";
import { addReviews, deleteReview, deleteUser } from "./live/writes.js";
import { predict } from "./ratings/predict.js";
import { affinityOf } from "./recommend/affinity.js";
import { recommend } from "./recommend/recommend.js";
import { rerank } from "./recommend/rerank.js";
import { similar } from "./recommend/similar.js";
import { together } from "./recommend/together.js";
import { trending } from "./recommend/trending.js";
import { search } from "./search/search.js";
import { suggest } from "./search/suggest.js";
import { Follower, type Migrate } from "./serving/follower.js";
import type { Manifest } from "./stores/contract/manifest.js";
import type { StoreSettings } from "./stores/contract/settings.js";
import type { Journal, Store } from "./stores/contract/store.js";
import { openStore } from "./stores/open.js";
import { boosts } from "./vectors/boosts.js";
import { Mirror, type MirrorStep } from "./vectors/mirror.js";
import { vectors } from "./vectors/vectors.js";

export interface EngineSettings extends StoreSettings {
  /** Hears of failures between calls: a store out of reach, or a new generation that will not open. */
  onError?(error: Error): void;
}

/** Checks its input, and fails with a `RevectorError` where the caller can do something about it. */
export type Method<Name extends Operation> = (
  ...input: Record<string, never> extends Input<Name> ? [request?: Input<Name>] : [request: Input<Name>]
) => Promise<Answer<Name>>;

type Feature<Name extends Operation> = (view: View, call: Call<Name>) => Promise<Result<Name>>;

/** Answers from a store's current generation, and follows the store as it changes. */
export class Engine {
  readonly predict = this.reading("predict", predict);
  readonly nearestReviews = this.reading("nearestReviews", (view, call) => nearestReviews(view, call, similar));
  readonly highlights = this.reading("highlights", highlights);
  readonly sentiment = this.reading("sentiment", sentiment);
  readonly recommend = this.reading("recommend", recommend);
  readonly together = this.reading("together", together);
  readonly trending = this.reading("trending", trending);
  readonly rerank = this.reading("rerank", rerank);
  readonly search = this.reading("search", (view, call) => search(view, call, affinityOf));
  readonly suggest = this.reading("suggest", suggest);
  readonly similar = this.reading("similar", similar);
  readonly domains = this.reading("domains", domains);
  readonly vectors = this.reading("vectors", vectors);
  readonly boosts = this.reading("boosts", boosts);
  readonly item = this.reading("item", describeItem);
  readonly attributes = this.reading("attributes", listAttributes);
  readonly history = this.reading("history", describeHistory);
  readonly users = this.reading("users", listUsers);
  readonly words = this.reading("words", words);
  readonly status = this.reading("status", (view) => statusOf(this.store, view.generation.manifest));

  readonly addReviews = this.writing("addReviews", addReviews);
  readonly addEvents = this.reading("addEvents", addEvents);
  readonly putItem = this.writing("putItem", putItem, "editedItems");
  readonly putItems = this.writing("putItems", putItems, "editedItems");
  readonly deleteUser = this.writing("deleteUser", deleteUser, "hiddenReviews");
  readonly deleteItem = this.writing("deleteItem", deleteItem, "editedItems");
  readonly deleteReview = this.writing("deleteReview", deleteReview, "hiddenReviews");

  protected constructor(
    private readonly store: Store,
    private readonly follower: Follower,
    private readonly mirror: Mirror,
  ) {}

  /** Fails on a damaged store. On one that is empty or out of reach, the engine opens and waits: see `ready`. */
  static async open(settings: EngineSettings = {}, migrate?: Migrate): Promise<Engine> {
    const store = await openStore(settings);
    const { onError = () => undefined } = settings;
    const follower = new Follower(store, onError, migrate);
    const engine = new this(store, follower, new Mirror(() => (follower.isReady ? follower.view : undefined), onError));
    try {
      await engine.follower.start();
    } catch (error) {
      await engine.close();
      throw error;
    }
    return engine;
  }

  /** Whether a generation can be served. */
  async ready(): Promise<boolean> {
    if (!this.follower.view) await this.refresh().catch(() => undefined);
    return this.follower.isReady;
  }

  /** Of the generation being served. */
  get manifest(): Manifest | undefined {
    return this.follower.view?.generation.manifest;
  }

  /** Takes up a new generation and other processes' writes now, rather than within half a second. */
  refresh(): Promise<void> {
    return this.follower.refresh();
  }

  async close(): Promise<void> {
    await Promise.all([this.mirror.close(), this.follower.close()]);
    await this.store.close();
  }

  private reading<Name extends Operation>(operation: Name, feature: Feature<Name>): Method<Name> {
    return async (...[input]) => {
      const call = checkCall(operation, input);
      return (await this.follower.run((view) => feature(view, call))) as Answer<Name>;
    };
  }

  /** With `mirrored`, the answer also waits until the readable indexes show the write. */
  private writing<Name extends Operation>(
    operation: Name,
    write: (journal: Journal, ...call: Parameters<Feature<Name>>) => Promise<Result<Name>>,
    mirrored?: MirrorStep,
  ): Method<Name> {
    return this.reading(operation, async (view, request) => {
      const result = await write(this.store.journal, view, request);
      await this.follower.catchUp();
      if (mirrored) await this.mirror.apply(mirrored);
      return result;
    });
  }
}

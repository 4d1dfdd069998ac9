import type { Answer, Result } from "./api/answers.js";
import { checkRequest } from "./api/check.js";
import type { Input, Operation, Request } from "./api/requests.js";
import { describeItem } from "./catalogue/describe.js";
import { domains } from "./domains/agreement.js";
import { similar } from "./domains/similar.js";
import type { Manifest } from "./generation/manifest.js";
import { Follower } from "./live/follower.js";
import type { LiveView } from "./live/view.js";
import { addReviews, deleteItem, deleteReview, deleteUser, putItem } from "./live/writes.js";
import { recommend } from "./ranking/recommend.js";
import { rerank } from "./ranking/rerank.js";
import { predict, sentiment } from "./ratings/predict.js";
import { nearestReviews } from "./reviews/nearest.js";
import { search } from "./search/search.js";
import { openStore } from "./stores/open.js";
import type { StoreSettings } from "./stores/settings.js";
import { statusOf } from "./stores/status.js";
import type { Journal, Store } from "./stores/store.js";
import { words } from "./transrev/words.js";
import { describeHistory, listUsers } from "./users/describe.js";

export interface EngineSettings extends StoreSettings {
  /** Hears of failures between requests: a store out of reach, or a new generation that will not open. */
  onError?(error: Error): void;
}

/** Checks its input, and fails with a `RevectorError` where the caller can do something about it. */
export type Method<Name extends Operation> = (
  ...input: Record<string, never> extends Input<Name> ? [request?: Input<Name>] : [request: Input<Name>]
) => Promise<Answer<Name>>;

type Feature<Name extends Operation> = (view: LiveView, request: Request<Name>) => Promise<Result<Name>>;

/** Answers from a store's current generation, and follows the store as it changes. */
export class Engine {
  readonly predict = this.reading("predict", predict);
  readonly nearestReviews = this.reading("nearestReviews", nearestReviews);
  readonly sentiment = this.reading("sentiment", sentiment);
  readonly recommend = this.reading("recommend", recommend);
  readonly rerank = this.reading("rerank", rerank);
  readonly search = this.reading("search", search);
  readonly similar = this.reading("similar", similar);
  readonly domains = this.reading("domains", domains);
  readonly item = this.reading("item", describeItem);
  readonly history = this.reading("history", describeHistory);
  readonly users = this.reading("users", listUsers);
  readonly words = this.reading("words", words);
  readonly status = this.reading("status", (view) => statusOf(this.store, view.generation.manifest));

  readonly addReviews = this.writing("addReviews", addReviews);
  readonly putItem = this.writing("putItem", putItem);
  readonly deleteUser = this.writing("deleteUser", deleteUser);
  readonly deleteItem = this.writing("deleteItem", deleteItem);
  readonly deleteReview = this.writing("deleteReview", deleteReview);

  private constructor(
    private readonly store: Store,
    private readonly follower: Follower,
  ) {}

  /** Fails on a damaged store. On one that is empty or out of reach, the engine opens and waits: see `ready`. */
  static async open(settings: EngineSettings = {}): Promise<Engine> {
    const store = await openStore(settings);
    const engine = new Engine(store, new Follower(store, settings.onError ?? (() => undefined)));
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
    await this.follower.close();
    await this.store.close();
  }

  private reading<Name extends Operation>(operation: Name, feature: Feature<Name>): Method<Name> {
    return async (...[input]) => {
      const request = checkRequest(operation, input);
      return this.follower.run(async (view) => {
        const answer = (await feature(view, request)) as Answer<Name>;
        answer.generation = view.generation.manifest.id;
        return answer;
      });
    };
  }

  private writing<Name extends Operation>(
    operation: Name,
    write: (journal: Journal, ...call: Parameters<Feature<Name>>) => Promise<Result<Name>>,
  ): Method<Name> {
    return this.reading(operation, async (view, request) => {
      const result = await write(this.store.journal, view, request);
      await this.follower.catchUp();
      return result;
    });
  }
}

import { randomBytes } from "node:crypto";
import { FORMAT, type Manifest } from "../plugin/generation/manifest.js";
import type { Draft } from "../plugin/stores/store.js";
import type { Corpus } from "./corpus.js";
import { catalogueTables, itemRecords } from "./publish/catalogue.js";
import { reviewFacts, reviewParts } from "./publish/reviews.js";
import { trainRanking } from "./ranking/train.js";
import { trainRatings } from "./ratings/train.js";
import { trainSearch } from "./search/train.js";
import type { Training } from "./training.js";
import type { TransRevOptions } from "./transrev/options.js";

/** What a generation takes from outside its corpus. */
export interface Origin extends Pick<Manifest, "catalogueTime" | "journalCursor"> {
  /** The store's key for hashing user ids. */
  secret: string;
  catalogueSize: number;
  transrev?: TransRevOptions;
  notes?: string[];
}

export function generationId(createdAt: Date): string {
  return `${createdAt.toISOString().replace(/\D/g, "")}-${randomBytes(3).toString("hex")}`;
}

export function countsOf({ users, items, reviews, documents }: Corpus, catalogue: number): Manifest["counts"] {
  return { users: users.length, items: items.length, catalogue, reviews: reviews.count, documents: documents.count };
}

/** Trains every model and gathers what they give into one generation. */
export async function buildGeneration(corpus: Corpus, training: Training, origin: Origin): Promise<Draft> {
  const { users, items, reviews } = corpus;
  const { textNeighbours, trained: searching } = trainSearch(corpus, training);
  const [search, ratings, ranking, facts] = await Promise.all([
    searching,
    reviews.count > 0 ? trainRatings(corpus, training, origin.transrev) : undefined,
    trainRanking(corpus, training, { textNeighbours }),
    training.workers.run("indexer/publish/reviews.js", reviewFacts, {
      corpus: { users, reviews, items: items.map(({ id }) => ({ id })) },
      secret: origin.secret,
    }),
  ]);
  const models = ratings ? [ratings, ranking, search] : [ranking, search];
  const reviewed = ratings && reviewParts(corpus, facts, ratings);
  const createdAt = new Date();
  return {
    manifest: {
      format: FORMAT,
      id: generationId(createdAt),
      createdAt: createdAt.toISOString(),
      seed: training.seed,
      scale: ratings && corpus.scale,
      counts: countsOf(corpus, origin.catalogueSize),
      domains: search.domains,
      publicAttributes: corpus.publicAttributes,
      catalogueTime: origin.catalogueTime,
      journalCursor: origin.journalCursor,
      quality: models.flatMap(({ quality }) => quality),
      trainingCurve: ratings?.trainingCurve ?? [],
      settings: { ratings: ratings?.settings, ranking: ranking.settings, search: search.settings },
      notes: [origin, ...models].flatMap(({ notes }) => notes ?? []),
    },
    records: { reviews: reviewed?.records ?? [], items: itemRecords(items) },
    tables: Object.assign(catalogueTables(items), reviewed?.tables, ...models.map(({ tables }) => tables)),
    spaces: [...(reviewed?.spaces ?? []), ...models.flatMap(({ spaces }) => spaces)],
  };
}

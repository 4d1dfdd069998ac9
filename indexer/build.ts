import { randomBytes } from "node:crypto";
import { FORMAT, type Manifest } from "../plugin/generation/manifest.js";
import { awaitedLater } from "../plugin/later.js";
import type { Draft } from "../plugin/stores/store.js";
import type { Corpus } from "./corpus.js";
import { collectGarbage } from "./garbage.js";
import { catalogueTables, itemRecords } from "./publish/catalogue.js";
import { reviewFacts, reviewParts } from "./publish/reviews.js";
import { trainRanking } from "./ranking/train.js";
import { type TrainedRatings, trainRatings } from "./ratings/train.js";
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

/** With fewer threads, the ranking's weights are learned last, on the core that publishing leaves idle. */
const THREADS_TO_SPARE = 3;

/** Trains every model and gathers what they give into one generation. The workers must last until it is `finished`. */
export async function buildGeneration(corpus: Corpus, training: Training, origin: Origin): Promise<Required<Draft>> {
  const { users, items, reviews } = corpus;
  const { workers } = training;
  const { textNeighbours, trained: searching } = trainSearch(corpus, training);
  let rating: Promise<TrainedRatings> | undefined;
  const mostlyRated = new Promise<void>((resolve) => {
    if (reviews.count > 0) rating = trainRatings(corpus, training, origin.transrev, resolve);
    else resolve();
  });
  const mayWeigh = workers.threads < THREADS_TO_SPARE ? awaitedLater(Promise.all([searching, mostlyRated])) : undefined;
  const [search, ratings, ranking, facts] = await Promise.all([
    searching,
    rating,
    trainRanking(corpus, training, { textNeighbours, mayWeigh }),
    workers.run("indexer/publish/reviews.js", reviewFacts, {
      corpus: { users, reviews, items: items.map(({ id }) => ({ id })) },
      secret: origin.secret,
    }),
  ]);
  collectGarbage();
  const reviewed = ratings && reviewParts(corpus, facts, ratings);
  const createdAt = new Date();
  const id = generationId(createdAt);
  const manifestWith = (weighed?: Awaited<typeof ranking.weighed>): Manifest => ({
    format: FORMAT,
    id,
    createdAt: createdAt.toISOString(),
    seed: training.seed,
    scale: ratings && corpus.scale,
    counts: countsOf(corpus, origin.catalogueSize),
    domains: search.domains,
    publicAttributes: corpus.publicAttributes,
    catalogueTime: origin.catalogueTime,
    journalCursor: origin.journalCursor,
    quality: [ratings, weighed, search].flatMap((model) => model?.quality ?? []),
    trainingCurve: ratings?.trainingCurve ?? [],
    settings: { ratings: ratings?.settings, ranking: weighed?.settings, search: search.settings },
    notes: [origin, ratings, weighed, search].flatMap((model) => model?.notes ?? []),
  });
  return {
    manifest: manifestWith(),
    finished: awaitedLater(ranking.weighed.then(manifestWith)),
    records: { reviews: reviewed?.records ?? [], items: itemRecords(items) },
    tables: { ...catalogueTables(items), ...reviewed?.tables, ...ratings?.tables, ...search.tables, ...ranking.tables },
    spaces: [...(reviewed?.spaces ?? []), ...search.spaces],
  };
}

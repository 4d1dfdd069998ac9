import { randomBytes } from "node:crypto";
import { DAY_MS } from "../../plugin/rows/time.js";
import { FORMAT, type Manifest } from "../../plugin/stores/contract/manifest.js";
import type { GenerationDraft, StoredReview } from "../../plugin/stores/contract/store.js";
import { INTERACTION, USERS } from "../../plugin/users/history.js";
import { type Corpus, reviewAt } from "../corpus/corpus.js";
import { textAt } from "../corpus/text-column.js";
import { fingerprintTable } from "../train/search/tables.js";
import type { Models } from "../train/train.js";
import { userRows } from "../train/users/users.js";
import { catalogueTables, itemRecords } from "./catalogue.js";

/** What a generation takes from outside its corpus. */
export interface Origin extends Pick<Manifest, "journalCursor" | "journalMark" | "eventsReadAt" | "lastDeletionAt"> {
  catalogueSize: number;
  notes?: string[];
}

export function generationId(createdAt: Date): string {
  return `${createdAt.toISOString().replace(/\D/g, "")}-${randomBytes(3).toString("hex")}`;
}

export function corpusCounts(
  { users, items, reviews, events, documents }: Corpus,
  catalogue: number,
): Manifest["counts"] {
  return {
    users: users.length,
    items: items.length,
    catalogue,
    reviews: reviews.count,
    events: events.count,
    documents: documents.count,
  };
}

function* reviewRecords(corpus: Corpus, { identities, ratings }: Models): Iterable<[number, StoredReview]> {
  for (let row = 0; row < corpus.reviews.count; row++) {
    const { item, title, text, rating, time, unquoted } = reviewAt(corpus, row);
    const read = ratings?.sentiments[row] ?? Number.NaN;
    const sentiment = Number.isNaN(read) ? undefined : Math.round(1000 * read) / 1000;
    const author = identities.authors[corpus.reviews.user[row]];
    yield [row, { id: textAt(identities.ids, row), item, author, title, text, rating, sentiment, time, unquoted }];
  }
}

/** The dated events, counted by day and type. */
function dailyEvents({ events }: Corpus): GenerationDraft["activity"] {
  const types = Object.keys(INTERACTION);
  const byDay = new Map<number, number[]>();
  for (let row = 0; row < events.count; row++) {
    const day = Math.floor(events.time[row] / DAY_MS);
    if (Number.isNaN(day)) continue;
    if (!byDay.has(day)) byDay.set(day, new Array<number>(types.length).fill(0));
    (byDay.get(day) as number[])[events.type[row]]++;
  }
  return [...byDay].flatMap(([day, counts]) =>
    counts.flatMap((count, code) => (count > 0 ? { day, type: types[code], count } : [])),
  );
}

/** Gathers a corpus and its models into one generation. Its rows are made only as the store asks for them. */
export function draftGeneration(corpus: Corpus, models: Models, origin: Origin): GenerationDraft {
  const { ratings, ranking, search, explanations, identities, encoded } = models;
  const createdAt = new Date();
  const manifest: Manifest = {
    format: FORMAT,
    id: generationId(createdAt),
    createdAt: createdAt.toISOString(),
    seed: models.seed,
    scale: ratings && corpus.scale,
    counts: corpusCounts(corpus, origin.catalogueSize),
    domains: search.domains,
    language: models.language,
    publicAttributes: corpus.publicAttributes,
    journalCursor: origin.journalCursor,
    journalMark: origin.journalMark,
    lastDeletionAt: origin.lastDeletionAt,
    eventsReadAt: origin.eventsReadAt,
    quality: [ratings, ranking, search].flatMap((model) => model?.quality ?? []),
    trainingCurve: ratings?.trainingCurve ?? [],
    settings: {
      ratings: ratings?.settings,
      ranking: ranking.settings,
      search: search.settings,
      encoder: encoded?.counts,
      explanations: explanations.settings,
    },
    notes: [origin, ratings, ranking, search].flatMap((model) => model?.notes ?? []),
  };
  const parts = [
    explanations,
    ratings,
    search,
    ranking,
    encoded && { tables: encoded.tables(), spaces: encoded.spaces },
  ];
  return {
    manifest,
    records: { reviews: reviewRecords(corpus, models), items: itemRecords(corpus.items) },
    tables: Object.assign(
      catalogueTables(corpus.items),
      USERS.fill(userRows(corpus, identities, ratings?.taste)),
      fingerprintTable(corpus, identities),
      ...parts.map((part) => part?.tables),
    ),
    spaces: parts.flatMap((part) => part?.spaces ?? []),
    activity: dailyEvents(corpus),
  };
}

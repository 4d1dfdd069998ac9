// Reads a shop, hides part of it, and writes the rest as JSON Lines. What is hidden becomes the judged cases.

import { createWriteStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Corpus, histories, reviewAt } from "#built/indexer/corpus/corpus.js";
import { hideLatestEvents } from "#built/indexer/evaluate/events.js";
import { writeRows } from "#built/indexer/export/write.js";
import { permutation, type Random, seededRandom } from "#built/indexer/numeric/random.js";
import { readCorpus } from "#built/indexer/sources/read.js";
import { rowsOf } from "#built/plugin/numeric/groups.js";
import { type Cases, FACETS, type ListCase, type Query, readRows } from "./cases.js";
import { hiddenAmong, MOST_HIDDEN, type Origin, SHOPS } from "./origin.js";
import { lookupOf, prefixesOf, requestFor, withTypo } from "./queries.js";
import { type DocumentRow, documentRows, eventRows, type ItemRow, itemRows, reviewRows } from "./rows.js";

const MOST_CASES = 20_000;
const PAIRS = 50_000;

function sample<Value>(list: ArrayLike<Value>, random: Random, most = MOST_CASES): Value[] {
  return Array.from(permutation(list.length, random).subarray(0, most), (index) => list[index]);
}

/** The rows of some users' latest reviews, among those who wrote three or more. */
function latestReviews({ reviews, users }: Corpus, count: number, random: Random): number[] {
  const byUser = histories(reviews, users.length);
  const returning = users.map((_, user) => rowsOf(byUser, user)).filter(({ length }) => length >= 3);
  return sample(returning, random, count).map((rows) => rows[rows.length - 1]);
}

/** Hides the latest events as `revector evaluate` does. */
function splitEvents(corpus: Corpus, random: Random): Pick<Cases, "visit" | "cart" | "customer"> & { shown: Corpus } {
  const { training, tests } = corpus.events.count ? hideLatestEvents(corpus, random) : { training: corpus, tests: [] };
  const casesOf = (name: string): ListCase[] =>
    (tests.find(({ test }) => test === name)?.cases ?? []).map(({ call = {}, relevant }) => ({
      call,
      gains: Object.fromEntries(relevant.map((item) => [corpus.items[item].id, 1])),
    }));
  return { shown: training, visit: casesOf("next in a visit"), cart: casesOf("cart"), customer: casesOf("next order") };
}

/** The cases that the reviews give, of which these rows are hidden. */
function reviewCases(
  corpus: Corpus,
  hiddenRows: Set<number>,
  random: Random,
): Pick<Cases, "top10" | "ratings" | "pairs" | "items"> {
  const { reviews, events, users, items } = corpus;
  const pick = <Value>(list: ArrayLike<Value>): Value => list[Math.floor(random() * list.length)];
  const hidden = [...hiddenRows].map((row) => reviewAt(corpus, row));
  const reviewed = reviews.item.filter((_, row) => !hiddenRows.has(row));
  // With events, a hidden review's item is often known as a purchase, and so is left out of its user's list.
  const answers = new Map(events.count > 0 ? [] : hidden.map(({ user, item }) => [user, { [item]: 1 }]));
  const asked = [...new Set([...answers.keys(), ...sample(users, random)])].slice(0, MOST_CASES);
  const pairs = reviews.count > 0 && users.length > 0 ? PAIRS : 0;
  return {
    top10: sample(asked, random).map((user) => ({ call: { user }, gains: answers.get(user) })),
    ratings: hidden.flatMap(({ user, item, rating }) =>
      user && !Number.isNaN(rating) ? [{ user, item, rating }] : [],
    ),
    pairs: Array.from({ length: pairs }, () => ({ user: pick(users), item: items[pick(reviewed)].id })),
    items: sample([...new Set([...reviewed, ...new Set(events.item)])], random).map((item) => items[item].id),
  };
}

/** Hides up to half of the requests. In a shop without any, the start of a hidden review asks for its item. */
function splitRequests(
  corpus: Corpus,
  hiddenRows: Set<number>,
  random: Random,
): { documents: DocumentRow[]; requests: Query[] } {
  const all = documentRows(corpus);
  const requests = all.filter(({ domain }) => domain === "request");
  const hidden = new Set(sample(requests, random, Math.min(MOST_HIDDEN, requests.length / 2)));
  const asked =
    hidden.size > 0
      ? [...hidden].map(({ items, text }) => requestFor(items[0], text))
      : [...hiddenRows]
          .map((row) => reviewAt(corpus, row))
          .map(({ item, title, text }) => requestFor(item, `${title} ${text}`));
  return { documents: all.filter((row) => !hidden.has(row)), requests: asked.filter(({ text }) => text) };
}

/** Without judged queries, each query looks for one item by its title. */
function catalogueCases(
  listed: ItemRow[],
  judged: Query[] | undefined,
  random: Random,
): Pick<Cases, "listed" | "queries" | "prefixes" | "facets" | "brands" | "prices"> {
  const lookups = listed.filter(({ title }) => title).map(({ id, title }) => lookupOf(id, title));
  const queries = judged && sample(judged, random).filter(({ gains = {} }) => Object.values(gains).some(Boolean));
  return {
    listed: listed.map(({ id }) => id),
    queries: queries ?? lookups.map((query) => withTypo(query, random)),
    prefixes: (queries ?? lookups).flatMap(prefixesOf),
    facets: FACETS.filter((name) => listed.some((item) => item[name] !== undefined)),
    brands: listed.flatMap(({ brand }) => (typeof brand === "string" ? [brand] : [])),
    prices: listed.flatMap(({ price }) => (typeof price === "number" ? [price] : [])).sort((a, b) => a - b),
  };
}

interface Job {
  origin: Origin;
  seed: number;
  folder: string;
}

export default async function prepare({ origin, seed, folder }: Job): Promise<void> {
  const random = seededRandom(seed);
  const files = "files" in origin ? origin.files : {};
  const sources = "files" in origin ? files : SHOPS[origin.kind](origin.size, seed);
  const { shown, ...lists } = splitEvents((await readCorpus(sources)).corpus, random);
  const { reviews, events } = shown;
  // A shop of reviews was generated with as many more as are hidden here.
  const size = "kind" in origin && origin.kind === "reviews" ? origin.size : reviews.count;
  const hiddenRows = new Set(latestReviews(shown, hiddenAmong(size), random));
  const { documents, requests } = splitRequests(shown, hiddenRows, random);
  const items = "items" in sources ? itemRows(shown) : [];

  await mkdir(folder, { recursive: true });
  const write = (kind: string, rows: Iterable<object>): Promise<void> =>
    writeRows(rows, "jsonl", createWriteStream(join(folder, `${kind}.jsonl`)));
  if (reviews.count > 0) await write("reviews", reviewRows(shown, hiddenRows));
  if (events.count > 0) await write("events", eventRows(shown));
  if (items.length > 0) await write("items", items);
  if (documents.length > 0) await write("documents", documents);

  const cases: Cases = {
    counts: { reviews: reviews.count - hiddenRows.size, items: shown.items.length, events: events.count },
    ...lists,
    ...reviewCases(shown, hiddenRows, random),
    requests,
    ...catalogueCases(sample(items, random), files.queries ? readRows<Query>(files.queries) : undefined, random),
  };
  // Last, because it marks the folder as complete.
  await writeFile(join(folder, "cases.json"), JSON.stringify(cases));
}

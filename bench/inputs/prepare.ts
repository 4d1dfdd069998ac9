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
import { documentRows, eventRows, type ItemRow, itemRows, reviewRows } from "./rows.js";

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

export default async function prepare({
  origin,
  seed,
  folder,
}: {
  origin: Origin;
  seed: number;
  folder: string;
}): Promise<void> {
  const random = seededRandom(seed);
  const pick = <Value>(list: ArrayLike<Value>): Value => list[Math.floor(random() * list.length)];
  const files = "files" in origin ? origin.files : {};
  const sources = "files" in origin ? files : SHOPS[origin.kind](origin.size, seed);
  const { corpus } = await readCorpus(sources);

  const { shown, ...lists } = splitEvents(corpus, random);
  const { reviews, events, users } = shown;
  const isExact = "kind" in origin && origin.kind === "reviews";
  const hiddenRows = new Set(latestReviews(shown, hiddenAmong(isExact ? origin.size : reviews.count), random));
  const hidden = [...hiddenRows].map((row) => reviewAt(shown, row));
  const items = "items" in sources ? itemRows(shown) : [];
  const documents = documentRows(shown);
  const requests = documents.filter(({ domain }) => domain === "request");
  const hiddenRequests = new Set(sample(requests, random, Math.min(MOST_HIDDEN, requests.length / 2)));

  await mkdir(folder, { recursive: true });
  const write = (kind: string, rows: Iterable<object>): Promise<void> =>
    writeRows(rows, "jsonl", createWriteStream(join(folder, `${kind}.jsonl`)));
  if (reviews.count > 0) await write("reviews", reviewRows(shown, hiddenRows));
  if (events.count > 0) await write("events", eventRows(shown));
  if (items.length > 0) await write("items", items);
  if (documents.length > 0)
    await write(
      "documents",
      documents.filter((row) => !hiddenRequests.has(row)),
    );

  // With events, a hidden review's item is often known as a purchase, and so is left out of its user's list.
  const lastItems = new Map(events.count > 0 ? [] : hidden.map(({ user, item }) => [user, { [item]: 1 }]));
  const asked = [...new Set([...lastItems.keys(), ...sample(users, random)])].slice(0, MOST_CASES);
  const idOf = (item: number): string => shown.items[item].id;
  const rated = reviews.count > 0 && users.length > 0;
  const cases: Cases = {
    counts: { reviews: reviews.count - hidden.length, items: shown.items.length, events: events.count },
    top10: sample(asked, random).map((user) => ({ call: { user }, gains: lastItems.get(user) })),
    ...lists,
    ratings: hidden
      .map(({ user = "", item, rating }) => ({ user, item, rating }))
      .filter(({ rating }) => !Number.isNaN(rating)),
    pairs: Array.from({ length: rated ? PAIRS : 0 }, () => ({ user: pick(users), item: idOf(pick(reviews.item)) })),
    items: sample(
      [...new Set([...reviews.item.filter((_, row) => !hiddenRows.has(row)), ...new Set(events.item)])],
      random,
    ).map(idOf),
    requests: (requests.length > 0
      ? [...hiddenRequests].map(({ items, text }) => requestFor(items[0], text))
      : hidden.map(({ item, title, text }) => requestFor(item, `${title} ${text}`))
    ).filter(({ text }) => text),
    ...catalogueCases(sample(items, random), files.queries ? readRows<Query>(files.queries) : undefined, random),
  };
  // Last, because it marks the folder as complete.
  await writeFile(join(folder, "cases.json"), JSON.stringify(cases));
}

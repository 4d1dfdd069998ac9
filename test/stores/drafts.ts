import { expect } from "vitest";
import { FORMAT } from "../../plugin/stores/contract/manifest.js";
import { openStore } from "../../plugin/stores/open.js";
import { atEnd } from "../support/stores.js";

export const bytes = (text) => new TextEncoder().encode(text);
export const text = (value) => value && Buffer.from(value).toString();

export async function all(sequence) {
  const values = [];
  for await (const value of sequence) values.push(value);
  return values;
}

/** All that a journal holds after a cursor, and the cursor after that. */
export async function readJournal(journal, from = { sequence: 0 }) {
  const pages = await all(journal.read(from));
  return { entries: pages.flatMap(({ entries }) => entries), cursor: pages.at(-1)?.cursor ?? from };
}

export async function opened(settings) {
  const store = await openStore(settings);
  atEnd(() => store.close());
  return store;
}

export const review = (number, fields = {}) => ({
  id: `review-${number}`,
  item: "kettle",
  title: "Boils",
  text: `Review number ${number}`,
  rating: 4,
  ...fields,
});

export function draft(id, { reviews = [], items = [], tables = { notes: [["name", bytes(id)]] }, spaces = [] } = {}) {
  const manifest = {
    format: FORMAT,
    id,
    createdAt: "2024-05-01T00:00:00.000Z",
    seed: 1,
    counts: { users: 0, items: items.length ?? 0, reviews: reviews.length ?? 0, documents: 0 },
    domains: [],
    publicAttributes: [],
    journalCursor: 0,
    quality: [],
    trainingCurve: [],
    settings: { model: { rate: 0.5 } },
    notes: [],
  };
  return { manifest, records: { reviews, items }, tables, spaces };
}

export async function locked(store, work) {
  const publisher = await store.lock();
  try {
    return await work(publisher);
  } finally {
    await publisher.release();
  }
}

export function publish(store, generation) {
  return locked(store, async (publisher) => {
    const previous = (await store.pointer())?.current;
    await publisher.stage(generation);
    await publisher.activate({ current: generation.manifest.id, previous });
  });
}

export async function snapshotOf(settings, parts) {
  const store = await opened(settings);
  await publish(store, draft("g1", parts));
  return store.open("g1");
}

export const failure = (code, message = /./) => ({
  name: "RevectorError",
  code,
  message: expect.stringMatching(message),
});

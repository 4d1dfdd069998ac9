import { createWriteStream } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { generateShop } from "../../dist/index.js";
import { reviewAt } from "../../dist/indexer/corpus/corpus.js";
import { writeRows } from "../../dist/indexer/export/write.js";
import { permutation, seededRandom } from "../../dist/indexer/numeric/random.js";
import { readCorpus } from "../../dist/indexer/sources/read.js";

const MOST_HIDDEN = 5_000;
const MOST_IDS = 20_000;
const PAIRS = 50_000;
const QUERY_WORDS = 8;

const hiddenAmong = (reviews) => Math.min(MOST_HIDDEN, Math.ceil(reviews / 20));

async function readShop(file) {
  const { corpus } = await readCorpus({ reviews: [file] });
  const reviews = Array.from({ length: corpus.reviews.count }, (_, row) => reviewAt(corpus, row));
  return { reviews, items: [], documents: [] };
}

/** Each user's count of reviews, and the row of their latest. Without times, that is the last in the file. */
function latestReviews(reviews) {
  const users = new Map();
  let row = 0;
  for (const { user, time } of reviews) {
    const latest = users.get(user) ?? { count: 0 };
    latest.count++;
    if (!(time < latest.time)) Object.assign(latest, { row, time });
    if (user !== undefined) users.set(user, latest);
    row++;
  }
  return users;
}

/** Writes a shop less some users' latest reviews and some requests, which become the cases that quality is scored on. */
export default async function prepare({ file, size, seed, bodyBytes, folder }) {
  const shop = file ? await readShop(file) : generateShop({ seed, bodyBytes, reviews: size + hiddenAmong(size) });
  const random = seededRandom(seed);
  const shuffled = (list) => Array.from(permutation(list.length, random), (place) => list[place]);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const write = (kind, rows) => writeRows(rows, "jsonl", createWriteStream(join(folder, `${kind}.jsonl`)));

  const users = latestReviews(shop.reviews);
  const returning = shuffled([...users.values()].filter(({ count }) => count >= 3));
  const hiddenRows = new Set(returning.slice(0, hiddenAmong(size ?? shop.reviews.length)).map(({ row }) => row));
  if (hiddenRows.size === 0) throw new Error("No user has three reviews, so there is nothing to score quality on.");
  const [hidden, reviewed] = [[], []];
  function* shown() {
    let row = 0;
    for (const review of shop.reviews) {
      if (hiddenRows.has(row++)) hidden.push(review);
      else {
        reviewed.push(review.item);
        yield review;
      }
    }
  }
  await mkdir(folder, { recursive: true });
  await write("reviews", shown());

  const documents = [...shop.documents];
  const requests = documents.splice(0, Math.min(MOST_HIDDEN, documents.length / 2));
  if (!file) await Promise.all([write("items", shop.items), write("documents", documents)]);

  // A file of reviews has no requests, so the start of a hidden review asks for its item.
  const asked = file ? hidden.map(({ item, title, text }) => ({ item, text: `${title} ${text}` })) : requests;
  const queries = asked.map(({ item, items, text }) => ({
    item: item ?? items[0],
    text: text.trim().split(/\s+/, QUERY_WORDS).join(" "),
  }));
  const userIds = [...users.keys()];
  const cases = {
    reviews: reviewed.length,
    hidden: shuffled(hidden).map(({ user, item, rating }) => ({ user, item, rating })),
    queries: shuffled(queries.filter(({ text }) => text)),
    users: shuffled(userIds).slice(0, MOST_IDS),
    items: shuffled([...new Set(reviewed)]).slice(0, MOST_IDS),
    pairs: Array.from({ length: PAIRS }, () => ({ user: pick(userIds), item: pick(reviewed) })),
  };
  // Last, because it marks the folder as complete.
  await writeFile(join(folder, "cases.json"), JSON.stringify(cases));
}

import { createWriteStream, existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { generateShop } from "#built/index.js";

/** The most reviews and events that a reindex takes. */
export const FULL_SIZE = { reviews: 5_000_000, items: 500_000, events: 50_000_000 };
const FILES = { items: "items.jsonl", reviews: "reviews.jsonl", documents: "requests.jsonl", events: "events.csv" };
const CHUNK_LENGTH = 2 ** 16;

export type ShopFiles = typeof FILES;

function write<Row>(path: string, rows: Iterable<Row>, lineOf: (row: Row) => string, header = ""): Promise<void> {
  function* chunks(): Iterable<string> {
    let chunk = header;
    for (const row of rows) {
      chunk += `${lineOf(row)}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = "";
    }
    yield chunk;
  }
  return pipeline(chunks(), createWriteStream(path));
}

/** Writes a share of the largest shop, unless the folder holds it already. */
export async function writeShop(folder: string, share: number): Promise<ShopFiles> {
  const files = Object.fromEntries(
    Object.entries(FILES).map(([kind, name]) => [kind, join(folder, name)]),
  ) as ShopFiles;
  if (existsSync(files.events)) return files;
  const [reviews, items, events] = Object.values(FULL_SIZE).map((count) => Math.round(share * count));
  const shop = generateShop({ seed: 1, reviews, items, events });
  await mkdir(folder, { recursive: true });
  for (const kind of ["items", "reviews", "documents"] as const) {
    await write<object>(files[kind], shop[kind], JSON.stringify);
  }
  await write(
    `${files.events}.part`,
    shop.events,
    ({ type, item, user = "", session, order = "", time }) => `${type},${item},${user},${session},${order},${time}`,
    "type,item,user,session,order,time\n",
  );
  await rename(`${files.events}.part`, files.events);
  return files;
}

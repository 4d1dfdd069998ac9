import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { writeRows } from "../../indexer/export/write.js";
import { type ReindexOptions, type ReindexResult, reindex } from "../../indexer/reindex.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { currentManifest } from "../../plugin/stores/contract/store.js";
import { withStore } from "../../plugin/stores/open.js";
import { generateShop, type ShopOptions } from "./shop.js";

const LABEL = "This shop is synthetic: its products, customers and reviews were generated.";

/** Publishes a synthetic shop, unless the store holds a real one. */
export async function indexDemo(shop: ShopOptions, options: ReindexOptions): Promise<ReindexResult> {
  await withStore(options, async (store) => {
    const current = await currentManifest(store);
    if (current && !current.notes.includes(LABEL)) {
      throw new RevectorError(
        "refused",
        `${store.description} holds a shop's own generation. Give the demo another store.`,
      );
    }
  });
  return reindex({ ...options, ...generateShop(shop), notes: [LABEL], force: true });
}

/** Returns the paths of the files, none of which may exist yet. */
export async function saveDemo(shop: ShopOptions, folder: string): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const paths: string[] = [];
  for (const [name, rows] of Object.entries(generateShop(shop))) {
    const path = join(folder, `${name}.jsonl`);
    await writeRows(rows, "jsonl", createWriteStream(path, { flags: "wx" }));
    paths.push(path);
  }
  return paths;
}

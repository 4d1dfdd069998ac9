import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { backup } from "../../indexer/backup/backup.js";
import { restore } from "../../indexer/backup/restore.js";
import { plantedShop } from "../support/planted.js";
import { openEngine, openShop, publishRows } from "../support/shop.js";
import { scratchDirectory, storesUnderTest } from "../support/stores.js";
import { skipPurges } from "./purge.js";

skipPurges();

const review = (name, fields = {}) => ({ user: name, item: name, rating: 4, text: `About ${name}`, ...fields });
const rows = (text, mugPrice, jugPrice) => ({
  reviews: [
    ...plantedShop({ fans: 3 }).reviews,
    review("mug", { id: "m1", text }),
    review("jug"),
    review("gone", { time: "2099-01-01" }),
  ],
  items: [
    { id: "mug", title: "Mug", price: mugPrice },
    { id: "jug", title: "Jug", price: jugPrice },
  ],
});
const file = join(scratchDirectory(), "backup");
let source;

async function served(settings) {
  const engine = await openEngine(settings);
  const of = async (item) => [
    (await engine.item({ item })).attributes.price,
    (await engine.nearestReviews({ user: "x", item })).reviews[0].text,
  ];
  return { mug: await of("mug"), jug: await of("jug"), gone: (await engine.history({ user: "gone" })).total };
}

// An export overrules the writes to the mug. No reindex has seen those to the jug, or the erasure.
beforeAll(async () => {
  const { engine, settings, republish } = await openShop(rows("One", 1, 1));
  await engine.putItem({ item: "mug", fields: { price: 2 } });
  await engine.addReviews({ reviews: [review("mug", { id: "m1", text: "Ring me at home" })] });
  await republish(rows("Redacted", 3, 1));
  await engine.putItem({ item: "jug", fields: { price: 2 } });
  await engine.addReviews({ reviews: [review("jug", { text: "Edited" })] });
  await engine.deleteUser({ user: "gone" });
  await engine.close();
  await backup({ ...settings, out: file });
  source = settings;
});

test.each(storesUnderTest)("a backup carries what the last reindex saw into an empty $name store", async (store) => {
  const settings = store.fresh();
  await restore({ ...settings, file });
  await publishRows(settings, rows("Redacted", 3, 4));
  expect(await served(settings)).toEqual({ mug: [3, "Redacted"], jug: [4, "Edited"], gone: 0 });
});

test("a journal that is restored under its generation does not revive overruled writes", async () => {
  rmSync(join(source.dataDir, "revector-journal.sqlite"));
  await restore({ ...source, file });
  const expected = { mug: [3, "Redacted"], jug: [2, "Edited"], gone: 0 };
  expect(await served(source)).toEqual(expected);
  await publishRows(source, rows("Redacted", 3, 1));
  expect(await served(source)).toEqual(expected);
});

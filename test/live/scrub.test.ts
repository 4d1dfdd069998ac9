import { expect, test } from "vitest";
import { rollback, withLock } from "../../indexer/publish/publish.js";
import { withSnapshot, withStore } from "../../plugin/stores/open.js";
import { plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import { skipPurges } from "./purge.js";

skipPurges();

test.each(storesUnderTest)(
  "a table that declares no erasure is never copied into the rollback generation of the $name store",
  async (store) => {
    const rows = plantedShop({ fans: 5 });
    const { user } = rows.reviews[0];
    const { engine, settings, result, republish } = await openShop(rows, store);
    await withLock(settings, ({ store, publisher }) =>
      withSnapshot(store, result.generation.id, async (old) => {
        const id = `${old.manifest.id}-notes`;
        const tables = Object.fromEntries(old.tableNames.map((name) => [name, old.scanRows(name)]));
        await publisher.stage({
          manifest: { ...old.manifest, id },
          records: { reviews: old.scanRecords("reviews"), items: old.scanRecords("items") },
          tables: { ...tables, notes: [["note", Buffer.from(user)]] },
          spaces: await Promise.all(old.spaceNames.map((name) => old.space(name))),
        });
        await publisher.activate({ current: id });
      }),
    );
    await engine.deleteUser({ user });
    const { generation } = await republish();
    expect(await withStore(settings, (opened) => opened.pointer())).toEqual({ current: generation.id });
    await expect(rollback(settings)).rejects.toThrow("no earlier generation");
  },
);

import { expect, test, vi } from "vitest";
import { Follower } from "../../plugin/serving/follower.js";
import { EmbeddedSnapshot } from "../../plugin/stores/embedded/snapshot.js";
import { withStore } from "../../plugin/stores/open.js";
import { plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";

test("another server's deletion is seen while a new generation is still opening", async () => {
  const { engine, settings, republish } = await openShop(plantedShop({ fans: 3 }));
  await withStore(settings, async (store) => {
    const follower = new Follower(store, () => undefined);
    await follower.start();
    const open = store.open.bind(store);
    let finish;
    const slowly = new Promise((resolve) => {
      finish = resolve;
    });
    const opening = vi.spyOn(store, "open").mockImplementation((id) => slowly.then(() => open(id)));
    try {
      await republish();
      await vi.waitFor(() => expect(opening).toHaveBeenCalled(), 10_000);
      await engine.deleteItem({ item: "tea-1" });
      await vi.waitFor(() => expect(follower.view.catalogue.wasDeleted("tea-1")).toBe(true), 10_000);
    } finally {
      finish();
      await follower.close();
    }
  });
});

test("a generation that has been replaced leaves memory by itself", async () => {
  const { settings, republish } = await openShop(plantedShop({ fans: 3 }));
  await withStore(settings, async (store) => {
    const follower = new Follower(store, () => undefined);
    await follower.start();
    let isFreed = false;
    const registry = new FinalizationRegistry(() => {
      isFreed = true;
    });
    registry.register(follower.view.generation, "first");
    try {
      await republish();
      await vi.waitFor(() => expect([isFreed, registry]).toContain(true), 20_000);
    } finally {
      await follower.close();
    }
  });
});

test("after a swap, a call that was made before reads no row from the store", async () => {
  const rows = plantedShop({ fans: 3 });
  const { engine, republish } = await openShop(rows);
  const call = { user: rows.reviews[0].user };
  const before = await engine.recommend(call);
  await republish();
  const reads = [vi.spyOn(EmbeddedSnapshot.prototype, "rows"), vi.spyOn(EmbeddedSnapshot.prototype, "records")];
  const after = await engine.recommend(call);
  expect(after.generation).not.toBe(before.generation);
  expect(after.items).toEqual(before.items);
  for (const read of reads) expect(read).not.toHaveBeenCalled();
});

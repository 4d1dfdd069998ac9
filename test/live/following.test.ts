import { expect, test, vi } from "vitest";
import { Follower } from "../../plugin/serving/follower.js";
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

import { expect, test } from "vitest";
import { draft, failure, opened, publish, readJournal, review, text } from "../stores/drafts.js";
import { indexesOf } from "../support/stores.js";
import { call, fresh, onElasticsearch } from "./cluster.js";

async function foreign(index, definition = {}) {
  await call("PUT", index, definition);
  await call("PUT", `${index}/_doc/header?refresh=true`, { key: "theirs", body: "1", kind: "generation" });
  const state = async () => [await call("GET", index), (await call("GET", `${index}/_search`)).hits];
  const before = await state();
  return async () => expect(await state()).toEqual(before);
}

onElasticsearch("other people's indexes", () => {
  test("survive publishing, under the same prefix, as a copy of ours, or under a longer prefix", async () => {
    const settings = fresh();
    const prefix = settings.indexPrefix;
    const [store, europe] = [await opened(settings), await opened({ ...settings, indexPrefix: `${prefix}-eu` })];
    await publish(europe, draft("g0"));
    await publish(store, draft("g1"));
    const { _meta } = (await call("GET", `${prefix}.items.g1`))[`${prefix}.items.g1`].mappings;
    const checks = [
      await foreign(`${prefix}-reviews`),
      await foreign(`${prefix}.reviews.g0`),
      await foreign(`${prefix}.items.g1-copy`, { mappings: { _meta } }),
    ];
    await publish(store, draft("g2"));
    await publish(store, draft("g3"));

    expect(await indexesOf(`${prefix}.reviews.g1`)).toEqual([]);
    for (const unchanged of checks) await unchanged();
    expect(await europe.pointer()).toEqual({ current: "g0" });
    expect(text((await (await europe.open("g0")).rows("notes", ["name"]))[0])).toBe("g0");
  });

  test.each(["reviews", "current", "tables.g1", "journal", "journal.1", "generations"])(
    "one named PREFIX.%s stops a publish, and is neither read nor changed",
    async (name) => {
      const settings = fresh();
      const unchanged = await foreign(`${settings.indexPrefix}.${name}`);
      const store = await opened(settings);
      const refused = failure("refused", new RegExp(`"${settings.indexPrefix}.${name}".*--index-prefix`));
      await expect(publish(store, draft("g1"))).rejects.toMatchObject(refused);
      expect(await store.pointer()).toBeUndefined();
      await expect(store.open("g1")).rejects.toMatchObject(failure("gone"));
      if (name.startsWith("journal")) {
        await expect(readJournal(store.journal)).rejects.toMatchObject(refused);
        await expect(store.journal.write([{ key: "k", body: "1" }])).rejects.toMatchObject(refused);
      }
      await unchanged();
    },
  );

  test("keep an alias that has a name we want", async () => {
    const settings = fresh();
    const aliases = { [`${settings.indexPrefix}.items`]: {} };
    const unchanged = await foreign(`${settings.indexPrefix}-catalogue`, { aliases });
    const generation = draft("g1", { reviews: [[0, review(0)]] });
    await expect(publish(await opened(settings), generation)).rejects.toMatchObject(failure("refused"));
    await unchanged();
  });
});

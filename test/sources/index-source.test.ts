import { expect, test } from "vitest";
import { indexRows } from "../../indexer/sources/formats/elasticsearch.js";
import { call, fresh, onElasticsearch } from "../elasticsearch/cluster.js";
import { read } from "./files.js";

async function reviewIndex(mappings: object) {
  const settings = fresh();
  const index = `${settings.indexPrefix}-shop`;
  await call("PUT", index, { mappings });
  await call("PUT", `${index}/_doc/1?refresh=true`, { item: "a", rating: 5, review: { text: "Bright" } });
  return [indexRows(settings, { index })];
}

onElasticsearch("an index", () => {
  test("without _source is refused", async () => {
    const reviews = await reviewIndex({ _source: { enabled: false } });
    await expect(read({ reviews })).rejects.toThrow("does not keep _source");
  });

  test("without the text in its _source is refused, unless the text is left out", async () => {
    const reviews = await reviewIndex({ _source: { excludes: ["review.*"] } });
    await expect(read({ reviews })).rejects.toThrow('leaves its field "review.text" out of _source');
    expect((await read({ reviews, columns: { text: "" } })).reviews).toHaveLength(1);
  });

  test("with a field that no document fills is read", async () => {
    const reviews = await reviewIndex({ properties: { title: { type: "text" } } });
    expect((await read({ reviews })).reviews[0].text).toBe("Bright");
  });
});

import { expect, test } from "vitest";
import { ModelTable } from "../../plugin/generation/model-table.js";

const table = new ModelTable("models", "no user data");

test.each(["decode", "load"])("%s gives a model back whole, and keeps nothing of its row", async (method) => {
  const model = {
    name: "odd",
    ids: ["a", "b"],
    mixed: [undefined, "k", Int32Array.of(-1)],
    weights: new Float32Array(50_001).map((_, at) => at / 7).subarray(1),
    parts: [{ bytes: Uint8Array.of(1, 2, 3), times: Float64Array.of(Number.NaN, 1e300) }, { none: new Int16Array() }],
  };
  const row = Uint8Array.from(table.encode(model));
  const decoded = await table[method](row);
  row.fill(0);
  expect(decoded).toEqual(model);
});

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { encoderFeatures, packTexts, quantiseUnit, TEXT_KIND, unpackTexts } from "../../plugin/encoder/features.js";
import { ENCODED_ITEMS } from "../../plugin/encoder/tables.js";
import { idsOf } from "../support/planted.js";
import { openShop, publishRows } from "../support/shop.js";
import { scratchDirectory, storesUnderTest } from "../support/stores.js";

const PACKAGE = "@huggingface/transformers";
const MODEL = "Xenova/all-MiniLM-L6-v2";
const transformers = await import(PACKAGE).catch(() => undefined);
const ABSENT = `Left out: the encoder's tests with a real model. To include them, install ${PACKAGE}.`;
if (!transformers) console.log(ABSENT);

const axis = (index) => Float32Array.from({ length: 16 }, (_, at) => Number(at === index));
const textOn = (index, kind, source) => ({ ...quantiseUnit(axis(index)), kind, source });
const planted = packTexts([
  textOn(0, TEXT_KIND.own, 0),
  textOn(1, TEXT_KIND.review, 7),
  textOn(2, TEXT_KIND.request, 7),
]);
const near = (values) => values.map((value) => expect.closeTo(value));

test("a request raises an item's features or leaves them, and one that is held out does nothing", () => {
  expect(encoderFeatures(axis(0), planted)).toEqual(near([Math.SQRT1_2, 1, 1, 1]));
  expect(encoderFeatures(axis(2), planted)).toEqual(near([Math.sqrt(1 / 3), 0, 0, 1]));
  expect(encoderFeatures(axis(2), planted, (document) => document === 7)).toEqual(near([0, 0, 0, 0]));
});

test("an erasure takes a review's vector out of its item", () => {
  const kept = ENCODED_ITEMS.erasure(planted, "0", { users: new Set(), reviews: new Set([7]) });
  expect(unpackTexts(kept).map(({ kind }) => kind)).toEqual([TEXT_KIND.own, TEXT_KIND.request]);
  expect(encoderFeatures(axis(1), kept)).toEqual(near([0, 0, 0, 0]));
});

test.runIf(!transformers)("without the package, a reindex says how to install it", async () => {
  expect(process.env.CI, ABSENT).toBeUndefined();
  const reindexing = publishRows(storesUnderTest[0].fresh(), { items: [{ id: "a", title: "Mug" }], encoder: MODEL });
  await expect(reindexing).rejects.toThrow(`npm install ${PACKAGE}`);
});

const items = Object.entries({
  umbrella: "Folding umbrella",
  kettle: "Electric kettle",
  leash: "Leather dog leash",
  guitar: "Acoustic guitar",
  pillow: "Feather pillow",
  spade: "Garden spade",
}).map(([id, title]) => ({ id, title }));
const reviews = [{ user: "u", item: "pillow", rating: 5, text: "Soft under my neck" }];
const first = async (engine, query) => idsOf(await engine.search({ query }))[0];

describe.runIf(transformers).each(storesUnderTest)("the real model on the $name store", (store) => {
  let shop;
  beforeAll(async () => {
    shop = await openShop({ items, reviews, encoder: MODEL }, store);
  });

  test("a query finds an item with which it shares no word", async () => {
    expect(await first(shop.engine, "appliance for boiling water")).toBe("kettle");
    expect(await first(shop.engine, "stringed musical instrument")).toBe("guitar");
  });

  test("a new item is found by its meaning and has neighbours, and a hidden one is not found", async () => {
    await shop.engine.putItem({ item: "collar", fields: { title: "Puppy collar" } });
    expect(idsOf(await shop.engine.similar({ item: "collar" }))[0]).toBe("leash");
    await shop.engine.putItem({ item: "leash", fields: { hidden: true } });
    const found = idsOf(await shop.engine.search({ query: "canine pet accessories" }));
    expect(found[0]).toBe("collar");
    expect(found).not.toContain("leash");
  });

  test("the next reindex encodes only what is new", async () => {
    const { result, republish } = await openShop({ items, reviews, encoder: MODEL }, store);
    const again = await republish({ items: [...items, { id: "saw", title: "Hand saw" }], reviews, encoder: MODEL });
    expect(result.generation.settings.encoder).toMatchObject({ encoded: 7, reused: 0 });
    expect(again.generation.settings.encoder).toMatchObject({ encoded: 1, reused: 7 });
  });
});

test.runIf(transformers)("a folder works as a model's name does, and one without a model is refused", async () => {
  const folder = join(scratchDirectory(), "model");
  cpSync(join(transformers.env.cacheDir, MODEL), folder, { recursive: true });
  const { engine, republish } = await openShop({ items, encoder: folder });
  expect(await first(engine, "appliance for boiling water")).toBe("kettle");
  rmSync(join(folder, "onnx"), { recursive: true });
  await expect(republish()).rejects.toMatchObject({ code: "invalid", message: expect.stringContaining(folder) });
});

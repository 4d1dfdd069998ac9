import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { idsOf, OPENING, plantedShop } from "../support/planted.js";
import { openShop } from "../support/shop.js";

const VOLUMES = 300;

/** Each reader goes through five volumes of a long series in order. Every tenth volume is bad. */
function series({ dated = true } = {}) {
  const random = seededRandom(1);
  return Array.from({ length: 900 }).flatMap((_, reader) => {
    const [first, day] = [Math.floor(random() * (VOLUMES - 5)), Math.floor(random() * 600)];
    return [0, 1, 2, 3, 4].map((step) => ({
      user: `reader-${reader}`,
      item: `volume-${first + step}`,
      rating: (first + step) % 10 ? 5 : 1,
      ...(dated && { time: OPENING + (day + 7 * step) * DAY_MS }),
    }));
  });
}

async function nextVolumes(engine) {
  const cart = (last) => [`volume-${last - 1}`, `volume-${last}`];
  const answers = await Promise.all(
    [23, 74, 155, 236].map((last) => engine.recommend({ history: cart(last), limit: 1 })),
  );
  return answers.flatMap(idsOf);
}
const NEXT_VOLUMES = ["volume-24", "volume-75", "volume-156", "volume-237"];

describe("a shop whose customers read a series", () => {
  let shop: Awaited<ReturnType<typeof openShop>>;
  beforeAll(async () => {
    const items = Array.from({ length: VOLUMES }, (_, n) => ({ id: `volume-${n}`, position: n, shelf: n % 40 }));
    shop = await openShop({ reviews: series(), items });
  });

  it("is recommended the next volume rather than the one before", async () => {
    expect(await nextVolumes(shop.engine)).toEqual(NEXT_VOLUMES);
  });

  it("is recommended the next volume without times, by the order of its rows", async () => {
    const { engine, result } = await openShop({ reviews: series({ dated: false }) });
    expect(await nextVolumes(engine)).toEqual(NEXT_VOLUMES);
    expect(result.generation.notes.join()).toContain("No review or event has a time");
  });

  it("reports held-out quality far above popularity's", () => {
    const figure = shop.result.generation.quality.find(({ task }) => task === "ranking");
    expect(shop.engine.manifest.quality).toContainEqual(figure);
    expect(figure.cases).toBeGreaterThan(50);
    expect(figure.value).toBeGreaterThan(0.9);
    expect(figure.baselineValue).toBeLessThan(0.1);
  });

  it("gets a full list, marked popular, from a filter that passes nothing related", async () => {
    const answer = await shop.engine.recommend({
      history: ["volume-5"],
      filter: { position: { gte: 200 } },
      limit: 90,
    });
    expect(answer.basis).toBe("popular");
    expect(new Set(idsOf(answer)).size).toBe(90);
  });

  it("gets pages that join up to one list whose scores never rise", async () => {
    const rules = fc.record(
      {
        user: fc.nat(899).map((reader) => `reader-${reader}`),
        history: fc.array(
          fc.nat(VOLUMES - 1).map((n) => `volume-${n}`),
          { maxLength: 40, size: "max" },
        ),
        filter: fc.nat(VOLUMES).map((gte) => ({ position: { gte } })),
        maxPer: fc.integer({ min: 1, max: 6 }).map((shelf) => ({ shelf })),
        includeSeen: fc.boolean(),
      },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(rules, fc.integer({ min: 7, max: 120 }), async (request, limit) => {
      const page = (limit, offset) => shop.engine.recommend({ ...request, limit, offset, explain: false });
      const whole = await page(500, 0);
      const pages = await Promise.all(
        Array.from({ length: Math.ceil(VOLUMES / limit) }, (_, n) => page(limit, n * limit)),
      );
      expect(pages.flatMap(({ items }) => items)).toEqual(whole.items);
      expect(new Set(pages.map(({ basis }) => basis))).toEqual(new Set([whole.basis]));
      expect(new Set(idsOf(whole)).size).toBe(whole.items.length);
      expect(whole.items.filter(({ score }, index) => score > whole.items[index - 1]?.score)).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 25) });
  });

  it("gets the same lists from a second reindex", async () => {
    const list = async () => (await shop.engine.recommend({ user: "reader-1", limit: 50, explain: false })).items;
    const before = await list();
    await shop.republish();
    expect(await list()).toEqual(before);
  });
});

it("keeps to a customer's department when rows without times are sorted by item", async () => {
  const random = seededRandom(1);
  const reviews = Array.from({ length: 200 }).flatMap((_, user) =>
    Array.from({ length: 20 }, (_, n) => ({ user: `u${user}`, item: `${"abcd"[user % 4]}-${n}`, rating: 5 })).filter(
      () => random() < 0.4,
    ),
  );
  const { engine } = await openShop({ reviews });
  const departments = async (call) => idsOf(await engine.recommend({ ...call, limit: 5 })).map(([first]) => first);
  expect(await departments({ history: ["a-19"] })).toEqual([..."aaaaa"]);
  for (let user = 0; user < 40; user++)
    expect(await departments({ user: `u${user}` })).toEqual(Array(5).fill("abcd"[user % 4]));
});

describe("bestsellers", () => {
  const sales = (item, count, day) =>
    Array.from({ length: count }, (_, n) => ({
      user: `${item}-buyer-${n}`,
      item,
      rating: 5,
      time: OPENING + day * DAY_MS,
    }));
  const reviews = [...sales("faded", 40, 0), ...sales("niche", 5, 900), ...sales("rising", 20, 900)];

  it("are what sells near the end of the data", async () => {
    const { engine } = await openShop({ reviews });
    expect(idsOf(await engine.recommend({ limit: 1 }))).toEqual(["rising"]);
  });

  it("stay the same when one review has a mistyped year", async () => {
    const mistyped = { user: "late", item: "niche", rating: 5, time: OPENING + 9_000 * DAY_MS };
    const { engine } = await openShop({ reviews: [...reviews, mistyped] });
    expect(idsOf(await engine.recommend({ limit: 1 }))).toEqual(["rising"]);
  });

  it("stay the same when 25 of 2,000 reviews are dated in the future", async () => {
    const many = [...sales("faded", 1_200, 0), ...sales("rising", 775, 900)];
    const mistyped = sales("niche", 25, 0).map((review) => ({ ...review, time: "2099-01-01" }));
    const { engine } = await openShop({ reviews: [...many, ...mistyped] });
    expect(idsOf(await engine.recommend({}))).toEqual(["rising", "faded", "niche"]);
  });

  it("are counted from guests, who are not merged into one user", async () => {
    const { engine } = await openShop({ reviews: reviews.map(({ user, ...review }) => ({ ...review, id: user })) });
    const answer = await engine.recommend({ history: ["niche"] });
    expect([answer.basis, ...idsOf(answer)]).toEqual(["popular", "rising", "faded"]);
  });
});

describe("items known only by their text", () => {
  it("recommends an item with only a description to those who like similar ones", async () => {
    const { reviews, items } = plantedShop();
    const fresh = [
      { id: "new-bike", title: "pedal saddle", description: "A bike product for gravel ride and chain lovers" },
      { id: "new-tea", title: "oolong teapot", description: "A tea product for jasmine brew and steeping lovers" },
    ];
    const { engine } = await openShop({ reviews, items: [...items, ...fresh] });
    for (const department of ["tea", "bike"]) {
      const answer = await engine.recommend({
        user: `${department}-fan-1@example.com`,
        allow: ["new-bike", "new-tea"],
      });
      expect([answer.basis, answer.items[0].id]).toEqual(["user", `new-${department}`]);
    }
  });

  it("recommends from documents alone, without ratings", async () => {
    const documents = plantedShop().reviews.map(({ item, text }) => ({ domain: "review", text, items: [item] }));
    const { engine } = await openShop({ documents });
    const answer = await engine.recommend({ history: ["tea-7"], limit: 5 });
    expect(answer.basis).toBe("history");
    expect(answer.items.filter(({ id, rating }) => id.startsWith("tea") && rating === undefined)).toHaveLength(5);
    expect((await engine.recommend({})).items).toHaveLength(10);
  });
});

describe("odd shops", () => {
  it("answers from a single review", async () => {
    const { engine } = await openShop({ reviews: [{ user: "ann", item: "pot", rating: 5 }] });
    expect(idsOf(await engine.recommend({}))).toEqual(["pot"]);
    expect(idsOf(await engine.recommend({ user: "ann" }))).toEqual([]);
  });

  it("finds the one related item that is still sold among many that are not", async () => {
    const basket = (user, ids) => ids.map((item) => ({ user, item, rating: 5, time: OPENING }));
    const reviews = Array.from({ length: 300 }, (_, n) => basket(`buyer-${n}`, ["camera", `film-${n % 100}`])).flat();
    reviews.push(
      ...basket("late-buyer", ["camera", "strap"]),
      ...["ann", "bo"].flatMap((user) => basket(user, ["pot"])),
    );
    const { engine } = await openShop({ reviews, items: [{ id: "camera" }, { id: "pot" }, { id: "strap" }] });
    const answer = await engine.recommend({ history: ["camera"] });
    expect(answer.items.find(({ id }) => id === "strap").reason.items).toEqual([{ id: "camera" }]);
  });

  it("serves a user with thousands of reviews on one day, and an item that everybody has", async () => {
    const hoard = Array.from({ length: 5_000 }, (_, n) => ({
      user: "bot",
      item: `thing-${n}`,
      rating: 3 + (n % 3),
      time: OPENING,
    }));
    const bags = Array.from({ length: 900 }, (_, n) => ({
      user: `reader-${n}`,
      item: "bag",
      rating: 5,
      time: OPENING,
    }));
    const { engine } = await openShop({ reviews: [...series(), ...hoard, ...bags] });
    expect(idsOf(await engine.recommend({ user: "bot" })).filter((id) => !id.startsWith("thing"))).toHaveLength(10);
    const following = await engine.recommend({ history: ["bag", "volume-73", "volume-74"], limit: 2 });
    expect(following.items[0].id).toBe("volume-75");
    expect(following.items[0].score).toBeGreaterThan(0.9);
  });
});

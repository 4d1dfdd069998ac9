import { beforeAll, describe, expect, test } from "vitest";
import { idsOf } from "../support/planted.js";
import { openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";

const items = [
  ...Array.from({ length: 50 }, (_, n) => ({ id: `mug-${n}`, title: `Mug ${n}` })),
  { id: "pillow", title: "Pillow", supplier: "Quintrell", tags: "clearance" },
  { id: "soon", title: "Prototype Zeppelin", description: "Made of unobtainium.", hidden: true },
  { id: "later", title: "Harmonium", description: "With rosewood keys." },
];
const review = (id, user, item, text) => ({ id, user, item, rating: 5, text });
const reviews = [
  ...items.slice(0, 50).map(({ id }, n) => review(`r${n}`, `user-${n}`, id, "Survives the dishwasher.")),
  review("again", "other", "mug-1", "Dishwasher safe."),
  ...[2, 3, 4].map((n) => review(`own-${n}`, "loner", `mug-${n}`, "Signed, Thistlewaite.")),
  ...[5, 6, 7].map((n) => review(`guest-${n}`, undefined, `mug-${n}`, "From Oxenholme.")),
  ...["ann", "bob"].map((user) => review(user, user, "pillow", "Wonderfully squishy.")),
];
const documents = [
  { domain: "request", items: ["pillow"], text: "Marguerite needs a pillow for her sciatica" },
  { domain: "request", items: ["pillow"], text: "mugs2go harmoniun pillowmug 12x" },
  { domain: "ticket", items: ["pillow"], text: "Refund for Abernathy" },
];

describe.each(storesUnderTest)("what search reveals, on $name", (store) => {
  let engine;
  const find = (query, more = {}) => engine.search({ query, ...more });
  /** Whether a typo or the start of a word leads to it, or an answer confirms it. */
  const reveals = async (word) => {
    const answers = [
      await find(word.slice(0, -3)),
      await find(`${word.slice(0, 2)}${word.slice(3)}`),
      await engine.suggest({ query: word.slice(0, 4) }),
      await engine.suggest({ query: `${word}x` }),
    ];
    const { understood, items: hits } = await find(word);
    const echoed = [understood.words, hits.map(({ reason }) => [reason.words, reason.matches])];
    return JSON.stringify([answers, echoed]).toLowerCase().includes(word);
  };

  beforeAll(async () => {
    ({ engine } = await openShop({ items, reviews, documents }, store));
  });

  test.each([
    ["a request", "sciatica"],
    ["another domain", "abernathy"],
    ["one reviewer", "thistlewaite"],
    ["guests, who may be one person", "oxenholme"],
    ["a private attribute", "quintrell"],
    ["a tag", "clearance"],
    ["a hidden item's title", "zeppelin"],
    ["a hidden item's description", "unobtainium"],
  ])("a word of %s is not revealed", async (_, word) => {
    expect(await reveals(word)).toBe(false);
  });

  test("a request's word and a tag find their item, and only the public word is echoed", async () => {
    for (const query of ["sciatica", "clearance"]) expect(idsOf(await find(query))).toEqual(["pillow"]);
    expect((await find("marguerite sciatica pillow")).items[0].reason).toMatchObject({
      domain: "title",
      words: ["pillow"],
    });
  });

  test("a word that a request has as typed is not taken for a typo, a size or two words", async () => {
    for (const query of ["mugs2go", "harmoniun", "pillowmug", "12x"]) {
      const answer = await find(query, { limit: 2 });
      expect(idsOf(answer), query).toContain("pillow");
      expect(answer.understood.corrected, query).toEqual([]);
    }
  });

  test("a word that two customers wrote is offered until one is erased", async () => {
    expect(await reveals("squishy")).toBe(true);
    await engine.deleteUser({ user: "ann" });
    expect(await reveals("squishy")).toBe(false);
    expect(idsOf(await find("squishy"))).toEqual(["pillow"]);
  });

  test("an item's words go when it is hidden, and its title's come back when it is shown", async () => {
    expect([await reveals("harmonium"), await reveals("rosewood")]).toEqual([true, true]);
    await engine.putItem({ item: "later", fields: { hidden: true } });
    await engine.putItem({ item: "soon", fields: { hidden: false } });
    expect([await reveals("harmonium"), await reveals("rosewood"), await reveals("zeppelin")]).toEqual([
      false,
      false,
      true,
    ]);
  });

  test("a deleted review's word stops matching at once, however many items have it", async () => {
    const found = async () => idsOf(await find("dishwasher", { limit: 100 }));
    expect(await found()).toHaveLength(50);
    await engine.deleteReview({ id: "r0" });
    await engine.deleteReview({ id: "r1" });
    await engine.deleteUser({ user: "user-9" });
    await engine.addReviews({
      reviews: [
        review("r10", "user-10", "mug-10", "Broke."),
        review("r11", "user-11", "mug-11", "Fine in a dishwasher."),
      ],
    });
    const left = await found();
    expect(items.slice(0, 50).flatMap(({ id }) => (left.includes(id) ? [] : id))).toEqual(["mug-0", "mug-9", "mug-10"]);
    expect((await find("dishwasher")).total).toBe(47);
  });
});

import { expect, test } from "vitest";
import { seededRandom } from "../../indexer/numeric/random.js";
import { openShop } from "../support/shop.js";
import { AISLES, pantry } from "./pantry.js";

const WORDS = Object.values(AISLES).flatMap((aisle) => Object.values(aisle).flat());

/** Five items with the same text, of which each has the requests of the one before and one more. */
function twins(random) {
  const draw = (count) => Array.from({ length: count }, () => WORDS[Math.floor(random() * WORDS.length)]).join(" ");
  const items = [0, 1, 2, 3, 4].map((n) => ({ id: `twin-${n}`, title: "Twin", description: "leaf cocoa bark" }));
  const requests = [2, 30, 1, 8].map((length) => draw(length));
  const documents = requests.flatMap((text, k) =>
    items.slice(k + 1).map(({ id }) => ({ domain: "request", items: [id], text })),
  );
  return { items, documents, draw };
}

test.each([
  ["fixed weights", 0],
  // Each item is asked for once, so a held-out request's answer never has another: the clue that must not be learned.
  ["data where answers have no other request", 1],
  ["learned weights", 3],
])("having fewer requests never raises an item, under %s", async (_, requestsEach) => {
  const { items, documents, draw } = twins(seededRandom(requestsEach));
  for (const seed of [1, 2]) {
    const more = pantry({ requestsEach, seed });
    items.push(...more.items.map((item) => ({ ...item, id: `${item.id}-${seed}` })));
    documents.push(...more.documents.map((document) => ({ ...document, items: [`${document.items[0]}-${seed}`] })));
  }
  const { engine } = await openShop({ items, documents });
  expect(engine.manifest.settings.search.examples.long + engine.manifest.settings.search.examples.short > 0).toBe(
    requestsEach > 0,
  );
  const allow = items.slice(0, 5).map(({ id }) => id);
  for (let run = 0; run < 200; run++) {
    const query = `${draw(run % 12)} ${["leaf", "cocoa", "bark"][run % 3]}`;
    const hits = (await engine.search({ query, allow, explain: false })).items;
    const scores = allow.map((id) => hits.find((hit) => hit.id === id).score);
    expect(scores, query).toEqual(scores.toSorted((a, b) => a - b));
  }
});

test("two words of a title find it first, whatever long requests and other items' reviews say", async () => {
  const { items, documents } = pantry();
  const titles = ["Crunchy Bark", "Bitter Treat", "Sticky Lunch", "Fiery Leaf"];
  const { engine } = await openShop({
    items: [
      ...items,
      ...titles.map((title) => ({ id: `x${title.length}${title[0]}`, title: `The Plain ${title} Box` })),
    ],
    documents,
  });
  expect(engine.manifest.settings.search.examples).toMatchObject({ long: 144, short: 0 });
  expect(engine.manifest.settings.search.examples.madeUp).toBeGreaterThan(100);
  for (const title of titles) {
    for (const query of [title, title.split(" ").reverse().join(" "), title.slice(0, -1)])
      expect((await engine.search({ query })).items[0].title, query).toContain(title);
  }
});

test("a search log teaches which of the matching items people want", async () => {
  const kinds = Array.from({ length: 20 }, (_, n) => `kind${"abcdefghijklmnopqrst"[n]}x`);
  const items = kinds.flatMap((kind) => [0, 1, 2, 3, 4].map((n) => ({ id: `${kind}-${n}`, title: `${kind} no${n}` })));
  const documents = kinds.flatMap((kind) =>
    [0, 1, 2, 3].map(() => ({ domain: "request", text: kind, items: [`${kind}-3`] })),
  );
  const { engine } = await openShop({ items, documents });
  for (const kind of kinds) expect((await engine.search({ query: kind })).items[0].id).toBe(`${kind}-3`);
});

test("requests teach which attributes a word asks for, even for items that nobody has asked for", async () => {
  const ages = ["vintage", "modern"];
  const items = Array.from({ length: 200 }, (_, n) => ({ id: `${n}`, title: `Lamp no${n}`, year: 1900 + (n % 100) }));
  const documents = items.slice(0, 100).flatMap(({ id, year }) =>
    ["a", "the"].map((article) => ({
      domain: "request",
      items: [id],
      text: `${article} ${ages[+(year >= 1950)]} lamp`,
    })),
  );
  const { engine } = await openShop({ items, documents });
  const allow = items.slice(130, 170).map(({ id }) => id);
  for (const [age, word] of ages.entries()) {
    const hits = (await engine.search({ query: `${word} lamp`, allow })).items;
    expect(hits.map(({ attributes }) => +(attributes.year >= 1950))).toEqual(new Array(10).fill(age));
  }
});

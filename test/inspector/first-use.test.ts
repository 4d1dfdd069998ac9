import { beforeAll, describe, expect, test } from "vitest";
import { RevectorError } from "../../plugin/common/errors.js";
import type { Engine } from "../../plugin/engine.js";
import { chromiumPath } from "../server/browser.js";
import { altered } from "../server/client.js";
import { openEngine, openShop } from "../support/shop.js";
import { storesUnderTest } from "../support/stores.js";
import {
  addRule,
  button,
  enter,
  eventually,
  expectList,
  expectTexts,
  hasFocus,
  mount,
  open,
  PHONE,
  region,
  rowsOf,
  settled,
  visit,
} from "./page.js";

const SEARCH_BOX = "Search as a customer would";
const LONG = "The spout pours well and the handle stays cool in the hand. ".repeat(8);
const items = Array.from({ length: 24 }, (_, n) => ({
  id: `sku-${n}`,
  title: n < 6 ? "Gift Card" : `Enamel stovetop kettle with a whistle, a long spout and a folding handle, model ${n}`,
  brand: n === 23 ? "Rarebrand" : ["Alder & Daughters Household Supplies", "Birch"][n % 2],
  price: 5 * (n + 1),
  cost: n,
}));
const TITLES = ["Broke on arrival", "Wrong button colour", "Good iron handle", "Strong and long lasting"];
const reviews = Array.from({ length: 240 }, (_, n) => {
  const [user, turn] = [Math.floor(n / 6), n % 6];
  return {
    user: `user-${user}`,
    item: `sku-${(user + 2 * turn) % 23}`,
    rating: 2 + (n % 4),
    title: TITLES[n % 4],
    text: `${LONG}That is all from buyer ${n}.`,
  };
});

describe.runIf(chromiumPath)("the inspector, tried as a new user would", () => {
  let engine: Engine;
  let url = "";
  beforeAll(async () => {
    ({ engine } = await openShop({ items, reviews }));
    url = await mount(engine);
  });

  test("carries the customer and the rules over to Search, which shows and obeys them", async () => {
    const calls = [];
    const search = (call) => calls.push(call) && engine.search(call);
    const page = await visit(`${await mount(altered(engine, { search }))}#recommendations?user=user-1`);
    await addRule(page, "Only", "price", "≤", "50");
    await open(page, "Search");
    await enter(page, SEARCH_BOX, "kettle");
    const call = { query: "kettle", user: "user-1" };
    await expectList(page, "Results", await engine.search({ ...call, filter: { price: { lte: 50 } } }));
    expect(calls).toContainEqual(expect.objectContaining(call));
    expect(await page.getByLabel("Customer id").inputValue()).toBe("user-1");
    await button(page, "Remove Only price ≤ 50").click();
    await expectList(page, "Results", await engine.search(call));
  });

  test("names the attributes and values that the whole catalogue has, but no private value", async () => {
    const page = await visit(`${url}#recommendations?user=user-1&where=brnd = X`);
    await page.getByText("There is no attribute “brnd”. The catalogue has brand, cost, price").waitFor();
    await page.locator("datalist option[value=Rarebrand]").waitFor({ state: "attached" });
    await button(page, "Remove Only brnd = X").click();
    await addRule(page, "Only", "brand", "=", "Cedar");
    await page.getByText(/No item has brand = Cedar. Its values are .*Birch, Rarebrand/).waitFor();
    await page.getByText("No item is left once the rules are applied").waitFor();
    expect(await page.getByText("Not personal").count()).toBe(0);
    await addRule(page, "Only", "cost", "≥", "900");
    await page.getByText("Its values are not public").waitFor();
  });

  test("says that there is no catalogue, and offers no filter", async () => {
    const page = await visit(await mount((await openShop({ reviews: reviews.slice(0, 12) })).engine));
    await page.getByText(/No orders or views.*--events/).waitFor();
    await open(page, "Recommendations");
    await page.getByText(/No catalogue.*--items/).waitFor();
    await page.getByText("No item has an attribute to filter or boost by").waitFor();
    expect(await page.getByLabel("Comparison").count()).toBe(0);
  });

  test("says that there are no reviews, and does not call the catalogue's order popular", async () => {
    const page = await visit(`${await mount((await openShop({ items })).engine)}#recommendations`);
    await page.getByText(/No reviews.*--reviews/).waitFor();
    await page.getByText("Not personal: catalogue order").waitFor();
    expect(await page.getByText(/popular/i).count()).toBe(0);
  });

  test("says what to do before the first reindex", async () => {
    const page = await visit(await mount(await openEngine(storesUnderTest[0].fresh())));
    expect(await page.getByRole("alert").textContent()).toMatch(/reindex/);
  });

  test("lists a generation of format 1, which does not count events", async () => {
    const now = await engine.status({});
    const { events: _none, ...counts } = now.current.counts;
    const status = async () => ({ ...now, history: [{ ...now.current, format: 1, id: "0", counts }] });
    const page = await visit(await mount(altered(engine, { status })));
    await eventually(() => region(page, "Generations").getByRole("row").count()).toBe(3);
  });

  test("gives real answers to the API reference's pre-filled examples", async () => {
    const page = await visit(`${url}docs`);
    const calls = [
      ["search", "search"],
      ["searchWithBody", "search"],
      ["similar", "similar"],
      ["recommend", "recommendations"],
      ["recommendWithBody", "recommendations"],
    ];
    for (const [operation, path] of calls) {
      const block = page.locator(`.opblock[id$="-${operation}"]`);
      await block.locator(".opblock-summary-control").click();
      await button(block, "Try it out").click();
      const [answer] = await Promise.all([
        page.waitForResponse((response) => response.url().includes(`/${path}`) && !response.url().endsWith("?limit=1")),
        button(block, "Execute").click(),
      ]);
      expect(answer.url()).toContain(`${url}v1/`);
      expect((await answer.json()).items?.length, `${operation}: ${await answer.text()}`).toBeGreaterThan(0);
      await block.locator(".opblock-summary-control").click();
    }
    // In a write, the placeholder never becomes a real item.
    const deletion = page.locator(".opblock[id$=-deleteItem]");
    await deletion.locator(".opblock-summary-control").click();
    await button(deletion, "Try it out").click();
    await deletion.getByPlaceholder("item").fill("ITEM_ID");
    await deletion.getByPlaceholder("item").and(page.locator("[value=ITEM_ID]")).waitFor();
    const sent = page.waitForRequest((request) => request.method() === "DELETE");
    await button(deletion, "Execute").click();
    expect((await sent).url()).toBe(`${url}v1/items/ITEM_ID`);
  });

  test("reports a mistyped key beside its box, and keeps the key that it had", async () => {
    const page = await visit(`${await mount(engine, { apiKey: "reader", writeKey: "writer" })}#recommendations`);
    await enter(page, "API key", "wrong");
    await page.getByText("That key was not accepted").waitFor();
    await enter(page, "API key", "reader");
    await enter(page, "Write key", "writr");
    await region(page, "Customer").getByText("That key was not accepted").waitFor();
    await button(page, "Next results").click();
    await expectList(page, "Recommended", await engine.recommend({ offset: 10 }));
    await enter(page, "Write key", "writer");
    await rowsOf(page, "Customer").first().click();
    await page.getByText("from this customer's history").waitFor();
  });

  test("asks for no write key where none is set", async () => {
    const page = await visit(`${await mount(engine, { apiKey: "reader" })}#recommendations`);
    await enter(page, "API key", "reader");
    await page.getByText("this one has none").waitFor();
    expect(await page.getByLabel("Write key").count()).toBe(0);
  });

  test("tells items of one title apart", async () => {
    const page = await visit(`${url}#neighbours`);
    await page.getByLabel("Find an item").fill("gift card");
    const options = page.getByRole("listbox").getByRole("option");
    await eventually(() => options.count()).toBe(6);
    for (const { id, price } of items.slice(0, 6))
      expect(await options.filter({ hasText: `price ${price} · ${id}` }).count()).toBe(1);
  });

  test("cuts off nothing in a row at 1280 px, and expands a quote", async () => {
    const page = await visit(`${url}#search?query=whistle spout`, { viewport: { width: 1280, height: 800 } });
    const rows = region(page, "Results").getByRole("listitem");
    await expectTexts(rowsOf(page, "Results").first().locator("mark"), ["whistle", "spout"]);
    expect(await rows.first().textContent()).toMatch(/(Alder|Birch|Rarebrand).* price \d+/);
    const isCut = (part) => part.scrollWidth > part.clientWidth + 1 || getComputedStyle(part).overflow !== "visible";
    for (const part of await rows.first().locator("div, .facts, .quote, .because span").all())
      expect(await part.evaluate(isCut)).toBe(false);
    await open(page, "Recommendations");
    const quote = region(page, "Recommended").locator("blockquote").first();
    await button(quote, "More").click();
    await eventually(() => quote.textContent()).toContain(LONG);
  });

  test("brings the panel of a history item or a neighbour into view on a phone", async () => {
    const page = await visit(`${url}#recommendations?user=user-1`, PHONE);
    async function expectPanelFor(row) {
      await row.click();
      const heading = region(page, "Chosen item").getByRole("heading", { name: await row.textContent() });
      const { y, height } = await heading.boundingBox();
      expect(y > 0 && y + height < PHONE.viewport.height).toBe(true);
      await page.keyboard.press("Escape");
      await eventually(() => hasFocus(row)).toBe(true);
    }
    await region(page, "Customer").getByRole("heading").click();
    await expectPanelFor(rowsOf(page, "Customer").first());
    await open(page, "Neighbours");
    await expectPanelFor(rowsOf(page, "Similar").last());
  });

  test("keeps the focus after a search or a pick, and has a way past the lists", async () => {
    const page = await visit(`${url}#search`);
    await enter(page, SEARCH_BOX, "gift");
    await expectList(page, "Results", await engine.search({ query: "gift" }));
    expect(await hasFocus(page.getByLabel(SEARCH_BOX))).toBe(true);

    await open(page, "Recommendations");
    await rowsOf(page, "Customer").first().press("Enter");
    await page.getByLabel("History", { exact: true }).waitFor();
    expect(await hasFocus(region(page, "Customer"))).toBe(true);
    const cart = page.getByLabel("Add an item to the cart");
    for (let tabs = 0; !(await hasFocus(cart)); tabs++) {
      expect(tabs).toBeLessThan(20);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.insertText("sku-3");
    await page.getByRole("listbox").getByRole("option").first().waitFor();
    await page.keyboard.press("Enter");
    await button(page, "Remove Gift Card").waitFor();
    expect(await hasFocus(cart)).toBe(true);
    await settled(page);
    await button(page, "Skip to the results").press("Enter");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    expect(await hasFocus(region(page, "Chosen item"))).toBe(true);
  });

  test("adds one item on a double click", async () => {
    const page = await visit(`${url}#recommendations`);
    await button(page, "Add to cart").dblclick({ delay: 100 });
    await page.getByText("0 viewed, 1 in the cart").waitFor();
    const {
      items: [first],
    } = await engine.recommend({});
    expect(new URLSearchParams(page.url().split("?")[1]).getAll("cart")).toEqual([first.id]);
  });

  test("drops the old list while a call hangs, and says that it is waiting", async () => {
    const page = await visit(`${url}#recommendations?user=user-1`);
    await expectList(page, "Recommended", await engine.recommend({ user: "user-1" }));
    await page.route("**/v1/recommendations", () => {});
    await enter(page, "Customer id", "user-2");
    await region(page, "Recommended").getByText("Still waiting for the server").waitFor();
    expect(await rowsOf(page, "Recommended").count()).toBe(0);
    await page.evaluate(() => {
      AbortSignal.timeout = () => AbortSignal.abort();
    });
    await page.keyboard.press("Enter");
    await region(page, "Recommended").getByText("did not answer within 30 seconds").waitFor();
  });

  test("says what the word map counts, and lists an exact word first", async () => {
    const page = await visit(`${url}#words`);
    await page.getByText("TransRev reads a review's title").waitFor();
    await page.getByLabel("Find a word").fill("on");
    const first = region(page, "Words").getByRole("listitem").first();
    await eventually(() => first.textContent()).toBe("on2.00 in 60");
    expect(await page.locator("circle").count()).toBe((await engine.words({})).words.length);
    await first.getByRole("button").focus();
    expect(await page.getByRole("tooltip").textContent()).toMatch(/^on2.00.* 60 reviews/);
  });

  test("explains Domains, and shows its errors on a fixed scale, on a phone", async () => {
    const retrieval = [{ method: "BM25", ndcg: 0.25, standardError: 0.05, cases: 40 }];
    const domains = async () => ({ ...(await engine.domains({})), retrieval });
    const page = await visit(`${await mount(altered(engine, { domains }))}#domains`, PHONE);
    const card = region(page, "Retrieval");
    expect(await card.textContent()).toMatch(/How near the top.*0.250 ± 0.050/);
    const [track, bar] = [await card.locator(".track").boundingBox(), await card.locator(".track span").boundingBox()];
    expect(bar.width / track.width).toBeCloseTo(0.25);
    expect(track.x + track.width).toBeLessThan(PHONE.viewport.width);
  });

  test("shows a customer's own rating of an item", async () => {
    const page = await visit(`${url}#recommendations?user=user-0&item=sku-0`);
    await expectTexts(page.getByLabel("This customer").getByRole("listitem"), ["They rated2.0"]);
  });

  test("asks again when Search or Show is pressed after a failure or a write", async () => {
    let isDown = true;
    const search = (call) =>
      isDown ? Promise.reject(new RevectorError("unavailable", "The store is down")) : engine.search(call);
    const page = await visit(`${await mount(altered(engine, { search }))}#search?query=gift&user=newcomer`);
    await region(page, "Results").getByText("The store is down").waitFor();
    isDown = false;
    await button(page, "Search").click();
    await expectList(page, "Results", await engine.search({ query: "gift" }));
    await open(page, "Recommendations");
    await page.getByText("No review, order or view has this customer's id").waitFor();
    await engine.addReviews({ reviews: [{ user: "newcomer", item: "sku-1", rating: 5 }] });
    await button(region(page, "Customer"), "Show").click();
    await expectTexts(rowsOf(page, "Customer"), ["Gift Card"]);
  });
});

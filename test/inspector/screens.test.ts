import { beforeAll, describe, expect, test } from "vitest";
import type { Engine } from "../../plugin/engine.js";
import { chromiumPath, NO_CHROMIUM } from "../server/browser.js";
import { altered } from "../server/client.js";
import { HTML, openSyntheticShop } from "../server/shop.js";
import { storesUnderTest } from "../support/stores.js";
import {
  addRule,
  button,
  enter,
  eventually,
  expectList,
  expectTexts,
  mount,
  open,
  PHONE,
  region,
  rowsOf,
  settled,
  titles,
  visit,
} from "./page.js";

const user = "customer-1";

if (process.env.CI === "true")
  test("CI has a browser for the inspector's tests", () => {
    expect(chromiumPath, NO_CHROMIUM).toBeDefined();
  });

describe.runIf(chromiumPath).each(storesUnderTest)("the inspector, under a path, on the $name store", (store) => {
  let engine: Engine;
  let url = "";
  beforeAll(async () => {
    engine = await openSyntheticShop(store);
    url = await mount(engine);
  });

  test("explains the generation's figures, and the domains' on fixed scales", async () => {
    const { current } = await engine.status({});
    const page = await visit(url.slice(0, -1));
    const ratings = current.quality.find(({ task }) => task === "ratings");
    const card = await region(page, "Ratings").textContent();
    expect(card).toContain(ratings.baselineValue.toFixed(3));
    expect(card).toContain("gap between a predicted rating and the real one");
    await page.getByRole("img", { name: /Lowest validation error/ }).waitFor();
    expect(await page.getByLabel("Missing data").count()).toBe(0);

    await open(page, "Domains");
    const [pair] = (await engine.domains({})).agreement;
    const same = region(page, `${pair.a} and ${pair.b}`).getByRole("listitem").first();
    expect(await same.textContent()).toBe(`The same item, in both${pair.same.toFixed(2)}`);
    const width = await same.locator(".track span").evaluate(({ style }) => Number.parseFloat(style.width));
    expect(width).toBeCloseTo(10 * pair.same, 2);
  });

  test("shows a customer's orders and views beside their reviews, and quotes for what it recommends", async () => {
    const page = await visit(`${url}#recommendations`);
    await page.getByText("Not personal: popular items").waitFor();
    await enter(page, "Customer id", user);
    const history = await engine.history({ user, limit: 6 });
    await expectTexts(page.getByLabel("History", { exact: true }).getByRole("link"), titles(history));
    const labels = { view: "Viewed", cart: "Carted", purchase: "Bought" };
    const events = history.items.flatMap(({ type }) => labels[type] ?? []);
    expect(events).not.toEqual([]);
    await expectTexts(page.getByLabel("History", { exact: true }).locator("b"), events);
    const list = await engine.recommend({ user });
    await expectList(page, "Recommended", list);
    const { quote } = list.items.find(({ reason }) => reason.quote).reason;
    expect(await region(page, "Recommended").textContent()).toContain(quote.text);

    await rowsOf(page, "Recommended").nth(1).click();
    const { rating, reviews } = await engine.nearestReviews({ user, item: list.items[1].id, limit: 3 });
    await expectTexts(page.getByLabel("Nearest reviews").locator("blockquote b"), titles({ items: reviews }));
    await expectTexts(region(page, "Chosen item").locator("strong"), [rating.toFixed(1)]);
  });

  test("follows a visit and completes a cart, under a filter that Back undoes", async () => {
    const page = await visit(`${url}#recommendations`);
    async function pick(label, id) {
      await page.getByLabel(label).fill(id);
      await page.getByRole("listbox").getByRole("option").first().click();
    }
    await pick("Add a viewed item", "product-5");
    await expectList(page, "Recommended", await engine.recommend({ history: ["product-5"] }));
    await pick("Add an item to the cart", "product-2");
    const call = { history: ["product-5"], cart: ["product-2"] };
    await page.getByText("Completes the cart").waitFor();
    await addRule(page, "Only", "price", "≤", "40");
    await expectList(page, "Recommended", await engine.recommend({ ...call, filter: { price: { lte: 40 } } }));
    await page.goBack();
    await expectList(page, "Recommended", await engine.recommend(call));
  });

  test("lists what is trending, with a boost and a pin tried live", async () => {
    const page = await visit(`${url}#trending`);
    await page.getByRole("link", { name: "30 days" }).click();
    const plain = await engine.trending({ days: 30 });
    await expectList(page, "Selling now", plain);
    const { id, attributes } = plain.items.at(-1);
    await addRule(page, "Boost", "price", "=", `${attributes.price}`);
    const boosted = await engine.trending({ days: 30, boost: [{ filter: { price: attributes.price }, weight: 4 }] });
    expect(boosted.items.findIndex((item) => item.id === id)).toBeLessThan(9);
    await expectList(page, "Selling now", boosted);
    await rowsOf(page, "Selling now").last().click();
    await region(page, "Chosen item").getByRole("heading", { name: boosted.items[9].title }).waitFor();
    await button(page, "Pin").click();
    await eventually(() => rowsOf(page, "Selling now").first().textContent()).toBe(boosted.items[9].title);
  });

  test("searches with suggestions, corrections, facets, a sort and highlighted matches", async () => {
    const page = await visit(`${url}#search`);
    await page.getByLabel("Search as a customer would").fill("espr");
    const { suggestions } = await engine.suggest({ query: "espr", limit: 6 });
    await expectTexts(
      page.getByRole("listbox").getByRole("option"),
      suggestions.map(({ text }) => text),
    );
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await expectList(page, "Results", await engine.search({ query: suggestions[0].text }));

    const query = "espreso machine";
    await enter(page, "Search as a customer would", query);
    await page.getByText("Read “espreso” as “espresso”").waitFor();
    await expectTexts(rowsOf(page, "Results").first().locator("mark"), ["Espresso", "Machine"]);
    await region(page, "Facets").getByLabel("Coffee").click();
    const filter = { category: "Coffee" };
    await expectList(page, "Results", await engine.search({ query, filter }));
    await page.getByRole("link", { name: "By domain" }).click();
    await expectList(page, "review", await engine.search({ query, filter, domain: "review" }));
    await page.getByLabel("Sort").selectOption("price:desc");
    await expectList(page, "Results", await engine.search({ query, filter, sort: "price:desc" }));
  });

  test("shows an item's highlights, what is bought with it and its neighbours by domain", async () => {
    const item = (await engine.search({})).items[0].id;
    const praised = [{ phrase: "pours well", reviews: 3, quote: { text: "It pours well, even when full." } }];
    const highlights = async (call) => ({ ...(await engine.highlights(call)), praised });
    const page = await visit(`${await mount(altered(engine, { highlights }))}#neighbours`);
    await expectList(page, "Bought together", await engine.together({ item, limit: 6 }));
    for (const domain of [undefined, "review", "description"])
      await expectList(page, domain ?? "Similar", await engine.similar({ item, domain, limit: 6 }));
    await page.getByLabel("Praised").getByText("pours well · 3").click();
    await page.getByLabel("Praised").getByText("even when full").waitFor();
  });

  test("pages through customers, a history and results", async () => {
    const page = await visit(`${url}#recommendations`);
    await page.getByText("1–6, and more").waitFor();
    await button(page, "Next customers").click();
    const { users } = await engine.users({ limit: 12 });
    await expectTexts(
      rowsOf(page, "Customer"),
      users.slice(6).map(({ id }) => id),
    );
    await enter(page, "Customer id", user);
    const { items, total } = await engine.history({ user, limit: 12 });
    await page.getByText(`1–6 of ${total}`).waitFor();
    await button(page, "Next history").click();
    await expectList(page, "Customer", { items: items.slice(6) });
    await expectList(page, "Recommended", await engine.recommend({ user }));
    await button(page, "Next results").click();
    await expectList(page, "Recommended", await engine.recommend({ user, offset: 10 }));
  });

  test("gives each screen its own tab title, and fits it to a phone", async () => {
    const page = await visit(`${url}#?user=${user}&query=tent`, PHONE);
    for (const name of ["Recommendations", "Trending", "Search", "Neighbours", "Domains", "Word map", "Overview"]) {
      await open(page, name);
      await eventually(() => page.title()).toBe(`${name} · Revector`);
      await settled(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
    }
  });

  test("shows HTML in a review, a title and an id as text", async () => {
    await engine.putItem({ item: HTML, fields: { title: HTML } });
    const reviews = [{ id: "1", item: "product-1", title: HTML, text: HTML, distance: 0 }];
    const nearestReviews = async (call) => ({ ...(await engine.nearestReviews(call)), reviews });
    const choices = new URLSearchParams({ user, item: "product-1", cart: HTML });
    const page = await visit(`${await mount(altered(engine, { nearestReviews }))}#recommendations?${choices}`);
    await page.getByLabel("Nearest reviews").getByText(HTML).first().waitFor();
    await region(page, "Visit and cart").getByText(HTML).waitFor();
    expect(await page.locator("main img, main script").count()).toBe(0);
  });
});

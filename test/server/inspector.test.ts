import express from "express";
import { type Browser, chromium } from "playwright-core";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { RevectorError } from "../../plugin/common/errors.js";
import type { Engine } from "../../plugin/engine.js";
import { createRouter } from "../../server/router.js";
import { openEngine } from "../support/shop.js";
import { atEnd, storesUnderTest } from "../support/stores.js";
import { chromiumPath, NO_CHROMIUM } from "./browser.js";
import { altered, startApp, startServer } from "./client.js";
import { HTML, openSyntheticShop } from "./shop.js";

const user = "customer-1";
const titles = ({ items }) => items.map(({ title }) => title);
const region = (page, name) => page.getByRole("region", { name, exact: true });
const expectTexts = (locator, texts) =>
  expect.poll(() => locator.allTextContents(), { timeout: 60_000 }).toEqual(texts);
const expectTopTen = (page, answer) => expectTexts(region(page, "Top ten").getByRole("link"), titles(answer));

if (process.env.CI === "true")
  test("CI has a browser for the inspector's tests", () => {
    expect(chromiumPath, NO_CHROMIUM).toBeDefined();
  });

describe.runIf(chromiumPath)("the inspector", () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath });
    atEnd(() => browser.close());
  });

  /** The test fails if the page throws, breaks its security policy or asks another origin for anything. */
  async function visit(url, options) {
    const page = await browser.newPage(options);
    const faults = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
    page.on("request", (sent) => sent.url().startsWith(new URL(url).origin) || faults.push(sent.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  describe.each(storesUnderTest)("on the $name store", (store) => {
    let engine: Engine;
    let url = "";
    beforeAll(async () => {
      engine = await openSyntheticShop(store);
      url = (await startServer(engine)).url;
    });

    test("shows the generation, its quality beside the baselines, its curve and the domains' agreement", async () => {
      const { current } = await engine.status({});
      const page = await visit(url);
      const ratings = current.quality.find(({ task }) => task === "ratings");
      expect(await region(page, "Ratings").textContent()).toContain(ratings.baselineValue.toFixed(3));
      expect(await page.getByRole("main").textContent()).toContain(current.id);
      await page.getByRole("img", { name: /Lowest validation error/ }).waitFor();
      await page.getByRole("link", { name: "Domains" }).click();
      const [pair] = (await engine.domains({})).agreement;
      const row = page.getByRole("row", { name: `${pair.a} and ${pair.b}` });
      expect(await row.textContent()).toContain(pair.same.toFixed(2));
    });

    test("gives a picked user's history, recommendations and draft review, by keyboard alone", async () => {
      const page = await visit(`${url}/#recommendations`);
      await page.getByText("Not personal").waitFor();
      await page.getByLabel("User id").focus();
      await page.keyboard.type(`${user}\n`);
      await expectTexts(
        page.getByLabel("History").getByRole("link"),
        titles(await engine.history({ user, limit: 100 })),
      );
      const list = await engine.recommend({ user });
      await expectTopTen(page, list);
      await region(page, "Top ten").getByRole("link").first().focus();
      await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      const { rating, reviews } = await engine.nearestReviews({ user, item: list.items[1].id, limit: 4 });
      await expectTexts(region(page, "Chosen item").locator("blockquote b"), titles({ items: reviews }));
      await expectTexts(region(page, "Chosen item").locator("strong"), [rating.toFixed(1)]);
    });

    test("recommends for a cart, under a filter that Back undoes", async () => {
      const page = await visit(`${url}/#recommendations`);
      await page.getByLabel("Add an item").fill("product-1");
      await page.keyboard.press("Enter");
      await page.getByLabel("Matches").getByRole("button").first().click();
      await page.getByLabel("Attribute").fill("price");
      await page.getByLabel("Comparison").selectOption("≤");
      await page.getByLabel("Value").fill("40");
      await page.keyboard.press("Enter");
      await expectTopTen(page, await engine.recommend({ history: ["product-1"], filter: { price: { lte: 40 } } }));
      await page.goBack();
      await expectTopTen(page, await engine.recommend({ history: ["product-1"] }));
    });

    test("sets a query's results, and an item's neighbours, side by side by domain", async () => {
      const query = "espresso machine";
      const page = await visit(`${url}/#search`);
      await page.getByLabel("Query").fill(query);
      await page.keyboard.press("Enter");
      for (const domain of [undefined, "review", "description"]) {
        await expectTexts(
          region(page, domain ?? "Fused").getByRole("link"),
          titles(await engine.search({ query, domain })),
        );
      }
      await region(page, "Fused").getByRole("link").first().click();
      const item = (await engine.search({ query })).items[0].id;
      for (const domain of [undefined, "review", "description"]) {
        await expectTexts(
          region(page, domain ?? "Overall").getByRole("link"),
          titles(await engine.similar({ item, domain })),
        );
      }
    });

    test("maps the words, with search and hover", async () => {
      const page = await visit(`${url}/#words`);
      await page.getByLabel("Find a word").fill("superb");
      const { words } = await engine.words({ limit: 700 });
      expect(await page.locator("circle").count()).toBe(words.length);
      await page.locator("circle:not(.faded)").first().hover({ force: true });
      const { rating } = words.find(({ word }) => word === "superb");
      expect(await page.getByRole("tooltip").textContent()).toContain(`superb${rating.toFixed(2)}`);
    });

    test("shows HTML in a review, a title and an id as text", async () => {
      await engine.putItem({ item: HTML, fields: { title: HTML } });
      const page = await visit(
        `${url}/#recommendations?${new URLSearchParams({ user, item: "product-1", cart: HTML })}`,
      );
      await page.getByLabel("Nearest reviews").getByText(HTML).first().waitFor();
      await region(page, "Cart").getByText(HTML).waitFor();
      expect(await page.locator("main img, main script").count()).toBe(0);
      expect(await page.title()).toBe("Revector");
    });

    test("fits a narrow screen on every page", async () => {
      const page = await visit(`${url}/#?user=${user}&item=product-1&query=tent`, {
        viewport: { width: 360, height: 740 },
      });
      for (const name of ["Recommendations", "Search", "Neighbours", "Domains", "Word map", "Overview"]) {
        await page.getByRole("navigation").getByRole("link", { name }).click();
        await page.getByRole("heading", { name, level: 1 }).waitFor();
        await page.locator("[aria-busy=true]").last().waitFor({ state: "detached" });
        expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
      }
    });

    test("asks for the API key, and for the write key to list users, under a mount path", async () => {
      const router = createRouter(engine, { apiKey: "reader", writeKey: "writer", logLevel: "silent" });
      const page = await visit(
        `${(await startApp(express().use("/shop/tools", router))).url}/shop/tools#recommendations`,
      );
      const enter = (label, key) =>
        page
          .getByLabel(label)
          .fill(key)
          .then(() => page.keyboard.press("Enter"));
      await enter("API key", "wrong");
      await page.getByText("That key was not accepted").waitFor();
      await enter("API key", "reader");
      await enter("Write key", "writer");
      await page.getByLabel("Users").getByRole("link").first().click();
      await page.getByText("from this user's reviews").waitFor();
    });

    test("says when a list is empty or fails, and tries again", async () => {
      let down = true;
      const recommend = (input) =>
        down ? Promise.reject(new RevectorError("unavailable", "The store is down")) : engine.recommend(input);
      const server = await startServer(altered(engine, { recommend }));
      const page = await visit(`${server.url}/#recommendations?where=price ≤ -1`);
      expect(await page.getByRole("alert").textContent()).toContain("The store is down");
      down = false;
      await page.getByRole("button", { name: "Try again" }).click();
      await page.getByText("No unseen item passes the filters").waitFor();
    });
  });

  test("says what to do before the first reindex, and has an API reference that makes calls", async () => {
    const engine = await openEngine(storesUnderTest[0].fresh());
    const app = await startApp(express().use("/shop", createRouter(engine, { logLevel: "silent" })));
    const page = await visit(`${app.url}/shop/`);
    expect(await page.getByRole("alert").textContent()).toMatch(/reindex/);
    await page.getByRole("link", { name: "API" }).click();
    await page.getByText("Tell that the process is up").click();
    await page.getByRole("button", { name: "Try it out" }).click();
    const [answer] = await Promise.all([
      page.waitForResponse(/healthz/),
      page.getByRole("button", { name: "Execute" }).click(),
    ]);
    expect(answer.url()).toBe(`${app.url}/shop/healthz`);
  });
});

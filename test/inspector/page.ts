import express from "express";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { createRouter } from "../../server/router.js";
import { chromiumPath } from "../server/browser.js";
import { startApp } from "../server/client.js";
import { atEnd } from "../support/stores.js";

const PATIENCE = 60_000;
export const PHONE = { viewport: { width: 360, height: 740 } };

let launching;

async function launch() {
  const browser = await chromium.launch({ executablePath: chromiumPath });
  atEnd(() => browser.close());
  return browser;
}

/** The address of an inspector whose router is mounted under a path. */
export async function mount(engine, options = {}) {
  const router = createRouter(engine, { logLevel: "silent", ...options });
  return `${(await startApp(express().use("/shop/tools", router))).url}/shop/tools/`;
}

/** The test fails if the page throws, breaks its security policy or asks another origin for anything. */
export async function visit(url, options) {
  launching ??= launch();
  const page = await (await launching).newPage(options);
  const faults = [];
  page.setDefaultTimeout(PATIENCE);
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

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const titles = ({ items }) => items.map(({ id, title }) => title ?? id);
export const rowsOf = (page, name) => region(page, name).getByRole("listitem").getByRole("link");
export const expectTexts = (locator, texts) => eventually(() => locator.allTextContents()).toEqual(texts);
export const settled = (page) => eventually(() => page.locator("[aria-busy=true]").count()).toBe(0);
export const hasFocus = (locator) => locator.evaluate((element) => element.contains(document.activeElement));

/** Waits until a card lists the items of an answer, which must have some. */
export function expectList(page, name, answer) {
  expect(answer.items).not.toEqual([]);
  return expectTexts(rowsOf(page, name), titles(answer));
}

export async function enter(page, label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

export async function open(page, name) {
  await page.getByRole("navigation").getByRole("link", { name }).click();
  await page.getByRole("heading", { name, level: 1 }).waitFor();
}

export async function addRule(page, effect, attribute, comparison, value) {
  await page.getByLabel("Effect").selectOption(effect);
  await page.getByLabel("Attribute").selectOption(attribute);
  await page.getByLabel("Comparison").selectOption(comparison);
  await enter(page, "Value", value);
}

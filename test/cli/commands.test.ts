import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { beforeAll, describe, expect, test } from "vitest";
import { exportTo } from "../../indexer/export/export.js";
import { revector, startServer, toFlags, writeLines } from "../support/cli.js";
import { plantedShop } from "../support/planted.js";
import { scratchDirectory, storesUnderTest } from "../support/stores.js";

const { reviews, items } = plantedShop();
const FORMULA = "=HYPERLINK(1)";
const inputs = [
  "--reviews",
  writeLines([
    ...reviews,
    { ...reviews[0], id: "x", user: FORMULA },
    { ...reviews[1], id: "y", user: "typo", rating: 660 },
  ]),
  "--items",
  writeLines(items),
];
const jsonLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.each(storesUnderTest)("the command line on the $name store", (store) => {
  const flags = toFlags(store.fresh());
  let indexed;
  beforeAll(async () => {
    indexed = await revector(["reindex", ...inputs, ...flags]);
  });

  test("reindex says what it read, dropped and learned", () => {
    expect(indexed.code).toBe(0);
    for (const part of [
      /422 rows read, 421 kept/,
      /user=user/,
      /line 422, field rating/,
      /1 to 5/,
      /MSE .* tuned biases/,
    ]) {
      expect(indexed.stdout).toMatch(part);
    }
  });

  test("serve answers from the generation that status shows, and stops on SIGTERM", async () => {
    const { generation } = JSON.parse((await revector(["status", "--json", ...flags])).stdout);
    expect(indexed.stdout).toContain(generation);
    const server = await startServer(["serve", ...flags]);
    expect(await (await fetch(`${server.url}/v1/search?query=oolong`)).json()).toMatchObject({ generation });
    expect(await server.stop()).toEqual([0, null]);
  });

  test("export gives every user's list", async () => {
    const lists = jsonLines((await revector(["export", "--limit", "3", ...flags])).stdout);
    expect(lists).toHaveLength(61);
    for (const { user, items } of lists.filter(({ user }) => user !== FORMULA)) {
      expect(items.map(({ attributes }) => attributes.category)).toEqual(Array(3).fill(user.split("-")[0]));
    }
  });

  test("no exported cell can run as a formula, and numbers stay numbers", async () => {
    const out = join(scratchDirectory(), "lists.csv");
    await revector(["export", "--explain", "--out", out, ...flags]);
    const rows = Papa.parse(readFileSync(out, "utf8"), { header: true, skipEmptyLines: true }).data;
    expect(rows.filter(({ user }) => user === `'${FORMULA}`)).toHaveLength(10);
    expect(rows.filter(({ score }) => !Number.isFinite(Number(score)))).toEqual([]);
  });

  test.each(['{"prise": 1}', '{"price": {"below": 1}}'])("an export refused for %s keeps the last", async (filter) => {
    const out = writeLines([{ user: "yesterday" }]);
    expect((await revector(["export", "--filter", filter, "--out", out, ...flags])).code).toBe(1);
    expect(readFileSync(out, "utf8")).toContain("yesterday");
  });

  test("exported vectors are those that answers are computed from", async () => {
    const rows = jsonLines((await revector(["export", "vectors", ...flags])).stdout);
    const vectorOf = (kind, id) =>
      rows.find((row) => row.kind === kind && row.id === id && row.space === "transrev").vector;
    const { user, item } = reviews[0];
    expect(
      rows
        .filter(({ id }) => id === item)
        .map(({ space }) => space)
        .sort(),
    ).toEqual(["domain:description", "domain:review", "text", "transrev"]);
    const server = await startServer(["serve", ...flags]);
    const [nearest] = (
      await (await fetch(`${server.url}/v1/users/${user}/items/${item}/reviews?model=transrev`)).json()
    ).reviews;
    const gap = vectorOf("review", nearest.id).map((h, n) => vectorOf("user", user)[n] + h - vectorOf("item", item)[n]);
    expect(Math.hypot(...gap)).toBeCloseTo(nearest.distance, 4);
  });

  test("evaluate measures the stored generation", async () => {
    const { comparisons } = JSON.parse((await revector(["evaluate", "--json", ...flags])).stdout);
    const figures = (name, metric) =>
      comparisons.find(({ test }) => test === name).methods.map(({ metrics }) => metrics[metric]);
    const [ours, , , mean] = figures("ratings", "MSE");
    expect(ours.value).toBeLessThan(mean.value / 2);
    expect(ours.low).toBeLessThan(ours.high);
    const [personal, popular] = figures("last review", "recall@10");
    expect(personal.low).toBeGreaterThan(popular.high);
    expect(Math.max(personal.high, figures("last review", "coverage")[0].high)).toBeLessThanOrEqual(1);
  });

  test("the demo leaves a shop's own store alone", async () => {
    expect(await revector(["demo", ...flags])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/another store/),
    });
  });
});

test("the demo serves a synthetic shop, and every call that it prints works", async () => {
  const demo = await startServer(["demo", "--size", "1500"]);
  expect(demo.output()).toMatch(/synthetic/);
  const calls = [...demo.output().matchAll(/curl '([^']+)'(?:.* -d '(.+)')?/g)];
  expect(calls.length).toBeGreaterThan(4);
  for (const [, url, body] of calls) {
    const response = await fetch(
      url,
      body && { method: "POST", body, headers: { "content-type": "application/json" } },
    );
    expect(response.status, url).toBe(200);
    expect(await response.json(), url).not.toMatchObject({ items: [] });
  }
});

test.each([
  [["reindex", "--reviews", "missing.csv"], 1, /missing\.csv/],
  [["reindex"], 1, /--reviews/],
  [["reindex", "--scale", "5:1"], 2, /MIN:MAX/],
  [["serve", "--port", "http"], 2, /whole number/],
  [["status"], 1, /Nothing is published/],
  [["rollback"], 1, /Nothing is published/],
  [["reindx"], 2, /reindex/],
])("%j fails with its exit code and a plain message", async (words, code, message) => {
  const result = await revector(words, { REVECTOR_DATA_DIR: join(scratchDirectory(), "data") });
  expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/\n +at /);
});

test("evaluate of files writes no store", async () => {
  const dataDir = join(scratchDirectory(), "data");
  const { stdout } = await revector(["evaluate", "--paper", ...inputs, "--data-dir", dataDir]);
  for (const part of [/tuned biases/, /random review/, /popularity/, /k = 64/, /confidence/])
    expect(stdout).toMatch(part);
  expect(existsSync(dataDir)).toBe(false);
});

test("a query without its index is refused, rather than every row of a file being read", async () => {
  const { code, stderr } = await revector(["reindex", "--reviews", "reviews.csv", "--reviews-query", "shop:eu"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("needs --reviews-index")]);
});

test("an export from code refuses a format that it does not have", async () => {
  await expect(exportTo(() => process.stdout, { format: "json" })).rejects.toThrow(/format: .*"jsonl"/);
});

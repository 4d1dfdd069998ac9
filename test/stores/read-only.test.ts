import { chmodSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Engine } from "../../plugin/engine.js";
import { explained } from "../../plugin/stores/embedded/failures.js";
import { plantedShop } from "../support/planted.js";
import { publishRows } from "../support/shop.js";
import { scratchDirectory } from "../support/stores.js";
import { failure } from "./drafts.js";

const NOBODY = 65_534;

/** Runs `work` while nothing in the folder can be written. Root ignores permissions, so it becomes another user. */
async function whileReadOnly(folder, work) {
  const paths = [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];
  const allow = (mode) => {
    for (const path of paths) chmodSync(path, statSync(path).isDirectory() ? mode | 0o111 : mode);
  };
  const isRoot = process.geteuid() === 0;
  chmodSync(dirname(folder), 0o755);
  allow(0o444);
  if (isRoot) process.seteuid(NOBODY);
  try {
    return await work();
  } finally {
    if (isRoot) process.seteuid(0);
    allow(0o644);
  }
}

async function using(settings, work) {
  const engine = await Engine.open(settings);
  return work(engine).finally(() => engine.close());
}

test("a read-only folder is served with its live writes, refuses more, and shows what a writer adds later", async () => {
  const settings = { dataDir: join(scratchDirectory(), "data") };
  const rows = plantedShop();
  const [{ item, user }] = rows.reviews;
  await publishRows(settings, rows);
  const answers = (engine) => Promise.all(["writer", "buyer", user].map((user) => engine.recommend({ user })));
  const expected = await using(settings, async (engine) => {
    await engine.addReviews({ reviews: [{ user: "writer", item, rating: 5 }] });
    await engine.addEvents({ events: [{ user: "buyer", item }] });
    return answers(engine);
  });

  const reader = await whileReadOnly(settings.dataDir, async () => {
    const engine = await Engine.open(settings);
    expect(await answers(engine)).toEqual(expected);
    const refusal = failure("unavailable", /its permissions make it read-only/);
    await expect(engine.deleteUser({ user })).rejects.toMatchObject(refusal);
    await expect(engine.addEvents({ events: [{ user, item }] })).rejects.toMatchObject(refusal);
    return engine;
  });

  const isKnown = async () => (await reader.predict({ pairs: [{ user, item }] })).predictions[0].known.user;
  expect(await isKnown()).toBe(true);
  await using(settings, (engine) => engine.deleteUser({ user }));
  await reader.refresh();
  expect(await isKnown()).toBe(false);
  await reader.close();
});

test.each([
  ["EROFS", /on a read-only file system/],
  ["EACCES", /as its owner/],
])("a write that is refused with %s names its cause", (code, message) => {
  expect(explained({ code }, scratchDirectory())).toMatchObject(failure("unavailable", message));
});

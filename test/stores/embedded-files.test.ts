import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { FORMAT } from "../../plugin/stores/contract/manifest.js";
import { scratchDirectory } from "../support/stores.js";
import { all, bytes, draft, failure, locked, opened, publish, readJournal, review, text } from "./drafts.js";
import { spaceOf } from "./vectors.js";

const parts = {
  reviews: [[0, review(0)]],
  spaces: [
    spaceOf([
      [1, 2],
      [3, 4],
    ]),
  ],
};
const nearest = { space: "reviews", vector: Float32Array.of(3, 4), count: 1 };

async function published(content = parts) {
  const dataDir = join(scratchDirectory(), "data");
  const store = await opened({ dataDir });
  await publish(store, draft("g1", content));
  return { dataDir, store, file: (name) => join(dataDir, "revector-generation-g1", name) };
}

const edit = (path, change) => writeFileSync(path, change(readFileSync(path)));
const flip = (at) => (content) => content.fill(content[at] ^ 1, at, at + 1);
const newer = (content) => `${content}`.replace(`"format":${FORMAT}`, `"format":${FORMAT + 1}`);

async function expectPartsIn(snapshot) {
  expect(text((await snapshot.rows("notes", ["name"]))[0])).toBe("g1");
  expect(await all(snapshot.scanRecords("reviews"))).toEqual(parts.reviews);
  expect(await snapshot.nearest(nearest)).toEqual([{ key: 1, distance: 0 }]);
}

test("a store written in format 1 still opens", async () => {
  const dataDir = scratchDirectory();
  cpSync(new URL("../fixtures/store-format-1", import.meta.url), dataDir, { recursive: true });
  const store = await opened({ dataDir });
  await expectPartsIn(await store.open((await store.pointer()).current, { anyFormat: true }));
  expect((await readJournal(store.journal)).entries).toEqual([{ sequence: 1, key: "a", owner: "b", body: "{}" }]);
});

test("the history keeps the last 50 generations", async () => {
  const store = await opened({ dataDir: scratchDirectory() });
  const ids = Array.from({ length: 52 }, (_, n) => `g${100 + n}`);
  for (const id of ids) await publish(store, draft(id));
  expect((await store.history()).map(({ id }) => id)).toEqual(ids.slice(2).reverse());
});

test("reading creates nothing", async () => {
  const dataDir = join(scratchDirectory(), "absent");
  const store = await opened({ dataDir });
  expect([await store.pointer(), await readJournal(store.journal)]).toEqual([
    undefined,
    { entries: [], cursor: { sequence: 0 } },
  ]);
  await expect(store.open("g1")).rejects.toMatchObject(failure("gone"));
  expect(existsSync(dataDir)).toBe(false);
});

test("a file in the directory's place is named", async () => {
  const dataDir = join(scratchDirectory(), "reviews.csv");
  writeFileSync(dataDir, "");
  const store = await opened({ dataDir });
  for (const call of [
    () => store.pointer(),
    () => store.lock(),
    () => readJournal(store.journal),
    () => store.journal.secret(),
  ]) {
    await expect(call()).rejects.toMatchObject(failure("invalid", /reviews\.csv.*--data-dir/));
  }
});

test("only the owner can read the files", async () => {
  const { dataDir, store } = await published();
  await store.journal.write([{ key: "a", body: "1" }]);
  const names = ["", ...readdirSync(dataDir, { recursive: true })];
  expect(names).toContain("revector-journal.sqlite-wal");
  expect(names.filter((name) => statSync(join(dataDir, name)).mode & 0o077)).toEqual([]);
});

test("other files in the directory are never removed, and an open snapshot outlives its own", async () => {
  const { dataDir, store, file } = await published();
  const snapshot = await store.open("g1");
  mkdirSync(join(dataDir, "photos"));
  const foreign = [file("notes.txt"), join(dataDir, "photos/data.bin"), join(dataDir, "revector-generation-x")];
  for (const path of foreign) writeFileSync(path, "mine");
  for (const id of ["g2", "g3"]) await publish(store, draft(id));
  expect([...foreign, file("data.bin")].map(existsSync)).toEqual([true, true, true, false]);
  await expectPartsIn(snapshot);
  await snapshot.close();
  await expect(snapshot.rows("notes", ["name"])).rejects.toMatchObject(failure("gone"));
});

test.each(["data.bin", "contents.json"])("a changed, shortened or missing %s is refused by name", async (name) => {
  const { store, file } = await published();
  const whole = readFileSync(file(name));
  const refused = failure("damaged", new RegExp(`Generation g1.*${name}`));
  for (let at = 0; at < whole.length; at += 7) {
    writeFileSync(file(name), flip(at)(Buffer.from(whole)));
    await expect(store.open("g1")).rejects.toMatchObject(refused);
  }
  writeFileSync(file(name), whole.subarray(0, -1));
  await expect(store.open("g1")).rejects.toMatchObject(refused);
  rmSync(file(name));
  await expect(store.open("g1")).rejects.toMatchObject(refused);
});

test("a row that is damaged after opening is not served", async () => {
  const { store, file } = await published();
  const snapshot = await store.open("g1");
  edit(file("data.bin"), (content) => flip(content.indexOf("Boils"))(content));
  await expect(snapshot.records("reviews", [0])).rejects.toMatchObject(failure("damaged", /data\.bin/));
});

test("a large generation opens before it is checked, but never takes over from a whole one", async () => {
  const large = [
    ["padding", new Uint8Array(129 * 2 ** 20)],
    ["last", bytes("x")],
  ];
  const { store, file } = await published({ tables: { large } });
  edit(file("data.bin"), flip(64 * 2 ** 20));
  const snapshot = await store.open("g1");
  await expect(snapshot.rows("large", ["padding"])).rejects.toMatchObject(failure("damaged"));
  await expect
    .poll(() => snapshot.rows("large", ["last"]).catch(({ code }) => code), { timeout: 60_000 })
    .toBe("damaged");
  await snapshot.close();

  await publish(store, draft("g2"));
  await store.open("g2");
  await expect(store.open("g1")).rejects.toMatchObject(failure("damaged"));
  await expect(locked(store, (publisher) => publisher.activate({ current: "g1" }))).rejects.toMatchObject(
    failure("damaged"),
  );
  expect((await store.pointer()).current).toBe("g2");
});

test("a generation, pointer or journal of a newer format is refused, and left as it is", async () => {
  const { dataDir, store, file } = await published();
  edit(file("contents.json"), newer);
  await expect(store.open("g1")).rejects.toMatchObject(failure("damaged", /g1.*contents\.json.*newer.*Upgrade/));
  edit(join(dataDir, "revector-pointer.json"), newer);
  for (const call of [() => store.pointer(), () => store.lock()]) {
    await expect(call()).rejects.toMatchObject(failure("damaged", /pointer\.json.*newer/));
  }
  new Database(join(dataDir, "revector-journal.sqlite")).exec(`PRAGMA user_version = ${FORMAT + 1}`).close();
  await expect(readJournal(store.journal)).rejects.toMatchObject(failure("damaged", /journal\.sqlite.*newer/));
  expect(existsSync(file("data.bin"))).toBe(true);
});

test("a damaged pointer or journal says what to do", async () => {
  const { dataDir, store } = await published();
  edit(join(dataDir, "revector-pointer.json"), (content) => `${content}`.replace("g1", "g2"));
  await expect(store.pointer()).rejects.toMatchObject(failure("damaged", /pointer\.json.*Remove that file/));
  writeFileSync(join(dataDir, "revector-journal.sqlite"), "not a database, but long enough to be read as one");
  await expect(readJournal(store.journal)).rejects.toMatchObject(failure("damaged", /journal\.sqlite.*backup/));
});

test("no write is acknowledged into a journal that has been removed", async () => {
  const { dataDir, store } = await published();
  await store.journal.secret();
  rmSync(dataDir, { recursive: true });
  await expect(store.journal.write([{ key: "a", body: "1" }])).rejects.toMatchObject(failure("unavailable", /Restart/));
});

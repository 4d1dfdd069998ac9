import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { builtFile } from "../../plugin/common/built.js";
import { atEnd, scratchDirectory } from "../support/stores.js";
import { draft, failure, opened, publish, readJournal, review, text } from "./drafts.js";

/** Node's arguments for a program that has `store` and `draft(id, parts)`. */
const program = (dataDir, body, flags = []) => [
  ...flags,
  "--input-type=module",
  "--eval",
  `import { openEmbeddedStore } from "${pathToFileURL(builtFile("plugin/stores/embedded/store.js"))}";
   const store = await openEmbeddedStore(${JSON.stringify(dataDir)});
   const blank = ${JSON.stringify(draft("", { tables: {} }))};
   const draft = (id, parts) => ({ ...blank, manifest: { ...blank.manifest, id }, ...parts });
   ${body}`,
];

/** Resolves at the program's first output. */
async function started(dataDir, body) {
  const child = spawn(process.execPath, program(dataDir, body), { stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const kill = () => {
    child.kill("SIGKILL");
    return closed;
  };
  atEnd(kill);
  const output = [];
  await once(
    child.stdout.on("data", (chunk) => output.push(chunk)),
    "data",
  );
  return { kill, lines: () => output.join("").trim().split("\n") };
}

/** A limit on the size of files stands in for a full disk. POSIX counts it in blocks of 512 bytes. */
const onSmallDisk = (bytes, args) =>
  execFileSync("sh", ["-c", `ulimit -f ${bytes / 512}; exec "$@"`, "sh", process.execPath, ...args], {
    encoding: "utf8",
  });

// In another process, because closing a file here would drop this one's SQLite locks.
const holds = (dataDir, words) => spawnSync("grep", ["-rqaF", words, dataDir]).status === 0;
const generationsIn = (dataDir) => readdirSync(dataDir).filter((name) => name.includes("generation"));

test("a killed reindex leaves neither its lock nor its draft", async () => {
  const dataDir = scratchDirectory();
  const store = await opened({ dataDir });
  await publish(store, draft("g1"));
  const reindex = await started(
    dataDir,
    `async function* notes() { console.log("writing"); for await (const _ of process.stdin); }
     await (await store.lock()).stage(draft("g2", { tables: { notes: notes() } }));`,
  );
  await expect(store.lock()).rejects.toMatchObject(failure("locked", /Another reindex/));
  expect(generationsIn(dataDir)).toHaveLength(2);
  await reindex.kill();
  await (await store.lock()).release();
  expect(generationsIn(dataDir)).toEqual(["revector-generation-g1"]);
});

test("kills at any moment lose no acknowledged write, and leave a generation that serves", async () => {
  const dataDir = scratchDirectory();
  const store = await opened({ dataDir });
  await publish(store, draft("g0"));
  for (let round = 0; round < Number(process.env.KILL_ROUNDS ?? 4); round++) {
    const child = await started(
      dataDir,
      `const publisher = await store.lock();
       for (let n = 0; ; n++) {
         const id = "g${round}-" + n;
         await store.journal.write([{ key: id, body: "1" }]);
         console.log(id);
         await publisher.stage(draft(id, { tables: { notes: [["name", Buffer.from(id)]] } }));
         await publisher.activate({ current: id, previous: (await store.pointer()).current });
       }`,
    );
    for (let n = 0; n < 1 + (round % 20) * 3; n++) await store.journal.write([{ key: "rival", body: "1" }]);
    await sleep((round * 7) % 40);
    await child.kill();
    const { current } = await store.pointer();
    const snapshot = await store.open(current);
    expect(text((await snapshot.rows("notes", ["name"]))[0])).toBe(current);
    await snapshot.close();
    const keys = (await readJournal(store.journal)).entries.map(({ key }) => key);
    expect(keys).toEqual(expect.arrayContaining(child.lines()));
  }
});

test("a full disk fails a publish and a write clearly, and the current generation stays", async () => {
  const dataDir = scratchDirectory();
  const store = await opened({ dataDir });
  await publish(store, draft("g1"));
  const body = `const report = (error) => console.log(error.code, error.message);
    await (await store.lock()).stage(draft("g2", { tables: { notes: [["a", new Uint8Array(4e6)]] } })).catch(report);
    await store.journal.write([{ key: "large", body: JSON.stringify("x".repeat(4e6)) }]).catch(report);
    const many = Array.from({ length: 200 }, (_, n) => ({ key: "many-" + n, body: JSON.stringify("x".repeat(2e4)) }));
    await store.journal.write(many).catch(report);
    await store.journal.write([{ key: "small", body: "1" }]);`;
  expect(onSmallDisk(2 ** 19, program(dataDir, body))).toMatch(/^(unavailable .*disk.* full.*\n){3}$/);
  expect(generationsIn(dataDir)).toEqual(["revector-generation-g1"]);
  expect(text((await (await store.open("g1")).rows("notes", ["name"]))[0])).toBe("g1");
  expect((await readJournal(store.journal)).entries.map(({ key }) => key)).toEqual(["small"]);
});

test("a graph that the disk cuts short is not published, although hnswlib reports success", () => {
  const dataDir = scratchDirectory();
  const body = `const keys = Int32Array.from({ length: 50_000 }, (_, key) => key);
    const vectors = Float32Array.from({ length: 16 * keys.length }, (_, n) => Math.abs(1e5 * Math.sin(n)) % 1);
    const spaces = [{ name: "wide", metric: "euclidean", dimensions: 16, keys, vectors }];
    await (await store.lock()).stage(draft("g1", { spaces })).catch((error) => console.log(error.message, error.cause.message));`;
  expect(onSmallDisk(6 * 2 ** 20, program(dataDir, body))).toMatch(/disk is full.*graph-0\.hnsw was cut short/);
  expect(generationsIn(dataDir)).toEqual([]);
});

test("forgotten and replaced text is in no file after a purge, while a server reads on", async () => {
  const dataDir = scratchDirectory();
  const store = await opened({ dataDir });
  const long = "a long review ".repeat(2000);
  await publish(store, draft("g1", { reviews: [[0, review(0, { text: long })]] }));
  await store.journal.secret();
  await started(
    dataDir,
    `await store.journal.secret(); console.log("up"); setInterval(() => store.journal.get(["a"]), 2);`,
  );
  const entry = (n, words) => ({
    key: `key-${(n * 37) % 600}`,
    owner: `owner-${n % 3}`,
    body: `"${words.repeat(1 + (n % 50) ** 2)}"`,
  });
  await store.journal.write(Array.from({ length: 600 }, (_, n) => entry(n, ["erased", "replaced", "kept"][n % 3])));
  expect(["erased", "replaced", "owner-0", long].map((words) => holds(dataDir, words))).toEqual([
    true,
    true,
    true,
    true,
  ]);

  await store.journal.write(Array.from({ length: 200 }, (_, n) => entry(3 * n + 1, "new")));
  await store.journal.forget("owner-0");
  await store.journal.purge();
  expect(["erased", "replaced", "owner-0", "kept"].map((words) => holds(dataDir, words))).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test("without its native addon the store says how to build it", () => {
  const body = `await store.pointer(); await store.lock().catch((error) => console.log(error.message));`;
  const output = execFileSync(process.execPath, program(scratchDirectory(), body, ["--no-addons"]), {
    encoding: "utf8",
  });
  expect(output).toMatch(/npm rebuild better-sqlite3/);
});

import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { SortedVectors } from "../../plugin/stores/embedded/axis.js";
import { scratchDirectory } from "../support/stores.js";
import { draft, failure, locked, opened, publish, snapshotOf } from "./drafts.js";
import { exactNearest, keysWhere, recallAt10, spaceOf, vectorSource } from "./vectors.js";

const folderOf = (dataDir) => join(dataDir, "revector-generation-g1");

test("a scan that stops early gives exactly the nearest keys, ties and masks included", async () => {
  // Small integers, so that ties are common and distances exact.
  const point = fc.tuple(fc.integer({ min: -60, max: 60 }), fc.integer({ min: -3, max: 3 }), fc.nat(2));
  const space = spaceOf(
    fc.sample(point, { seed: 1, numRuns: 4000, unbiased: true }).map(([x, y, z]) => [x + y, x - y, z]),
  );
  const snapshot = await snapshotOf({ dataDir: scratchDirectory() }, { spaces: [space] });
  const coordinates = fc.array(fc.integer({ min: -70, max: 70 }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(
    coordinates,
    fc.integer({ min: 1, max: 40 }),
    fc.nat(900),
    async (at, count, every) => {
      const allowed = every < 450 ? keysWhere(space, (key) => key % every === 0) : undefined;
      const query = { space: "reviews", vector: Float32Array.from(at), count, allowed };
      expect(await snapshot.nearest(query)).toEqual(exactNearest(space, query));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) });
});

test("a large space that lies along a line is searched exactly, without the cost of a graph", async () => {
  const noise = vectorSource(16);
  const draw = (_, n) => noise().map((value, at) => 0.02 * value + Math.sin(n) * (at - 7));
  const space = spaceOf(Array.from({ length: 50_000 }, draw));
  const dataDir = scratchDirectory();
  const snapshot = await snapshotOf({ dataDir }, { spaces: [space] });
  expect(await recallAt10(snapshot, space, Array.from({ length: 30 }, draw))).toBe(1);
  expect(readdirSync(folderOf(dataDir))).toEqual(["contents.json", "data.bin"]);
});

describe("a large space that spreads in every direction", () => {
  const draw = vectorSource(16, "euclidean", 16);
  const common = Array.from({ length: 4 }, draw);
  const space = spaceOf(Array.from({ length: 90_000 }, (_, n) => (n % 5 < 2 ? common[n % 4] : draw())));
  const queries = [...common, ...Array.from({ length: 100 }, draw)];
  const dataDir = scratchDirectory();
  const graph = join(folderOf(dataDir), "graph-0.hnsw");
  const open = async () => (await opened({ dataDir })).open("g1");
  beforeAll(async () => publish(await opened({ dataDir }), draft("g1", { spaces: [space] })));

  test.each([1, 2])(
    "its graph answers with a recall of 0.99, with two in five vectors equal and one key in %i allowed",
    async (every) => {
      const allowed = every > 1 ? keysWhere(space, (key) => key % every === 0) : undefined;
      const snapshot = await open();
      const scan = vi.spyOn(SortedVectors.prototype, "search");
      expect(await recallAt10(snapshot, space, queries, allowed)).toBeGreaterThanOrEqual(0.99);
      expect(scan.mock.calls.length).toBeLessThan(0.05 * queries.length);
      scan.mockRestore();
    },
  );

  test("narrow masks, masks far from the query and long lists are still filled", async () => {
    const snapshot = await open();
    const vector = queries[9].map((value, at) => (at === 0 ? 2 * Math.abs(value) + 5 : value));
    const far = keysWhere(space, (key) => space.vectors[16 * key] < 0);
    const few = keysWhere(space, (key) => key % 10_001 === 0);
    for (const [count, allowed] of [
      [10, far],
      [10, few],
      [500, undefined],
    ]) {
      const query = { space: "reviews", vector, count, allowed };
      const keys = (neighbours) => neighbours.map(({ key }) => key).sort();
      expect(keys(await snapshot.nearest(query))).toEqual(keys(exactNearest(space, query)));
    }
  });

  test("an abort while the graph is built leaves nothing", async () => {
    const abort = new AbortController();
    function* notes() {
      yield* [];
      setTimeout(() => abort.abort(), 300);
    }
    await locked(await opened({ dataDir }), async (publisher) => {
      const staging = publisher.stage(draft("g2", { spaces: [space], tables: { notes: notes() } }), abort.signal);
      await expect(staging).rejects.toMatchObject({ name: "AbortError" });
    });
    expect(readdirSync(dataDir)).not.toContain("revector-generation-g2");
  });

  test("its graph is private, and refused when damaged", async () => {
    expect(statSync(graph).mode & 0o077).toBe(0);
    const whole = readFileSync(graph);
    writeFileSync(graph, Buffer.from(whole).fill(7, 5000, 5001));
    await expect(open()).rejects.toMatchObject(failure("damaged", /g1.*graph-0\.hnsw/));
    writeFileSync(graph, whole);
  });

  test("it is still searched after its files are removed", async () => {
    const snapshot = await open();
    rmSync(folderOf(dataDir), { recursive: true });
    expect(await recallAt10(snapshot, space, queries.slice(0, 20))).toBeGreaterThanOrEqual(0.99);
  });
});

describe("a large space of items", () => {
  const draw = vectorSource(20, "cosine", 8);
  const common = Array.from({ length: 4 }, draw);
  const vectors = Array.from({ length: 40_000 }, (_, n) => (n % 5 === 0 ? common[n % 4] : draw()));
  const space = spaceOf(vectors, { name: "items", metric: "cosine" });
  const queries = [...common, ...Array.from({ length: 30 }, draw)];
  let snapshot;
  beforeAll(async () => {
    snapshot = await snapshotOf({ dataDir: scratchDirectory() }, { spaces: [space] });
  });

  test.each([
    ["all keys", undefined],
    ["one key in nine", (key) => key % 9 === 0],
    ["one side of the space", (key) => vectors[key][0] > 0.1],
    ["few keys", (key) => key % 999 === 0],
  ])("is searched without a scan, at a recall of 0.99 among %s", async (_, passes) => {
    const scan = vi.spyOn(SortedVectors.prototype, "search");
    expect(await recallAt10(snapshot, space, queries, passes && keysWhere(space, passes))).toBeGreaterThanOrEqual(0.99);
    expect(scan).not.toHaveBeenCalled();
    scan.mockRestore();
  });

  test("its bytes rule out no true neighbour: a search of all clusters is exact", async () => {
    const query = { space: "items", vector: queries[7], count: 2_000 };
    const keys = (neighbours) => neighbours.map(({ key }) => key).sort();
    expect(keys(await snapshot.nearest(query))).toEqual(keys(exactNearest(space, query)));
  });
});

import { describe, expect, test } from "vitest";
import { ItemSet } from "../../plugin/numeric/item-set.js";
import { storesUnderTest } from "../support/stores.js";
import { draft, failure, opened, publish, snapshotOf } from "./drafts.js";
import { exactNearest, keysWhere, recallAt10, spaceOf, vectorSource } from "./vectors.js";

const keysOf = (neighbours) => neighbours.map(({ key }) => key);

describe.each(storesUnderTest)("nearest vectors in the $name store", ({ name, fresh }) => {
  const leastRecall = name === "embedded" ? 0.99 : 0.98;

  test("neighbours come nearest first, ties by key, and only where allowed", async () => {
    const space = spaceOf(
      [
        [3, 4],
        [0, 0],
        [0, 1],
        [3, 4],
        [1, 0],
        [-0, 1],
      ],
      { keys: [9, 4, 7, 2, 5, 3] },
    );
    const snapshot = await snapshotOf(fresh(), { spaces: [space] });
    const ask = (count, allowed) => snapshot.nearest({ space: "reviews", vector: new Float32Array(2), count, allowed });
    const expected = [
      [4, 0],
      [3, 1],
      [5, 1],
      [7, 1],
      [2, 5],
      [9, 5],
    ];
    expect(await ask(100)).toEqual(expected.map(([key, distance]) => ({ key, distance: expect.closeTo(distance, 4) })));
    expect(keysOf(await ask(3))).toEqual([4, 3, 5]);
    expect(keysOf(await ask(2, new ItemSet(10).add([2, 7, 9])))).toEqual([7, 2]);
    expect(await ask(2, new ItemSet(10))).toEqual([]);
    expect(await ask(0)).toEqual([]);
  });

  test.each([
    ["euclidean", 16],
    ["euclidean", 23],
    ["cosine", 128],
  ])("%s distances in %i dimensions are those of the definition", async (metric, dimensions) => {
    const draw = vectorSource(dimensions, metric);
    const space = spaceOf(Array.from({ length: 60 }, draw), { metric, name: "Domain: À/B *" });
    const snapshot = await snapshotOf(fresh(), { spaces: [space] });
    const query = { space: space.name, vector: draw(), count: 5 };
    const expected = exactNearest(space, query).map(({ key, distance }) => ({
      key,
      distance: expect.closeTo(distance, 4),
    }));
    expect(await snapshot.nearest(query)).toEqual(expected);
  });

  test("recall holds when 40% of the vectors are equal, under wide and narrow masks", async () => {
    const draw = vectorSource(16);
    const common = [draw(), draw(), draw()];
    const space = spaceOf(Array.from({ length: 5000 }, (_, n) => (n % 5 < 2 ? common[n % 3] : draw())));
    const snapshot = await snapshotOf(fresh(), { spaces: [space] });
    const queries = [...common, ...Array.from({ length: 40 }, draw)];
    for (const every of [1, 3, 401]) {
      const allowed = every > 1 ? keysWhere(space, (key) => key % every === 0) : undefined;
      expect(await recallAt10(snapshot, space, queries, allowed)).toBeGreaterThanOrEqual(leastRecall);
    }
  });

  test("one vector under 400,000 keys hides neither its keys nor its neighbours", async () => {
    const space = spaceOf(Array.from({ length: 400_002 }, (_, n) => [Math.max(0, n - 399_999), 1]));
    const snapshot = await snapshotOf(fresh(), { spaces: [space] });
    const query = { space: "reviews", vector: Float32Array.of(2, 1), count: 4 };
    expect(keysOf(await snapshot.nearest(query))).toEqual([400_001, 400_000, 0, 1]);
    const allowed = new ItemSet(400_002).add([399_998, 399_999, 400_000]);
    expect(keysOf(await snapshot.nearest({ ...query, allowed }))).toEqual([400_000, 399_998, 399_999]);
  });

  test("spaces come back whole with their keys ascending, and unknown ones are empty", async () => {
    const space = spaceOf(
      [
        [0.1, 2],
        [3, 4],
        [0.1, 2],
      ],
      { keys: [8, 5, 1], name: "__proto__" },
    );
    const empty = { ...space, name: "empty", keys: new Int32Array(), vectors: new Float32Array() };
    const snapshot = await snapshotOf(fresh(), { spaces: [space, empty] });
    expect(snapshot.spaceNames.toSorted()).toEqual(["__proto__", "empty"]);
    expect(await snapshot.space("__proto__")).toEqual({ ...space, keys: Int32Array.of(1, 5, 8) });
    expect(await snapshot.space("empty")).toEqual(empty);
    expect(await snapshot.space("unknown")).toBeUndefined();
    for (const name of ["empty", "unknown"]) {
      expect(await snapshot.nearest({ space: name, vector: new Float32Array(2), count: 3 })).toEqual([]);
    }
  });

  test("NaN and infinity are neither stored nor searched for", async () => {
    const store = await opened(fresh());
    for (const value of [NaN, Infinity]) {
      const spaces = [
        spaceOf([
          [1, 2],
          [3, value],
        ]),
      ];
      await expect(publish(store, draft("g0", { spaces }))).rejects.toMatchObject(
        failure("refused", `${value}.*"reviews"`),
      );
    }
    expect(await store.pointer()).toBeUndefined();
    await publish(store, draft("g1", { spaces: [spaceOf([[1, 2]])] }));
    const snapshot = await store.open("g1");
    for (const vector of [Float32Array.of(1, NaN), Float32Array.of(1)]) {
      await expect(snapshot.nearest({ space: "reviews", vector, count: 1 })).rejects.toMatchObject(failure("invalid"));
    }
  });
});

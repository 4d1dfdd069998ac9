import { setImmediate } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { DAY_MS } from "../../plugin/rows/time.js";
import { openStore } from "../../plugin/stores/open.js";
import { atEnd, storesUnderTest } from "../support/stores.js";

const event = (key, fields = {}) => ({ key, at: 1000, time: 3 * DAY_MS, item: "a", type: "view", ...fields });

async function keysOf(log) {
  const keys = [];
  for await (const page of log.scan()) keys.push(...page.map(({ key }) => key));
  return keys;
}

describe.each(storesUnderTest)("the event log of the $name store", ({ fresh }) => {
  async function open(settings = fresh()) {
    const store = await openStore(settings);
    atEnd(() => store.close());
    return store.events;
  }

  test("is empty until the first event", async () => {
    const log = await open();
    await log.forget("ann");
    await log.purge();
    expect([await log.latest("user", "ann", 5), await log.countsAfter(0), await keysOf(log)]).toEqual([[], [], []]);
  });

  test("gives another process the latest events of a user or a session, whole and in order of arrival", async () => {
    const settings = fresh();
    const whole = event("k3", { user: "ann", session: "s", order: "o", id: "7", quantity: 2.5, query: 'a "b"' });
    await (await open(settings)).append([
      event("k1", { user: "ann" }),
      event("k2", { user: "ann" }),
      whole,
      event("k4", { user: "Ann" }),
    ]);
    const log = await open(settings);
    expect(await log.latest("user", "ann", 2)).toEqual([event("k2", { user: "ann" }), whole]);
    expect(await log.latest("session", "s", 2)).toEqual([whole]);
  });

  test("gives only the events that arrived after a time", async () => {
    const log = await open();
    await log.append([event("old", { user: "ann" }), event("new", { user: "ann", at: 1001 })]);
    expect((await log.latest("user", "ann", 5, 1000)).map(({ key }) => key)).toEqual(["new"]);
  });

  test("keeps one event for each key, across pages", async () => {
    const log = await open();
    const many = Array.from({ length: 5001 }, (_, n) => event(`k${n}`));
    await log.append(many);
    await log.append([many[0]]);
    expect(await keysOf(log)).toEqual([...many.slice(1), many[0]].map(({ key }) => key));
  });

  test("adds only the events that it lacks, and removes by key", async () => {
    const log = await open();
    await log.append([event("k1", { user: "ann" }), event("k2"), event("k3")]);
    await log.addMissing([event("k1", { user: "bob" }), event("k4")]);
    await log.remove(["k2", "absent"]);
    expect(await keysOf(log)).toEqual(["k1", "k3", "k4"]);
    expect(await log.latest("user", "bob", 1)).toEqual([]);
  });

  test("counts by item, type and day what arrived after a time", async () => {
    const log = await open();
    const later = [{}, {}, { type: "purchase" }, { time: 0 }, { type: "return" }];
    await log.append([event("old"), ...later.map((fields, n) => event(`k${n}`, { at: 1001, ...fields }))]);
    const counts = (await log.countsAfter(1000)).map(({ item, type, day, count }) => `${item} ${type} ${day} ${count}`);
    expect(counts.sort()).toEqual(["a purchase 3 1", "a view 0 1", "a view 3 2"]);
  });

  test("counts many events that arrived at once, in writes that overlap", async () => {
    const log = await open();
    const many = Array.from({ length: 900 }, (_, n) => event(`k${n}`, { item: n % 3 ? "a" : "b" }));
    await Promise.all([log.append(many.slice(0, 450)), log.append(many.slice(450))]);
    const counts = (await log.countsAfter(0)).map(({ item, count }) => `${item} ${count}`);
    expect(counts.sort()).toEqual(["a 600", "b 300"]);
  });

  test("forgets a user with what they did before signing in, and nobody else", async () => {
    const log = await open();
    await log.append([
      event("before", { session: "s1" }),
      event("line", { order: "o1" }),
      event("own", { session: "s1", order: "o1", user: "ann" }),
      event("shared device", { session: "s1", user: "bob" }),
      event("stranger", { session: "s2" }),
    ]);
    await log.forget("ann");
    expect(await keysOf(log)).toEqual(["shared device", "stranger"]);
  });
});

test("on the embedded store, a process that has just found no log sees another's first event at once", async () => {
  const settings = storesUnderTest[0].fresh();
  const [reader, writer] = [await openStore(settings), await openStore(settings)];
  atEnd(() => Promise.all([reader.close(), writer.close()]));
  let isWritten = false;
  const writing = writer.events.append([event("k1", { user: "ann" })]).then(() => {
    isWritten = true;
  });
  while (!isWritten) await Promise.all([reader.events.latest("user", "ann", 1), setImmediate()]);
  await writing;
  expect(await reader.events.latest("user", "ann", 1)).toHaveLength(1);
});

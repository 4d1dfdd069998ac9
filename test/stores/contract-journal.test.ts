import { describe, expect, test } from "vitest";
import { storesUnderTest } from "../support/stores.js";
import { draft, opened, publish, readJournal } from "./drafts.js";

const entry = (key, value, owner = undefined) => ({ key, owner, body: JSON.stringify(value) });
const contentOf = async (journal) => (await readJournal(journal)).entries.map(({ sequence, term, ...rest }) => rest);

describe.each(storesUnderTest)("the journal of the $name store", ({ fresh }) => {
  test("everyone gets the same secret, and another store another", async () => {
    const settings = fresh();
    const stores = [await opened(settings), await opened(settings), await opened(fresh())];
    const [first, second, other] = await Promise.all(stores.map(({ journal }) => journal.secret()));
    expect(first.length).toBeGreaterThanOrEqual(32);
    expect(second).toBe(first);
    expect(other).not.toBe(first);
  });

  test("entries are read oldest first, a later one replaces its key, and all outlast generations", async () => {
    const settings = fresh();
    const [writer, reader] = [await opened(settings), await opened(settings)];
    expect((await readJournal(reader.journal)).entries).toEqual([]);
    await writer.journal.write([]);
    await writer.journal.write([entry("z", 1), entry("b", "très 👍", "ann"), entry("c", 1), entry("c", 2)]);
    await writer.journal.write([entry("z", { big: "x".repeat(100_000) })]);
    for (const id of ["g1", "g2", "g3"]) await publish(writer, draft(id));
    expect(await contentOf(reader.journal)).toEqual([
      entry("b", "très 👍", "ann"),
      entry("c", 2),
      entry("z", { big: "x".repeat(100_000) }),
    ]);
  });

  test("a reader that follows its cursor misses nothing from two writers", async () => {
    const settings = fresh();
    const [reader, ...writers] = [await opened(settings), await opened(settings), await opened(settings)];
    const seen = new Set();
    let cursor = { sequence: 0 };
    const follow = async () => {
      const page = await readJournal(reader.journal, cursor);
      for (const { key } of page.entries) seen.add(key);
      cursor = page.cursor;
    };
    for (let round = 0; round < 5; round++) {
      const batch = (writer) =>
        Array.from({ length: round === 2 ? 1000 : 3 }, (_, n) => entry(`${writer}:${round}:${n}`, n));
      await Promise.all([...writers.map(({ journal }, writer) => journal.write(batch(writer))), follow()]);
    }
    await follow();
    expect(seen.size).toBe(2 * (1000 + 4 * 3));
    const sequences = (await readJournal(reader.journal)).entries.map(({ sequence }) => sequence);
    expect(sequences).toEqual([...new Set(sequences)].sort((a, b) => a - b));
  });

  test("forgetting removes one owner's entries, and the order goes on from where it was", async () => {
    const { journal } = await opened(fresh());
    await journal.forget("nobody");
    await journal.purge();
    await journal.write([entry("a", 1, "bob"), entry("b", 2), entry("c", 3, "ann"), entry("d", 4, "ann")]);
    const before = await readJournal(journal);
    await journal.forget("ann");
    await journal.purge();
    await journal.write([entry("e", 5, "ann")]);
    expect(await contentOf(journal)).toEqual([entry("a", 1, "bob"), entry("b", 2), entry("e", 5, "ann")]);
    const latest = (await readJournal(journal, before.cursor)).entries.at(-1);
    expect(latest.key).toBe("e");
    expect(latest.sequence).toBeGreaterThan(before.entries.at(-1).sequence);
  });
});

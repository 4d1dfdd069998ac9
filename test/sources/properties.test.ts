import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import type { Inputs } from "../../indexer/sources/read.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { filler, folder, jsonLines, lines, read } from "./files.js";

const numRuns = Number(process.env.PROPERTY_RUNS ?? 200);
const settings = { seed: 1, numRuns };
const timeout = 120_000 + 20 * numRuns;
const kind = fc.constantFrom("reviews", "items", "documents");

function saved(content: string | Uint8Array) {
  const path = join(folder, "case");
  writeFileSync(path, content);
  return path;
}

const table = (rows: object[], separator: string) =>
  lines(
    ...[Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) =>
      cells.map((cell) => (/[",;\t\n]/.test(cell) ? `"${String(cell).replaceAll('"', '""')}"` : cell)).join(separator),
    ),
  );
const writers = [
  jsonLines,
  (rows: object[]) => JSON.stringify(rows),
  (rows: object[]) => JSON.stringify(rows, null, 1),
  ...[",", ";", "\t"].map((separator) => (rows: object[]) => table(rows, separator)),
];
const savers = [
  (text: string) => text,
  (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  (text: string) => gzipSync(text),
  (text: string) => iconv.encode(text, "utf16le", { addBOM: true }),
];

const awkward = fc.constantFrom(...'",;\t\n {}[]\\|', "user", "rating", "é", "😀");
const text = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: "grapheme", minLength: 1, maxLength: 1 })) });
const id = fc.constantFrom("a", "b", "007", "7", "x y/z", "__proto__", "1234567890123456789", 'q"r');
const reviews = fc.array(
  fc.record({
    user: fc.oneof(id, fc.constant("")),
    item: id,
    rating: fc.constantFrom(1, 2.5, 4, 5),
    time: fc.integer({ min: 1e9, max: 1e9 + 5 }),
    title: text,
    text,
  }),
  { minLength: 1 },
);

/** The input is refused with a message for the user, or gives a sound corpus with every row accounted for. */
async function expectSound(inputs: Inputs) {
  const result = await read(inputs).catch((error) => {
    if (!(error instanceof RevectorError)) throw error;
  });
  if (!result) return;
  const { reviews, documents, items, scale, report } = result;
  expect(report.kept).toBe(inputs.items ? items.length : reviews.length + documents.length);
  expect(reviews.every(({ rating }) => scale && !(rating < scale.min || rating > scale.max))).toBe(true);
  expect(items.every(({ id }) => id.length > 0)).toBe(true);
  const values = items.flatMap(({ attributes }) => Object.values(attributes).flat());
  expect(values.every((value) => ["string", "boolean"].includes(typeof value) || Number.isFinite(value))).toBe(true);
}

test("the same reviews give the same corpus in every format", { timeout }, async () => {
  const property = fc.asyncProperty(
    reviews,
    fc.constantFrom(...writers),
    fc.constantFrom(...savers),
    async (rows, write, save) => {
      const { report: _, ...expected } = await read({ reviews: [rows] });
      expect(await read({ reviews: [saved(save(write(rows)))] })).toMatchObject(expected);
    },
  );
  await fc.assert(property, settings);
});

test("each user keeps their latest rating of each item", { timeout }, async () => {
  const property = fc.asyncProperty(reviews, async (rows) => {
    const signed = rows.filter(({ user }) => user);
    const latest = new Map(signed.toSorted((a, b) => a.time - b.time).map((row) => [`${row.user}\n${row.item}`, row]));
    const kept = (await read({ reviews: [rows] })).reviews.filter(({ user }) => user);
    expect(kept.map(({ user, item, rating }) => [user, item, rating])).toEqual(
      signed.filter((row) => [...latest.values()].includes(row)).map(({ user, item, rating }) => [user, item, rating]),
    );
  });
  await fc.assert(property, settings);
});

test("a damaged file is read soundly or refused clearly", { timeout }, async () => {
  const rows = filler(8).map((row, n) => ({ ...row, id: n, domain: "request", text: 'A, "b"', time: "13/02/2024" }));
  const bytes = fc.oneof(
    fc.uint8Array({ maxLength: 6 }),
    text.map((each) => Buffer.from(each)),
  );
  const edits = fc.array(fc.tuple(fc.nat(2_000), fc.nat(20), bytes), { maxLength: 4 });
  const property = fc.asyncProperty(
    kind,
    fc.constantFrom(...writers),
    fc.constantFrom(...savers),
    edits,
    async (kind, write, save, edits) => {
      let content = Buffer.from(save(write(rows)));
      for (const [index, cut, insert] of edits) {
        const at = index % (content.length + 1);
        content = Buffer.concat([content.subarray(0, at), insert, content.subarray(at + cut)]);
      }
      await expectSound({ [kind]: [saved(content)] });
    },
  );
  await fc.assert(property, settings);
});

test("any value in any field is read soundly or refused clearly", { timeout }, async () => {
  const field = fc.constantFrom(
    ..."user item rating title text time id status domain items price tags hidden".split(" "),
  );
  const value = fc.anything({ withBigInt: true, withDate: true, withNullPrototype: true, withUnicodeString: true });
  const property = fc.asyncProperty(kind, fc.dictionary(field, value, { maxKeys: 3 }), async (kind, odd) => {
    const rows = filler(6).map((row, id) => ({ ...row, id, domain: "request", text: "Any", ...(id === 0 && odd) }));
    await expectSound({ [kind]: [rows] });
  });
  const examples = [["reviews", { item: [Object.create(null)], status: false }]];
  await fc.assert(property, { ...settings, examples });
});

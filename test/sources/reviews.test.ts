import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { INPUT_LIMITS } from "../../indexer/sources/formats/row.js";
import { file, filler, lines, read, readFile } from "./files.js";

const rated = (ratings: unknown[]) => ratings.map((rating, n) => ({ user: n, item: "i", rating }));
const timed = (times: unknown[]) => times.map((time, n) => ({ user: n, item: "i", rating: 5, time }));
const repeat = (times: number, ...values: unknown[]) => Array(times).fill(values).flat();
const posted = (rating: number) => ({
  live: {
    reviews: () => [{ item: "i", rating, title: "", text: "" }],
    noteUnpublished() {},
    resolve() {},
    noteDropped() {},
  },
});

test("a number and its text are one id, and other ids are kept as typed", async () => {
  const ids = [42, "42", "007", "7", "__proto__", "constructor", 0];
  const { users, items } = await read({ reviews: [ids.map((id) => ({ user: id, item: id, rating: 5 }))] });
  expect(users).toEqual(["42", "007", "7", "__proto__", "constructor", "0"]);
  expect(items.map(({ id }) => id)).toEqual(users);
});

test.each(["1.23457E+18", 2 ** 60])("the id %s, which has lost digits, is a bad row", async (item) => {
  const { report } = await read({ reviews: [[{ item, rating: 5 }, ...filler(9)]] });
  expect(report.badRows).toMatchObject([{ line: 1, field: "item", problem: expect.stringContaining("lost digits") }]);
});

test("guests inform the item and are not merged into one user", async () => {
  const guests = ["", null, undefined, "Anonymous", "anonymous", "Guest", "N/A"];
  const { reviews, users } = await read({ reviews: [guests.map((user) => ({ user, item: "i", rating: 5 }))] });
  expect([reviews.length, users]).toEqual([7, []]);
});

describe("a review counts once", () => {
  test("the latest rating of an item wins, and the count is reported", async () => {
    const again = (item: string, rating: number, time?: string) => ({ user: "u", item, rating, time });
    const { reviews, report } = await read({
      reviews: [
        [again("dated", 1, "2024-02-01"), again("tied", 1, "2024-01-01"), again("undated", 1, "2024-01-01")],
        [again("dated", 2, "2024-01-01"), again("tied", 2, "2024-01-01"), again("undated", 2)],
      ],
    });
    expect(reviews.map(({ item, rating }) => `${item} ${rating}`)).toEqual(["dated 1", "tied 2", "undated 2"]);
    expect(report.dropped).toEqual({ "rated again": 3 });
  });

  test("a bad row does not replace a good one", async () => {
    const { reviews } = await read({ reviews: [[...filler(20), { user: "u0", item: "i0", rating: 660 }]] });
    expect(reviews[0]).toEqual({ user: "u0", item: "i0", rating: 1 });
  });

  test("exports that overlap give each review once", async () => {
    const rows = [
      { id: 1, item: "a", rating: 5 },
      { item: "a", rating: 4, text: "Fine" },
      ...repeat(3, { item: "a", rating: 3 }),
    ];
    const { reviews } = await read({ reviews: [rows, rows] });
    expect(reviews.map(({ rating }) => rating).sort()).toEqual([3, 3, 3, 4, 5]);
  });

  test("an export without rows is refused, however many live reviews there are", async () => {
    await expect(read({ reviews: [[]] }, posted(5))).rejects.toThrow("no reviews to use");
  });

  test("two exports that both number their reviews from 1 are refused, and load without ids", async () => {
    const numbered = (shop: string) => filler(10).map((row, id) => ({ ...row, id, item: `${shop}${id}` }));
    const reviews = [numbered("a"), numbered("b")];
    await expect(read({ reviews })).rejects.toThrow("--column id=");
    expect((await read({ reviews, columns: { id: "" } })).reviews).toHaveLength(20);
  });
});

describe("moderation", () => {
  test("rows marked spam, rejected, pending or unpublished are dropped and counted", async () => {
    const statuses = ["published", "", "Spam", "REJECTED", "pending", "unpublished", false];
    const rows = statuses.map((status, user) => ({ user, item: `i${user}`, rating: user < 2 ? 5 : "", status }));
    const { users, items, report } = await read({ reviews: [rows] });
    expect([users, items.length, report.dropped]).toEqual([["0", "1"], 2, { "not published": 5 }]);
  });

  test("a later export withdraws a review, or publishes it", async () => {
    const row = (id: string, status: string) => ({ id, item: "i", rating: 5, status });
    const { reviews } = await read({
      reviews: [
        [row("withdrawn", "published"), row("approved", "pending")],
        [row("withdrawn", "spam"), row("approved", "published")],
      ],
    });
    expect(reviews.map(({ id }) => id)).toEqual(["approved"]);
  });
});

describe("the scale", () => {
  test.each<[string, unknown[], number, number]>([
    ["only 4s and 5s", [4, 5, 5], 1, 5],
    ["only 1s", repeat(10, 1), 1, 5],
    ["mostly 1s", [...repeat(50, 1), 5], 1, 5],
    ["ten marks", [1, 3, 7, 10, 8], 1, 10],
    ["ten marks and zero", repeat(5, 0, 3, 7, 10), 0, 10],
    ["0 to 1", [0, 1, 1, 1, 1, 1], 0, 1],
    ["fractions of 1", [0.2, 0.9, 0.5], 0, 1],
    ["−1 to 1", ["−1", 0, ...repeat(200, 1)], -1, 1],
    ["half stars", ["4,5", 1.5, 3], 1, 5],
    ["half stars down to one half", [0.5, ...repeat(200, 4.5)], 0.5, 5],
    ["percentages", [20, 40, 100, 80, 60], 0, 100],
    ["stars in words", ["4.0 out of 5 stars", "3/5", "★★☆☆☆", "1 star"], 1, 5],
  ])("is inferred from %s", async (_, ratings, min, max) => {
    const { report } = await read({ reviews: [rated(ratings)] });
    expect(report).toMatchObject({ scale: { min, max, origin: "inferred" }, kept: ratings.length });
  });

  test.each([660, 55, 7, -1])("is not stretched by one rating of %d", async (stray) => {
    const { scale, report } = await read({ reviews: [rated([...repeat(2, 1, 3, 4, 5, 5), stray])] });
    expect(scale).toEqual({ min: 1, max: 5 });
    expect(report.badRows).toMatchObject([{ line: 11, field: "rating" }]);
  });

  test.each([660, 99])("is not stretched by many ratings of %d, which stop the reading", async (stray) => {
    await expect(read({ reviews: [rated(repeat(20, 1, 3, 4, 5, stray))] })).rejects.toThrow(/20 of 100 .*--scale/s);
  });

  test("can be given, and a live review outside it does not stop the reading", async () => {
    const { report } = await read({ reviews: [rated([4, 5])], scale: { min: 1, max: 10 } }, posted(0));
    expect(report).toMatchObject({ scale: { max: 10, origin: "given" }, dropped: { "outside the scale": 1 } });
    await expect(read({ reviews: [rated([4])], scale: { min: 5, max: 1 } })).rejects.toThrow("lower number");
  });

  test("must be the same in every export", async () => {
    const reviews = [rated(repeat(20, 3, 5)), rated(repeat(20, 6, 10))];
    await expect(read({ reviews })).rejects.toThrow("up to 5 and reviews source 2 up to 10");
  });
});

describe("dates", () => {
  const daysOf = async (times: unknown[], inputs = {}) =>
    (await read({ reviews: [timed(times)], ...inputs })).reviews.map(({ time }) => time?.slice(0, 10));

  test.each<[string, unknown[]]>([
    ["seconds", [1706745600, "1707782400"]],
    ["milliseconds", [1706745600000, 1707782400000]],
    ["day first", ["01/02/2024", "13/02/2024"]],
    ["month first", ["2/1/24 3:04 PM", "2/13/24 9:00 AM"]],
    ["dots", ["01.02.2024", "13.02.2024"]],
    ["words", ["February 1, 2024", "13 Feb 2024"]],
    ["digits", [20240201, "20240213"]],
    ["spreadsheet days", [45323, 45335.5]],
    ["Date objects", [new Date("2024-02-01"), new Date("2024-02-13")]],
  ])("are read from %s", async (_, times) => {
    expect(await daysOf([...times, ""])).toEqual(["2024-02-01", "2024-02-13", undefined]);
  });

  test("counts that pass through the range of spreadsheet days keep their order", async () => {
    const { reviews } = await read({ reviews: [timed([1, 45_323, 20_240_201, 30_000_000])] });
    expect(reviews.map(({ time }) => Date.parse(time ?? "") / 1e3)).toEqual([1, 45_323, 20_240_201, 30_000_000]);
  });

  test("that nothing settles stop the reading with the line, the value and the fix", async () => {
    await expect(daysOf(["03/03/2024", "01/02/2024"])).rejects.toThrow(/line 2: .*"01\/02\/2024".*--date-order/);
    await expect(daysOf(["01/02/2024", "13/02/2024", "02/13/2024"])).rejects.toThrow("both kinds");
    expect(await daysOf(["01/02/2024"], { dateOrder: "day-first" })).toEqual(["2024-02-01"]);
    expect(await daysOf(["01.02.2024"])).toEqual(["2024-02-01"]);
  });
});

describe("columns", () => {
  const csv = lines("Who,Email,Thing,Stars,Address", "Ann,ann@example.com,a,5,1 Elm Street");

  test("can be named, the mapping is reported, and other columns are not kept", async () => {
    const result = await readFile(csv, { columns: { user: "who", item: "Thing" } });
    expect(result.report.sources[0].columns).toEqual({ user: "Who", item: "Thing", rating: "Stars" });
    expect(JSON.stringify(result)).not.toMatch(/Elm|example/);
  });

  test.each([
    [{}, /no column for item\. Its columns are "Who", "Email", "Thing".*--column item=NAME/],
    [{ item: "Thing", title: "Heading" }, /no column "Heading" for title\. Its columns are "Who"/],
    [{ customer: "Who" }, /no field "customer"\. The fields are item, user, .*items\.id/],
  ])("that are missing or unknown are refused with a list of what there is", async (columns, message) => {
    await expect(readFile(csv, { columns })).rejects.toThrow(message);
  });

  test("inside nested fields go by dotted names", async () => {
    const rows = [{ by: { key: "ann" }, "of.product": { code: ["a"] }, rating: 5 }];
    const columns = { user: "by.key", item: "of.product.code" };
    const { reviews, report } = await read({ reviews: [{ name: "index shop", rows }], columns });
    expect([reviews, report.sources[0].name]).toEqual([[{ user: "ann", item: "a", rating: 5 }], "index shop"]);
  });

  test("that first appear far into the rows are read", async () => {
    const late = [
      { user: "x", item: "i", rating: 5, summary: "Late", words: "Named" },
      { user: "y", item: "i", rating: 5, spam: true },
    ];
    const { reviews } = await read({ reviews: [[...filler(3_000), ...late]], columns: { text: "words" } });
    expect(reviews.at(-1)).toMatchObject({ user: "x", title: "Late", text: "Named" });
  });
});

test("reading reports progress, and stops and releases its source when aborted", async () => {
  const controller = new AbortController();
  let isReleased = false;
  async function* endless() {
    try {
      for (;;) yield* filler(100);
    } finally {
      isReleased = true;
    }
  }
  const progress = (message: string) => message.includes("100,000") && controller.abort();
  await expect(read({ reviews: [endless()] }, { signal: controller.signal, progress })).rejects.toThrow("aborted");
  expect(isReleased).toBe(true);
});

test("more than five million reviews are refused", async () => {
  function* tooMany() {
    const row = { item: "i", rating: 5 };
    for (let count = 0; count <= INPUT_LIMITS.rows; count++) yield row;
  }
  await expect(read({ reviews: [tooMany()] })).rejects.toMatchObject({
    code: "too-large",
    message: expect.stringContaining("5,000,000 reviews"),
  });
});

test.each([
  ["a CSV file", (rows) => file(`item,rating\n${"i,5\n".repeat(rows)}`)],
  ["a gzipped file", (rows) => file(gzipSync(`item,rating\n${"i,5\n".repeat(rows)}`))],
  ["an array", (rows) => new Array(rows).fill({ item: "i", rating: 5 })],
])("%s one row past the limit is refused from its first rows, and one at the limit is read on", async (_, sourceOf) => {
  const progress = (message) => {
    if (message.startsWith("Read 200,000")) throw new Error("Read on");
  };
  await expect(read({ reviews: [sourceOf(INPUT_LIMITS.rows + 1)] }, { progress })).rejects.toMatchObject({
    code: "too-large",
    message: expect.stringContaining("about 5,000,001 reviews"),
  });
  await expect(read({ reviews: [sourceOf(INPUT_LIMITS.rows)] }, { progress })).rejects.toThrow("Read on");
});

test("a long file whose rows mostly do not count is read on", async () => {
  const long = file(`item,rating,status\n${"i,5,approved\ni,5,spam\n".repeat(0.6 * INPUT_LIMITS.rows)}`);
  const progress = (message) => {
    if (message.startsWith("Read 200,000")) throw new Error("Read on");
  };
  await expect(read({ reviews: [long] }, { progress })).rejects.toThrow("Read on");
});

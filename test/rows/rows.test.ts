import { afterEach, expect, test, vi } from "vitest";
import { toAttributes, toValue } from "../../plugin/rows/attributes.js";
import { isPublished, reviewId } from "../../plugin/rows/review.js";
import { parseTime } from "../../plugin/rows/time.js";

afterEach(() => vi.unstubAllEnvs());

test.each([
  1710428640,
  "1710428640000",
  1710428640000000,
  "2024-03-14T15:04:00Z",
  "2024-03-14T15:04:00.000000",
  "2024-03-14 15:04",
  "2024-03-14 15:04:00 UTC",
  "2024-03-14 11:04:00 -0400",
  "2024-03-14T20:34:00+05:30",
  "2024-03-14 17:04:00+02",
  "2024/3/14 3:04 PM",
  "14.03.2024 15:04",
  "3/14/24 3:04pm",
  "March 14th, 2024 at 10:04 am EST",
  "Thu, 14 Mar 2024 15:04:00 GMT",
  "Thu Mar 14 2024 16:04:00 GMT+0100 (CET)",
  "Thu Mar 14 15:04:00 UTC 2024",
  "14 mars 2024 15:04",
  "14. März 2024 15:04",
])("the time %s is read alike in any local zone", (written) => {
  vi.stubEnv("TZ", "America/Los_Angeles");
  expect(parseTime(written)).toBe(Date.UTC(2024, 2, 14, 15, 4));
});

test("an empty time is no time", () => {
  for (const empty of [undefined, null, "", " ", "NULL", "0000-00-00 00:00:00"])
    expect(parseTime(empty)).toBeUndefined();
});

test.each(["soon", "yesterday", "March 14", "2024-02-30", "31/02/2024", "2024-03-14 25:00", 1e30, true])(
  "%s is refused as a time",
  (written) => expect(() => parseTime(written)).toThrow("is not a time"),
);

test("a date that has two readings is refused", () => {
  expect(() => parseTime("01/02/2024")).toThrow("day first or month first");
});

test("a status withholds a review only where it says so", () => {
  const published = [undefined, null, "", "published", "Approved", "ok", "auto-published", "not spam", "1", true, "CA"];
  const withheld = ["spam", "Rejected", "pending review", "un-published", "not approved", "hold", "trash", "0", false];
  expect(published.filter(isPublished)).toEqual(published);
  expect(withheld.filter(isPublished)).toEqual([]);
});

test("a review goes by its id, else its user and item, else its content", () => {
  const guest = { item: "a", rating: 5, title: "", text: "Good" };
  expect(reviewId({ ...guest, id: "r1" })).toBe("r1");
  expect(reviewId({ ...guest, user: "ann" })).toBe(reviewId({ ...guest, user: "ann", rating: 1, text: "Bad" }));
  const others = [{}, { user: "ann" }, { user: "bob" }, { item: "b" }, { rating: 4 }, { text: "Bad" }, { time: 1 }];
  expect(new Set(others.map((change) => reviewId({ ...guest, ...change }))).size).toBe(others.length);
});

test.each([
  ["12.50", 12.5],
  ["$1,299.00", 1299],
  ["1.299,50 €", 1299.5],
  ["1.299 €", 1299],
  ["12.50 USD", 12.5],
  ["−3", -3],
  ["1.25E+01", 12.5],
  ["False", false],
  ["by\n    \n    Acme", "by Acme"],
  ...["007", "1234567890123456789", "+4912345", "1e5", "10 kg", "2024-01-01"].map((text) => [text, text]),
])("the attribute %s has the value %s", (text, value) => {
  expect(toValue(text as string)).toBe(value);
});

test("attributes are flat, and commas part only a list", () => {
  const fields = JSON.parse(`{
    "images": [{"large": "a"}, {"large": "b"}], "details": {" Weight: ": "3"}, "empty": "", "nothing": null,
    "category": "Home, Garden", "tags": "a, b", "url": "https://shop.example/a,b", "__proto__": "ordinary"}`);
  expect(Object.entries(toAttributes(fields))).toEqual([
    ["images.large", ["a", "b"]],
    ["details.Weight", 3],
    ["category", "Home, Garden"],
    ["tags", ["a", "b"]],
    ["url", "https://shop.example/a,b"],
    ["__proto__", "ordinary"],
  ]);
});

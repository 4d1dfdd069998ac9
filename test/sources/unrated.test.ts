// Reviews that teach the models without a rating, or without being quoted.
import { describe, expect, test } from "vitest";
import { readCorpus } from "../../indexer/sources/read.js";
import { file, jsonLines, lines, read } from "./files.js";

const times = (count: number, ...values: unknown[]) => Array(count).fill(values).flat();
const rated = (ratings: unknown[]) => [ratings.map((rating, user) => ({ user, item: "i", rating }))];
const countUnrated = ({ reviews }) => reviews.filter(({ rating }) => Number.isNaN(rating)).length;

test("an empty rating is no bad row, and does not replace a rating", async () => {
  const csv = lines("user,item,rating,text", "a,i,4,First", "a,i,,Later", "b,i,,Words", "c,i,N/A,");
  const { reviews, report } = await read({ reviews: [file(csv)] });
  expect(reviews.map(({ rating, text }) => [rating, text])).toEqual([
    [4, "First"],
    [Number.NaN, "Words"],
    [Number.NaN, undefined],
  ]);
  expect(report.dropped).toEqual({ "rated again": 1 });
});

test.each<[string, unknown[], number, number]>([
  ["far more common than low ratings", times(9, 0, 0, 0, 7, 9, 10), 27, 1],
  ["beside stars", times(9, 0, 1, 3, 4, 5, 5, 5), 9, 1],
  ["too rare to widen the scale", [0, ...times(50, 1, 4, 7, 10)], 1, 1],
  ["written as -1", times(9, -1, 6, 8, 10), 9, 1],
  ["as common as the other ratings", times(9, 0, 1, 2, 3, 4, 5), 0, 0],
  ["the worst of a polarised scale", times(9, 0, 0, 1, 2, 9, 10, 10), 0, 0],
  ["dislikes", times(9, 0, 0, 0, 1), 0, 0],
])("zeros that are %s", async (_, ratings, unrated, min) => {
  const result = await read({ reviews: rated(ratings) });
  expect([countUnrated(result), result.scale?.min, result.report.dropped]).toEqual([unrated, min, {}]);
});

test("a given scale decides about zeros, and the summary names it", async () => {
  const reviews = rated(times(9, 0, 0, 9, 10));
  expect((await read({ reviews })).report.sources[0].notes).toEqual([expect.stringMatching(/^18 .*--scale 0:10/)]);
  expect(countUnrated(await read({ reviews, scale: { min: 0, max: 10 } }))).toBe(0);
  expect(countUnrated(await read({ reviews: rated([0, 1, 2]), scale: { min: 1, max: 5 } }))).toBe(1);
});

test("a column without any rating is refused", async () => {
  await expect(read({ reviews: rated(["", ""]) })).rejects.toThrow('has no ratings in its column "rating"');
});

test("a reply from WooCommerce's API is neither rated nor quoted", async () => {
  const rows = [1, 0, 2].map((rating, id) => ({
    id,
    product_id: 1,
    reviewer: id,
    reviewer_email: id,
    review: "Hi",
    rating,
  }));
  const { reviews } = (await readCorpus({ reviews: [rows] })).corpus;
  expect([[...reviews.rating], [...reviews.unquoted]]).toEqual([
    [1, Number.NaN, 2],
    [0, 1, 0],
  ]);
});

test("WooCommerce's notes on orders are no reviews", async () => {
  const csv = lines(
    "comment_post_ID,comment_content,comment_type,user_id,rating",
    "1,Fine,review,0,4",
    "9,Card declined,order_note,0,",
  );
  const { reviews, report } = await read({ reviews: [file(csv)] });
  expect([reviews, report.dropped]).toEqual([[{ item: "1", rating: 4, text: "Fine" }], { "not a review": 1 }]);
});

describe("Judge.me's reviews that are not curated yet", () => {
  const row = (curated: string, id: number) => ({ id, curated, product_external_id: 7, rating: 5, body: "Fine" });

  test("teach but are not quoted, unless the flag allows it", async () => {
    const reviews = [["ok", "not-yet", "spam"].map(row)];
    const { corpus, report } = await readCorpus({ reviews });
    expect([...corpus.reviews.unquoted]).toEqual([0, 1]);
    expect(report.sources[0].notes).toEqual([expect.stringContaining("--quote-uncurated")]);
    expect([...(await readCorpus({ reviews, quoteUncurated: true })).corpus.reviews.unquoted]).toEqual([0, 0]);
  });

  test("go by `published` where the export has it", async () => {
    const rows = [true, false].map((published, id) => ({ ...row("not-yet", id), published }));
    const shop = { ...row("ok", 3), product_external_id: 0, published: true };
    const { corpus, report } = await readCorpus({ reviews: file(jsonLines([...rows, shop])) });
    expect([[...corpus.reviews.unquoted], report.dropped]).toEqual([[0], { "not published": 1, "about the shop": 1 }]);
  });
});

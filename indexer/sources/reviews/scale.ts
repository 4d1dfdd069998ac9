import { RevectorError } from "../../../plugin/common/errors.js";
import { lowerBound, partitionPoint } from "../../../plugin/numeric/binary-search.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import { badRowsAllowed } from "../formats/row.js";
import type { ReviewRows } from "./rows.js";

/** The first that fits is taken, so only 4s and 5s are on 1 to 5. */
const USUAL: Scale[] = [
  [0, 1],
  [-1, 1],
  [-2, 2],
  [1, 5],
  [0.5, 5],
  [0, 5],
  [-5, 5],
  [1, 10],
  [0, 10],
  [-10, 10],
  [0, 20],
  [0, 100],
].map(([min, max]) => ({ min, max }));

/** The lowest rating can be rare and real, so it counts as an outlier only below this share. */
const LOWEST_RATING_SHARE = 0.01;

/** The usual scale that holds all ratings but a few outliers. If none does, the one that holds the most. */
function inferScale(ratings: Float64Array): Scale {
  const sorted = ratings.filter((rating) => !Number.isNaN(rating)).sort();
  const total = sorted.length;
  const below = (bound: number): number => lowerBound(sorted, bound);
  const above = (bound: number): number => total - partitionPoint((index) => sorted[index] <= bound, 0, total);
  const outliers = badRowsAllowed(total);
  const hasHalves = sorted.some((rating) => rating > 1 && rating < 5 && rating % 1 === 0.5);

  /** Whether the ratings use this scale's range, apart from a few outliers or a code such as 99 for "none". */
  function isUsed({ min, max }: Scale): boolean {
    if (max <= 2) return below(max === 1 ? 1 : 0) > above(max);
    if (min < 0) return below(0) > outliers;
    return max <= 10 || above(max / 4) > total / 2;
  }
  function fits({ min, max }: Scale): boolean {
    const lowOutliers = Math.max(Math.min(1, outliers), LOWEST_RATING_SHARE * total);
    if (max === 1 && below(min) > 0 && below(-1) < below(min)) return false;
    if (max === 5 && min === 1 && hasHalves && sorted.includes(0.5)) return false;
    return below(min) <= lowOutliers && above(max) <= outliers;
  }
  const outside = ({ min, max }: Scale): number => below(min) + above(max);
  const used = USUAL.filter(isUsed);
  return used.find(fits) ?? used.reduce((best, scale) => (outside(scale) < outside(best) ? scale : best));
}

/** Sources on different scales would pass for one wide scale, on which the narrower one's praise reads as blame. */
function checkOneScale(sources: { name: string; ratings: Float64Array }[]): void {
  const large = sources.filter(({ ratings }) => ratings.filter(Number.isFinite).length >= 30);
  if (large.length < 2) return;
  const [first, ...others] = large.map(({ name, ratings }) => ({ name, ...inferScale(ratings) }));
  const other = others.find(({ max }) => max !== first.max);
  if (!other) return;
  throw new RevectorError(
    "invalid",
    `${first.name} has ratings up to ${first.max} and ${other.name} up to ${other.max}. ` +
      "Convert them to one scale, or pass --scale MIN:MAX if they are on one",
  );
}

/** The 0 or -1 that these ratings use for "not rated", where it stands apart from the others. */
function unratedCode(ratings: Float64Array): number | undefined {
  const count = (isCounted: (rating: number) => boolean): number => ratings.filter(isCounted).length;
  const code = ratings.includes(0) ? 0 : -1;
  const others = ratings.filter((rating) => rating !== code && !Number.isNaN(rating));
  const codes = count((rating) => rating === code);
  if (codes === 0 || others.length === 0) return undefined;
  const { min, max } = inferScale(others);
  if (min < 0 || max < 5 || count((rating) => rating > 1) === 0) return undefined;
  if (codes > 2 * count((rating) => rating !== code && rating <= max / 3)) return code;
  // Stars have no zero, and are mostly fours and fives. Nor is a zero a rating if it is too rare to widen the scale.
  const areStars = max === 5 && 2 * count((rating) => rating >= 4) > others.length;
  return code === 0 && (areStars || inferScale(ratings).min > 0) ? 0 : undefined;
}

/** Finds the scale. Ratings that are a code for "not rated" become NaN, and those outside the scale are dropped. */
export function applyScale(rows: ReviewRows, given: Scale | undefined): Scale {
  const { rating } = rows.reviews;
  const exports = rows.ranges
    .filter(({ isLive }) => !isLive)
    .map(({ counter, start, end }) => ({ counter, name: counter.name, ratings: rating.subarray(start, end) }));
  for (const { counter, ratings } of exports) {
    const code = given ? (given.min > 0 ? 0 : undefined) : unratedCode(ratings);
    const coded = ratings.filter((value) => value === code).length;
    if (coded === 0) continue;
    for (const [row, value] of ratings.entries()) if (value === code) ratings[row] = Number.NaN;
    const hint = given ? "" : ` If they are ratings, pass --scale ${code}:${inferScale(ratings).max}.`;
    counter.note(coded, `ratings of ${code} are read as "not rated".${hint}`);
  }
  if (rating.every(Number.isNaN) && exports.length > 0) {
    const { name, columns } = exports[0].counter;
    const advice = "Name the right column with --column rating=NAME, or give rows that have no ratings as --events";
    throw new RevectorError("invalid", `${name} has no ratings in its column "${columns.rating}". ${advice}`);
  }
  if (!given) checkOneScale(exports);
  const { min, max } = given ?? inferScale(rating);
  const hint = given ? "" : ". If that is not the shop's scale, pass --scale MIN:MAX";
  for (let row = 0; row < rating.length; row++) {
    if (!(rating[row] < min || rating[row] > max)) continue;
    // Nobody can correct a live write in a file, so it must not stop a reindex.
    if (rows.rangeOf(row).isLive) rows.drop(row, "outside the scale");
    else rows.dropAsBad(row, "rating", `${rating[row]} is outside the scale ${min} to ${max}${hint}`);
  }
  for (const { counter } of exports) counter.check();
  return { min, max };
}

import { RevectorError } from "../../../plugin/common/errors.js";
import { lowerBound, partitionPoint } from "../../../plugin/numeric/binary-search.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import { badRowsAllowed } from "../formats/row.js";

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
export function inferScale(ratings: Float64Array): Scale {
  const sorted = ratings.slice().sort();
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
export function checkOneScale(sources: { name: string; ratings: Float64Array }[]): void {
  const large = sources.filter(({ ratings }) => ratings.length >= 30);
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

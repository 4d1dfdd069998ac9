import type { Facet } from "../api/facets.js";
import { RevectorError } from "../common/errors.js";
import { lowerBound } from "../numeric/binary-search.js";
import { topIndexes } from "../numeric/top-k.js";
import type { Catalogue } from "./catalogue.js";
import type { Column } from "./column.js";
import { NUMBER_KEYS } from "./keys.js";

const RANGES = 5;

/** How many of the items are in each bucket. An item counts once in a bucket, however many of its codes are there. */
function countItems({ starts, codes }: Column, items: Int32Array, buckets: number, bucketOf?: Int32Array): Int32Array {
  const counts = new Int32Array(buckets);
  const lastItem = new Int32Array(buckets).fill(-1);
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    for (let at = starts[item]; at < starts[item + 1]; at++) {
      const bucket = bucketOf ? bucketOf[codes[at]] : codes[at];
      if (lastItem[bucket] !== item) counts[bucket]++;
      lastItem[bucket] = item;
    }
  }
  return counts;
}

/** The quantiles of some counted numbers, each rounded as coarsely as its distance from the one before allows. */
function roundEdges(numbers: readonly number[], counts: Int32Array, min: number, max: number): number[] {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const edges: number[] = [];
  let [below, quantile] = [0, 1];
  for (let code = 0; code < counts.length; below += counts[code++]) {
    if (counts[code] === 0 || below < (quantile * total) / RANGES) continue;
    quantile = Math.floor((below * RANGES) / total) + 1;
    const previous = edges.at(-1) ?? min;
    const step = 10 ** Math.floor(Math.log10(numbers[code] - previous));
    const edge = Number((Math.round(numbers[code] / step) * step).toPrecision(15));
    if (edge > previous && edge <= max) edges.push(edge);
  }
  return edges;
}

function rangesOf(column: Column, items: Int32Array, counts: Int32Array): Pick<Facet, "min" | "max" | "ranges"> {
  // Numbers have the lowest codes.
  const numbers = column.values as number[];
  const numeric = counts.subarray(...column.codesIn(NUMBER_KEYS));
  const [min, max] = [numbers[numeric.findIndex(Boolean)], numbers[numeric.findLastIndex(Boolean)]];
  if (min === undefined) return {};
  const edges = roundEdges(numbers, numeric, min, max);
  const bucketOf = new Int32Array(counts.length).fill(edges.length + 1, numeric.length);
  edges.forEach((edge, index) => {
    bucketOf.fill(index + 1, lowerBound(numbers, edge, 0, numeric.length), numeric.length);
  });
  const inBuckets = countItems(column, items, edges.length + 2, bucketOf).subarray(0, -1);
  const ranges = Array.from(inBuckets, (count, index) => ({
    ...(index > 0 && { gte: edges[index - 1] }),
    ...(index < edges.length && { lt: edges[index] }),
    count,
  }));
  return { min, max, ranges: ranges.filter(({ count }) => count > 0) };
}

function facetOf(column: Column, items: Int32Array, limit: number): Facet {
  const counts = countItems(column, items, column.values.length);
  const distinct = counts.reduce((sum, count) => sum + Math.sign(count), 0);
  const commonest = topIndexes(counts, Math.min(limit, distinct));
  const values = Array.from(commonest, (code) => ({ value: column.values[code], count: counts[code] }));
  return { values, distinct, ...rangesOf(column, items, counts) };
}

/** Counts the values of the asked attributes over the matching items. A hidden item never counts. */
export async function countFacets(
  catalogue: Catalogue,
  matching: ArrayLike<number>,
  { facets, facetLimit }: { facets?: readonly string[]; facetLimit: number },
): Promise<Record<string, Facet> | undefined> {
  if (!facets) return undefined;
  const columns = await catalogue.columns(facets);
  const secret = facets.find((name) => !catalogue.isPublic(name));
  if (secret !== undefined) {
    const advice = "To show its values, name it with --public at a reindex.";
    throw new RevectorError("invalid", `facets: "${secret}" is not a public attribute. ${advice}`);
  }
  const listed = await catalogue.allowed({});
  const kept = new Int32Array(matching.length);
  let count = 0;
  for (let index = 0; index < kept.length; index++) if (listed[matching[index]]) kept[count++] = matching[index];
  const items = kept.subarray(0, count);
  return Object.fromEntries([...columns].map(([name, column]) => [name, facetOf(column, items, facetLimit)]));
}

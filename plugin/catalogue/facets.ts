import type { Facet } from "../api/facets.js";
import { yieldToEventLoop } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import { lowerBound, partitionPoint } from "../numeric/binary-search.js";
import { nonZeroIndexes } from "../numeric/item-set.js";
import { TopK } from "../numeric/top-k.js";
import type { Catalogue } from "./catalogue.js";
import type { Column } from "./column.js";

const RANGES = 5;
/** With more matches than this, other calls get a turn before each facet. */
const MANY_MATCHES = 20_000;

/** The values that some items have. */
interface Tally {
  /** Ascending. */
  codes: Int32Array;
  /** By code: how many of the items have it. */
  counts: Int32Array;
  /** Whether any of the items has several values. */
  hasLists: boolean;
}

function tallyOf({ soleIds, starts, ends, ids, codeOf, values }: Column, items: Int32Array): Tally {
  const counts = new Int32Array(values.length);
  let hasLists = false;
  for (let index = 0; index < items.length; index++) {
    const item = items[index];
    const sole = item < soleIds.length ? soleIds[item] : 0;
    if (sole > 0) {
      counts[codeOf[sole - 1]]++;
    } else if (sole < 0) {
      hasLists = true;
      for (let at = starts[item]; at < ends[item]; at++) counts[codeOf[ids[at]]]++;
    }
  }
  return { codes: nonZeroIndexes(counts), counts, hasLists };
}

/** The quantiles of some counted numbers, each rounded as coarsely as its distance from the one before allows. */
function roundEdges(numbers: readonly number[], { codes, counts }: Tally, min: number, max: number): number[] {
  const total = countBetween({ codes, counts }, 0, numbers.length);
  const edges: number[] = [];
  let [below, quantile] = [0, 1];
  for (let at = 0; at < codes.length; below += counts[codes[at++]]) {
    if (below < (quantile * total) / RANGES) continue;
    quantile = Math.floor((below * RANGES) / total) + 1;
    const [number, previous] = [numbers[codes[at]], edges.at(-1) ?? min];
    const step = 10 ** Math.floor(Math.log10(number - previous));
    const edge = Number((Math.round(number / step) * step).toPrecision(15));
    if (edge > previous && edge <= max) edges.push(edge);
  }
  return edges;
}

/** The sum of the counts of the codes from `from` up to `to`. */
function countBetween({ codes, counts }: Pick<Tally, "codes" | "counts">, from: number, to: number): number {
  let sum = 0;
  for (let at = lowerBound(codes, from); at < codes.length && codes[at] < to; at++) sum += counts[codes[at]];
  return sum;
}

/** How many of the items have a code from `from` up to `to`. One that has several counts once. */
function itemsBetween(column: Column, items: Int32Array, from: number, to: number): number {
  return column.itemsWith([[from, to]], column.starts.length).countAmong(items);
}

function rangesOf(column: Column, items: Int32Array, all: Tally): Pick<Facet, "min" | "max" | "ranges"> {
  // Numbers have the lowest codes.
  const numbers = column.values as number[];
  const count = partitionPoint((at) => typeof numbers[all.codes[at]] === "number", 0, all.codes.length);
  if (count === 0) return {};
  const tally = { ...all, codes: all.codes.subarray(0, count) };
  const end = tally.codes[count - 1] + 1;
  const [min, max] = [numbers[tally.codes[0]], numbers[end - 1]];
  const edges = roundEdges(numbers, tally, min, max);
  const cuts = [0, ...edges.map((edge) => lowerBound(numbers, edge, 0, end)), end];
  const ranges = cuts.slice(1).map((to, index) => ({
    ...(index > 0 && { gte: edges[index - 1] }),
    ...(index < edges.length && { lt: edges[index] }),
    count: tally.hasLists ? itemsBetween(column, items, cuts[index], to) : countBetween(tally, cuts[index], to),
  }));
  return { min, max, ranges: ranges.filter(({ count }) => count > 0) };
}

function facetOf(column: Column, items: Int32Array, limit: number): Facet {
  const tally = tallyOf(column, items);
  const { codes, counts } = tally;
  const top = new TopK(Math.min(limit, codes.length));
  // The codes ascend, so one that only ties with the last kept loses.
  for (let at = 0; at < codes.length; at++) if (counts[codes[at]] > top.floor) top.offer(codes[at], counts[codes[at]]);
  const values: Facet["values"] = [];
  for (const code of top.take().keys) values.push({ value: column.values[code], count: counts[code] });
  return { values, distinct: codes.length, ...rangesOf(column, items, tally) };
}

/** Counts the values of the asked attributes over the matching items, which are all listed. */
export async function countFacets(
  catalogue: Catalogue,
  matching: Int32Array,
  { facets, facetLimit }: { facets?: readonly string[]; facetLimit: number },
): Promise<Record<string, Facet> | undefined> {
  if (!facets) return undefined;
  const columns = await catalogue.columns(facets);
  const secret = facets.find((name) => !catalogue.isPublic(name));
  if (secret !== undefined) {
    const advice = "To show its values, name it with --public at a reindex.";
    throw new RevectorError("invalid", `facets: "${secret}" is not a public attribute. ${advice}`);
  }
  const counted: [string, Facet][] = [];
  for (const [name, column] of columns) {
    if (matching.length > MANY_MATCHES) await yieldToEventLoop();
    counted.push([name, facetOf(column, matching, facetLimit)]);
  }
  return Object.fromEntries(counted);
}

import type { estypes } from "@elastic/elasticsearch";
import type { NearestQuery, Neighbour, Space } from "../contract/store.js";
import { type Point, pointFields, pointOf, type SpaceEntry } from "./vectors.js";

/** Elasticsearch's limit on `k` and `num_candidates`. */
const MOST = 10_000;
/** How many vectors the graph search keeps in view beyond those asked for. */
const EXTRA_CANDIDATES = 150;
/** How far to look for more vectors at exactly the last distance, which might have lower keys. */
const MOST_TIES = 1_000;
/** A filter with more keys than this is costly to send, so an unfiltered search goes first if it is likely to do. */
const SHORT_FILTER = 1_000;

type Search = (request: estypes.SearchRequest) => Promise<estypes.SearchHit[]>;
type Found = Point & { distance: number };

/** Computed here, since a score is a 32-bit float that loses small distances. */
function distanceBetween(a: Float32Array, b: Float32Array, metric: Space["metric"]): number {
  let sum = 0;
  for (let axis = 0; axis < a.length; axis++) sum += metric === "cosine" ? a[axis] * b[axis] : (a[axis] - b[axis]) ** 2;
  return metric === "cosine" ? 1 - sum : Math.sqrt(sum);
}

/** The nearest keys among the points found so far. */
async function bestKeys(search: Search, entry: SpaceEntry, query: NearestQuery, found: Found[]): Promise<Neighbour[]> {
  const { count, allowed } = query;
  const passing = (point: Point): Int32Array => (allowed ? point.keys.filter((key) => allowed.has(key)) : point.keys);
  const neighbours: Neighbour[] = [];
  for (const point of found.sort((a, b) => a.distance - b.distance)) {
    const { distance, number } = point;
    if (neighbours.length >= count && distance > neighbours[count - 1].distance) break;
    let keys = passing(point);
    if (keys.length < count && point.keys.length < point.size) {
      const [hit] = await search({ query: { term: { number } }, ...pointFields(true) });
      point.keys = pointOf(hit, entry.dimensions).keys;
      keys = passing(point);
    }
    for (const key of keys.subarray(0, count)) neighbours.push({ key, distance });
  }
  return neighbours.sort((a, b) => a.distance - b.distance || a.key - b.key).slice(0, count);
}

/** Usually one search. Another follows, past the vectors already found, while there are too few keys. */
export async function nearest(search: Search, entry: SpaceEntry, query: NearestQuery): Promise<Neighbour[]> {
  const { vector, count, allowed } = query;
  if (count <= 0 || entry.distinct === 0) return [];
  const passing = allowed?.size ?? 0;
  const share = allowed ? passing / Math.max(1, allowed.itemCount) : 1;
  const likelyEnough = Math.ceil((1.5 * count + 10) / share);
  const unfilteredFirst = passing > SHORT_FILTER && likelyEnough < passing / 10;
  let keys = allowed && !unfilteredFirst ? [...allowed.items()] : undefined;
  // One more than is needed shows whether the last distance is tied.
  let k = Math.min(MOST, unfilteredFirst ? likelyEnough : count + 1);
  const found: Found[] = [];
  for (;;) {
    const filter: estypes.QueryDslQueryContainer[] = keys ? [{ terms: { keys } }] : [];
    if (found.length > 0) filter.push({ bool: { must_not: { terms: { number: found.map(({ number }) => number) } } } });
    const candidates = Math.min(MOST, k + EXTRA_CANDIDATES);
    const hits = await search({
      // As a query, not a section of its own, kNN takes one phase less.
      query: { knn: { field: entry.field, query_vector: [...vector], k, num_candidates: candidates, filter } },
      size: k,
      ...pointFields(false),
    });
    for (const point of hits.map((hit) => pointOf(hit, entry.dimensions))) {
      found.push({ ...point, distance: distanceBetween(vector, point.vector, entry.metric) });
    }
    const best = await bestKeys(search, entry, query, found);
    if (hits.length === 0 || found.length === entry.distinct || (keys && hits.length < k)) return best;
    const tied = best.at(-1)?.distance === found.at(-1)?.distance && found.length < count + MOST_TIES;
    if (best.length === count && !tied) return best;
    keys ??= allowed && [...allowed.items()];
    k = Math.min(MOST, 2 * k);
  }
}

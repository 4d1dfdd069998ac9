// The search call: finds the hits (by browsing, by all signals or in one domain), then counts, sorts, pages and explains them.

import type { Call, Result } from "../api/operations.js";
import { countFacets } from "../catalogue/facets.js";
import { scored } from "../catalogue/items.js";
import { sortItems } from "../catalogue/sort.js";
import { inSlices, yieldToEventLoop } from "../common/async.js";
import { type Hit, OVERALL, spaceOf } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { depthOf, pageOf, pinsOf } from "../merchandising/page.js";
import { ItemSet } from "../numeric/item-set.js";
import { POOL } from "./candidates.js";
import { matchingAll, matchingAny } from "./matches.js";
import { isSlow, projectQuery, type Query } from "./query.js";
import { BY_CODE, namedItems, rank } from "./rank.js";
import { Explainer, PINNED } from "./reasons.js";
import { type Affinity, byScore, personalise, ResultList, type SearchContext } from "./result-list.js";
import { queryOf } from "./search-index.js";
import { StoredIndex } from "./stored-index.js";
import { understood } from "./understood.js";

/** What each standard deviation of the user's affinity adds to a cosine, and to the log of a rank in popularity. */
const PERSONALISATION = { cosine: 0.03, rank: 0.6 };
const EXPLAINED_AT_ONCE = 25;
const EXPLAINED_AT_ONCE_IF_SLOW = 8;

interface Found {
  /** The best first, and at least those wanted. */
  hits: Hit[];
  /** On all pages. */
  matching: ItemSet;
  query: Query;
}

/** Hits in falling order, of which the first may move towards the user's taste. */
async function personalised(hits: Hit[], affinity: Affinity | undefined, strength: number): Promise<Hit[]> {
  if (!affinity || hits.length === 0) return hits;
  const pool = hits.slice(0, POOL);
  await personalise(affinity, pool, strength);
  const list = new ResultList();
  list.append(pool.sort(byScore));
  list.append(hits.slice(POOL));
  return list.hits;
}

/** An empty query: every allowed item, the most popular first. Those added since the reindex come last. */
async function browse(index: StoredIndex, { query, allowed, wanted, affinity }: SearchContext): Promise<Found> {
  const items = index.byPopularity.first(allowed, Math.max(POOL, wanted));
  const hits = items.map((item, position) => ({ item, score: 0 - Math.log1p(position) }));
  return { hits: await personalised(hits, affinity, PERSONALISATION.rank), matching: allowed.copy(), query };
}

/** The paper's retrieval: the items nearest to the query in one domain's space. */
async function searchDomain(index: StoredIndex, domain: string, space: number, context: SearchContext): Promise<Found> {
  const { query, allowed, wanted, affinity } = context;
  const hits = await index.nearest(domain, query, { count: Math.max(POOL, wanted), allowed });
  const matching = new ItemSet(allowed.itemCount);
  if (hits.length > 0) matching.addBits(index.model.members[space]).intersect(allowed);
  return { hits: await personalised(hits, affinity, PERSONALISATION.cosine), matching, query };
}

/** Sorted by price, the items with just one of the words would come first. So a sorted list needs all, if any has. */
async function narrowed(
  index: StoredIndex,
  { query, allowed }: SearchContext,
  { match, sort }: Call<"search">,
): Promise<ItemSet> {
  if (match === "any" || (!match && (!sort || query.kind === "long"))) return allowed;
  const named = namedItems(index, query, allowed).flatMap(({ items }) => items);
  const items = (await matchingAll(index, query, allowed)).add(named);
  return match || items.size > 0 ? items : allowed;
}

async function searchAll(index: StoredIndex, context: SearchContext, call: Call<"search">): Promise<Found> {
  const allowed = await narrowed(index, context, call);
  const { hits, query } = await rank(index, { ...context, allowed });
  const matching = await matchingAny(index, query, allowed);
  return { hits, query, matching: matching.add(hits.map(({ item }) => item)) };
}

/** Ties go by relevance. An item that is not among the best by relevance has the score of the last that is. */
async function sortedHits(view: View, { hits, matching }: Found, call: Call<"search">): Promise<Hit[]> {
  const best = new Map(hits.slice(0, POOL).map((hit) => [hit.item, hit]));
  const rest = matching.copy();
  for (const item of best.keys()) rest.set(item, false);
  const others = rest.items();
  const items = new Int32Array(best.size + others.length);
  items.set([...best.keys()]);
  items.set(others, best.size);
  const sorted = await sortItems(view.catalogue, items, call.sort ?? []);
  return Array.from(
    sorted.subarray(0, depthOf(call)),
    (item) => best.get(item) ?? { item, score: hits[best.size - 1].score },
  );
}

function whyEmpty({ query, matching }: Found, space: number): string {
  if (matching.size > 0) return "The offset is past the last match.";
  if (!query.text.trim()) return "No item passes the rules.";
  if (query.keywords.every(({ variants }) => variants.length === 0)) return "No word of the query is known.";
  if (space !== OVERALL && !projectQuery(query, space)) return "No word of the query is known in this domain.";
  return "No item that matches the query passes the rules.";
}

/** `affinityOf` personalises the order. It is passed in, since recommendations build on search. */
export async function search(
  view: View,
  call: Call<"search">,
  affinityOf: (view: View, user: string) => Promise<Affinity>,
): Promise<Result<"search">> {
  const { domain, user, sort } = call;
  const space = spaceOf(view.generation.manifest, domain);
  const index = await StoredIndex.of(view);
  const [asked, allowed, affinity] = await Promise.all([
    queryOf(index, call.query),
    view.catalogue.passing(call),
    user === undefined ? undefined : affinityOf(view, user),
  ]);
  if (isSlow(asked)) await yieldToEventLoop();
  const context = { query: asked, allowed, wanted: sort ? POOL : depthOf(call), affinity };
  const isEmpty = !asked.text.trim();
  let found: Found;
  if (isEmpty) found = await browse(index, context);
  else if (domain === undefined) found = await searchAll(index, context, call);
  else found = await searchDomain(index, domain, space, context);

  const order = sort ? await sortedHits(view, found, call) : found.hits;
  // A boost changes relevance, which a sorted list does not go by.
  const paging = sort ? { ...call, boost: undefined } : call;
  const page = await pageOf(view.catalogue, order, paging, (item) => ({ item, domain: PINNED }));
  found.matching.add((await pinsOf(view.catalogue, call)).map(({ item }) => item));
  const facets = call.facets && (await countFacets(view.catalogue, found.matching.items(), call));
  const rest = {
    total: found.matching.size,
    ...(facets && { facets }),
    understood: understood(asked, found.hits[0]?.domain === BY_CODE),
  };
  if (page.length === 0) return { items: [], ...rest, note: whyEmpty(found, space) };

  const shown = await view.catalogue.show(page.map(({ item }) => item));
  const items = page.map(({ score }, at) => scored(shown[at], score));
  if (!call.explain || isEmpty) return { items, ...rest };
  if (isSlow(asked)) await yieldToEventLoop();
  // Hits that no postings found may lie beyond the strongest.
  const query =
    sort || call.pin || domain !== undefined
      ? { ...asked, clauses: await index.withFullPostings(asked.clauses) }
      : found.query;
  const slice = isSlow(asked) ? EXPLAINED_AT_ONCE_IF_SLOW : EXPLAINED_AT_ONCE;
  const explainer = new Explainer(view, index, query, call);
  const why = await inSlices(page.length, slice, (start, end) => explainer.reasons(page.slice(start, end)));
  return { items: items.map((entry, at) => Object.assign(entry, { reason: why[at] })), ...rest };
}

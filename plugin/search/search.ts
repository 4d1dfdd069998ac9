import type { Call, Result } from "../api/operations.js";
import { scored } from "../catalogue/items.js";
import { inSlices, yieldToEventLoop } from "../common/async.js";
import { type Hit, OVERALL, spaceOf } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { POOL } from "./candidates.js";
import { StoredIndex } from "./look-up.js";
import { isLong, projectQuery, type Query } from "./query.js";
import { rank } from "./rank.js";
import { reasons } from "./reasons.js";
import { type Affinity, byScore, personalise, ResultList, type SearchContext } from "./result-list.js";
import { queryOf, type SearchIndex } from "./search-index.js";

/** In cosine for each standard deviation of the user's affinity. */
const PERSONALISATION = 0.03;
const EXPLAINED_AT_ONCE = 25;
const EXPLAINED_AT_ONCE_IF_LONG = 8;

/** The paper's retrieval: the items nearest to the query in one domain's space. */
async function searchDomain(
  index: SearchIndex,
  domain: string,
  context: SearchContext,
): Promise<{ hits: Hit[]; query: Query }> {
  const { query, allowed, wanted, affinity } = context;
  const near = await index.nearest(domain, query, { count: Math.max(POOL, wanted), allowed });
  const pool = near.slice(0, POOL);
  if (affinity) await personalise(affinity, pool, PERSONALISATION);
  const listing = new ResultList(wanted);
  listing.append(pool.sort(byScore));
  listing.append(near.slice(POOL));
  return { hits: listing.hits, query };
}

function whyEmpty(query: Query, space: number, matches: number): string {
  if (matches > 0) return "The offset is past the last match.";
  if (query.clauses.length === 0) return "No word of the query is known.";
  if (space !== OVERALL && !projectQuery(query, space)) return "No word of the query is known in this domain.";
  return "No item that matches the query passes the rules.";
}

/** `affinityOf` personalises the order. It is passed in, since recommendations build on search. */
export async function search(
  view: View,
  call: Call<"search">,
  affinityOf: (view: View, user: string) => Promise<Affinity>,
): Promise<Result<"search">> {
  const { domain, user, offset, limit, explain } = call;
  const space = spaceOf(view.generation.manifest, domain);
  const index = await StoredIndex.of(view);
  const [asked, allowed, affinity] = await Promise.all([
    queryOf(index, call.query),
    view.catalogue.allowed(call),
    user === undefined ? undefined : affinityOf(view, user),
  ]);
  if (isLong(asked)) await yieldToEventLoop();
  const context = { query: asked, allowed, wanted: offset + limit, affinity };
  const { hits, query } = await (domain === undefined ? rank(index, context) : searchDomain(index, domain, context));
  const page = hits.slice(offset);
  if (page.length === 0) return { items: [], note: whyEmpty(query, space, hits.length) };
  if (isLong(asked)) await yieldToEventLoop();
  const slice = isLong(asked) ? EXPLAINED_AT_ONCE_IF_LONG : EXPLAINED_AT_ONCE;
  const items = page.map(({ item }) => item);
  const [shown, why] = await Promise.all([
    view.catalogue.show(items),
    explain && inSlices(page.length, slice, (start, end) => reasons(view, query, page.slice(start, end), domain)),
  ]);
  const listed = page.map(({ score }, index) => scored(shown[index], score));
  return { items: why ? listed.map((entry, index) => Object.assign(entry, { reason: why[index] })) : listed };
}

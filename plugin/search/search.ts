import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { scored } from "../catalogue/scored.js";
import { OVERALL, spaceOf } from "../domains/model.js";
import { type Hit, nearestToQuery } from "../domains/nearest.js";
import { giveWay, inSlices } from "../slices.js";
import type { View } from "../view.js";
import { POOL } from "./candidates.js";
import { searchFused } from "./fused.js";
import { type Asking, byScore, Listing } from "./listing.js";
import { readQuery } from "./look-up.js";
import { isLong, projectQuery, type Query } from "./query.js";
import { reasons } from "./reasons.js";
import { leanToTaste } from "./taste.js";

/** In cosine for each deviation. */
const TASTE = 0.03;
const EXPLAINED_AT_ONCE = 25;
const EXPLAINED_AT_ONCE_IF_LONG = 8;

/** The paper's retrieval: the items nearest to the query in one domain's space. */
async function searchDomain(view: View, space: number, asking: Asking): Promise<{ hits: Hit[]; query: Query }> {
  const { query, allowed, wanted, profile } = asking;
  const near = await nearestToQuery(view, space, query, { count: Math.max(POOL, wanted), allowed });
  const pool = near.slice(0, POOL);
  if (profile) await leanToTaste(view, profile, pool, TASTE);
  const listing = new Listing(wanted);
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

export async function search(view: View, request: Request<"search">): Promise<Result<"search">> {
  const { domain, user, offset, limit, explain } = request;
  const space = spaceOf(view.generation.manifest, domain);
  const [asked, allowed, profile] = await Promise.all([
    readQuery(view, request.query),
    view.catalogue.allowed(request),
    user === undefined ? undefined : view.profileOf({ user }),
  ]);
  if (isLong(asked)) await giveWay();
  const asking = { query: asked, allowed, wanted: offset + limit, profile };
  const { hits, query } = await (space === OVERALL ? searchFused(view, asking) : searchDomain(view, space, asking));
  const page = hits.slice(offset);
  if (page.length === 0) return { items: [], note: whyEmpty(query, space, hits.length) };
  if (isLong(asked)) await giveWay();
  const slice = isLong(asked) ? EXPLAINED_AT_ONCE_IF_LONG : EXPLAINED_AT_ONCE;
  const items = page.map(({ item }) => item);
  const [shown, why] = await Promise.all([
    view.catalogue.show(items),
    explain && inSlices(page.length, slice, (start, end) => reasons(view, query, page.slice(start, end), domain)),
  ]);
  const listed = page.map(({ score }, place) => scored(shown[place], score));
  return { items: why ? listed.map((entry, place) => Object.assign(entry, { reason: why[place] })) : listed };
}

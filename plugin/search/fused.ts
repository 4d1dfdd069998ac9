import { yieldToEventLoop } from "../common/async.js";
import type { Hit } from "../domains/spaces.js";
import type { View } from "../live/view.js";
import { type Candidates, gather, majorClauses, POOL } from "./candidates.js";
import { DESCRIPTION, REVIEW, TEXT_FIELDS, TITLE } from "./fields.js";
import { inFull, nearestToQuery } from "./look-up.js";
import { meaningScores, meaningSignals } from "./meaning.js";
import { DENSE_FEATURES, loadSearch, type SearchModel } from "./model.js";
import { type Clause, isLong, type Query } from "./query.js";
import { byScore, leanToTaste, ResultList, type SearchContext } from "./result-list.js";
import { Rewritten } from "./rewritten.js";
import { itemsTitled, mentionsIn, titleHashes } from "./titles.js";

/** In log odds for each deviation. */
const TASTE = 0.6;
/** The least cosine at which an item with none of the query's words is listed. */
const RELATED = 0.5;

function hitsOf({ keys, scores }: Candidates): Hit[] {
  const hits: Hit[] = [];
  for (let index = 0; index < keys.length; index++) hits.push({ item: keys[index], score: scores[index] });
  return hits;
}

/** The candidates with the dense signals and the user's taste added, best first. */
async function refine(
  view: View,
  model: SearchModel,
  { query, affinity }: SearchContext,
  pool: Candidates,
): Promise<Hit[]> {
  const hits = hitsOf(pool);
  if (hits.length === 0) return hits;
  if (isLong(query)) await yieldToEventLoop();
  const mentions = mentionsIn(query, model.titles);
  const [portraits] = await Promise.all([
    view.generation.read(
      DENSE_FEATURES,
      [...hits, ...mentions].map(({ item }) => item),
    ),
    affinity && leanToTaste(affinity, hits, TASTE),
  ]);
  if (isLong(query)) await yieldToEventLoop();
  const added = meaningScores(meaningSignals(query, mentions, pool.keys, portraits), model.weights.meaning, portraits);
  for (let index = 0; index < hits.length; index++) hits[index].score += added[index];
  return hits.sort(byScore);
}

/** The items whose title is the query, the more exact first, scored above all of `ranked`. */
function exactTitles(view: View, model: SearchModel, { query, allowed }: SearchContext, ranked: Hit[]): Hit[] {
  const hashes = titleHashes(query.text, query.words);
  const rewritten = Rewritten.of(view, model);
  return itemsTitled(model.titles, hashes).flatMap((stored, tier) => {
    const items = new Set(rewritten?.titled(hashes[tier], stored) ?? stored);
    if (items.size === 0) return [];
    const score = (ranked[0]?.score ?? 0) + hashes.length - tier;
    const inOrder = [...ranked.map(({ item }) => item).filter((item) => items.has(item)), ...items];
    return inOrder.filter((item) => allowed[item]).map((item) => ({ item, score, domain: TEXT_FIELDS[TITLE] }));
  });
}

/** Items that reviews or descriptions place close to the query, for when too few have its words. */
async function related(view: View, { query, allowed, wanted }: SearchContext): Promise<Hit[]> {
  const found = await Promise.all(
    [TEXT_FIELDS[DESCRIPTION], TEXT_FIELDS[REVIEW]].map(async (domain) => {
      const space = view.generation.manifest.domains.findIndex(({ name }) => name === domain);
      const near = space < 0 ? [] : await nearestToQuery(view, space, query, { count: wanted, allowed });
      return near.map((hit) => ({ ...hit, domain }));
    }),
  );
  return found
    .flat()
    .filter(({ item, score }) => score >= RELATED && !view.catalogue.rewritten.has(item))
    .sort(byScore);
}

/**
 * The best hits by all signals, and the query with the postings that found them. The strongest postings of the main
 * words do for most requests; each further step runs only while the list is short.
 */
export async function searchFused(view: View, asking: SearchContext): Promise<{ hits: Hit[]; query: Query }> {
  const { allowed, wanted } = asking;
  const model = await view.generation.once(loadSearch);
  const best = (clauses: Clause[], count: number): Candidates => gather(clauses, model.priors, allowed, count);
  let { query } = asking;
  const major = majorClauses(query.clauses);
  let pool = best(major, POOL);
  // Under a narrow filter, the strongest postings of all items say little about the best of those that pass.
  if (pool.keys.length < POOL && major.some(({ term }) => term.full !== undefined)) {
    query = await inFull(view, asking.query);
    pool = best(majorClauses(query.clauses), POOL);
  }
  const ranked = await refine(view, model, asking, pool);
  if (isLong(query)) await yieldToEventLoop();
  const listing = new ResultList(wanted);
  listing.append(exactTitles(view, model, asking, ranked));
  listing.append(ranked);
  if (!listing.full && pool.keys.length < POOL && major.length < query.clauses.length) {
    listing.append(await refine(view, model, asking, best(query.clauses, POOL)));
  }
  if (!listing.full) {
    query = await inFull(view, asking.query);
    if (isLong(query)) await yieldToEventLoop();
    listing.append(hitsOf(best(query.clauses, wanted)));
  }
  if (!listing.full) listing.append(await related(view, asking));
  return { hits: listing.hits, query };
}

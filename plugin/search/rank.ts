// Ranks items for a query. The inverted index gives the best candidates by their words, and dense signals rerank them.
// Exact titles go before those; weaker matches and items that are only near in meaning follow while the list is short.

import { yieldToEventLoop } from "../common/async.js";
import type { Hit } from "../domains/spaces.js";
import { type Candidates, majorClauses, POOL, retrieve } from "./candidates.js";
import { denseScores, denseSignals } from "./dense-signals.js";
import { DESCRIPTION, REVIEW, TEXT_FIELDS, TITLE } from "./fields.js";
import { type Clause, isLong, type Query } from "./query.js";
import { byScore, personalise, ResultList, type SearchContext } from "./result-list.js";
import type { SearchIndex } from "./search-index.js";
import { mentionsIn, titleHashes } from "./titles.js";

/** In log odds for each standard deviation of the user's affinity. */
const PERSONALISATION = 0.6;
/** The least cosine at which an item with none of the query's words is listed. */
const RELATED = 0.5;

function hitsOf({ keys, scores }: Candidates): Hit[] {
  const hits: Hit[] = [];
  for (let index = 0; index < keys.length; index++) hits.push({ item: keys[index], score: scores[index] });
  return hits;
}

/** The candidates with the dense signals and the user's affinity added, best first. */
async function rerank(index: SearchIndex, { query, affinity }: SearchContext, pool: Candidates): Promise<Hit[]> {
  const { titles, weights } = index.model;
  const hits = hitsOf(pool);
  if (hits.length === 0) return hits;
  if (isLong(query)) await yieldToEventLoop();
  const mentions = mentionsIn(query, titles);
  const [features] = await Promise.all([
    index.denseFeatures([...hits, ...mentions].map(({ item }) => item)),
    affinity && personalise(affinity, hits, PERSONALISATION),
  ]);
  if (isLong(query)) await yieldToEventLoop();
  const added = denseScores(denseSignals(query, mentions, pool.keys, features), weights.dense, features);
  for (let at = 0; at < hits.length; at++) hits[at].score += added[at];
  return hits.sort(byScore);
}

/** The items whose title is the query, the more exact first, scored above all of `ranked`. */
function exactTitles(index: SearchIndex, { query, allowed }: SearchContext, ranked: Hit[]): Hit[] {
  const hashes = titleHashes(query.text, query.words);
  return hashes.flatMap((hash, tier) => {
    const items = new Set(index.titled(hash));
    if (items.size === 0) return [];
    const score = (ranked[0]?.score ?? 0) + hashes.length - tier;
    const inOrder = [...ranked.map(({ item }) => item).filter((item) => items.has(item)), ...items];
    return inOrder.filter((item) => allowed[item]).map((item) => ({ item, score, domain: TEXT_FIELDS[TITLE] }));
  });
}

/** Items that reviews or descriptions place close to the query, for when too few have its words. */
async function related(index: SearchIndex, { query, allowed, wanted }: SearchContext): Promise<Hit[]> {
  const found = await Promise.all(
    [TEXT_FIELDS[DESCRIPTION], TEXT_FIELDS[REVIEW]].map(async (domain) =>
      (await index.nearest(domain, query, { count: wanted, allowed })).map((hit) => ({ ...hit, domain })),
    ),
  );
  return found
    .flat()
    .filter(({ item, score }) => score >= RELATED && !index.isRewritten(item))
    .sort(byScore);
}

/** The best hits, and the query with the postings that found them. */
export async function rank(index: SearchIndex, context: SearchContext): Promise<{ hits: Hit[]; query: Query }> {
  const { query, allowed, wanted } = context;
  const best = (clauses: Clause[], count: number): Candidates => retrieve(clauses, index.model.priors, allowed, count);
  let { clauses } = query;
  const major = majorClauses(clauses);
  let pool = best(major, POOL);
  // Under a narrow filter, the strongest postings of all items say little about the best of those that pass.
  if (pool.keys.length < POOL && major.some(({ term }) => term.full !== undefined)) {
    clauses = await index.withFullPostings(query.clauses);
    pool = best(majorClauses(clauses), POOL);
  }
  const ranked = await rerank(index, context, pool);
  if (isLong(query)) await yieldToEventLoop();
  const list = new ResultList(wanted);
  list.append(exactTitles(index, context, ranked));
  list.append(ranked);
  if (!list.full && pool.keys.length < POOL && major.length < clauses.length) {
    list.append(await rerank(index, context, best(clauses, POOL)));
  }
  if (!list.full) {
    clauses = await index.withFullPostings(query.clauses);
    if (isLong(query)) await yieldToEventLoop();
    list.append(hitsOf(best(clauses, wanted)));
  }
  if (!list.full) list.append(await related(index, context));
  return { hits: list.hits, query: { ...query, clauses } };
}

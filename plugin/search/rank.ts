// Ranks items for a query. Postings give the best candidates, and the signals of titles and vectors rerank them. Items
// that the query names go before those. The other matches follow, and then a few that are only near in meaning.

import { yieldToEventLoop } from "../common/async.js";
import type { Hit } from "../domains/spaces.js";
import type { ItemSet } from "../numeric/item-set.js";
import { POOL, retrieve, withMajorClauses } from "./candidates.js";
import { needsVectors, weighsMentions } from "./dense-signals.js";
import { DESCRIPTION, REVIEW, TEXT_FIELDS, TITLE } from "./fields.js";
import { codeHashes, mentionsIn, titleHashes } from "./names.js";
import { isSlow, type Query } from "./query.js";
import { byScore, personalise, ResultList, type SearchContext } from "./result-list.js";
import type { SearchIndex } from "./search-index.js";
import { FIRST_RERANKED, TITLE_SIGNALS, TitleMatcher } from "./title-signals.js";

/** In log odds for each standard deviation of the user's affinity. */
const PERSONALISATION = 0.6;
/** Where fewer items have a word of the query, it is filled up to so many with others, down to this cosine. */
const RELATED = { count: 10, cosine: 0.5 };
/** The sentence encoder offers so many items, down to this cosine: as a long query's candidates, or as related items. */
export const ENCODED_CANDIDATES = 30;
const ENCODED_COSINE = 0.3;
/** Picking more hits than this takes long enough to yield afterwards. */
const DEEP = 1_000;
/** The `domain` of a hit whose id, SKU or barcode is the query. */
export const BY_CODE = "id";

const titleSignals = new Float32Array(TITLE_SIGNALS.length);

function addTitleScores({ model, lexicon }: SearchIndex, query: Query, hits: Hit[]): void {
  const matcher = new TitleMatcher(query, lexicon.titles);
  if (matcher.isEmpty) return;
  const weights = model.weights.short.title;
  for (const hit of hits) {
    matcher.signals(hit.item, titleSignals, 0);
    for (let signal = FIRST_RERANKED; signal < weights.length; signal++)
      hit.score += weights[signal] * titleSignals[signal];
  }
}

function addDenseScores({ model, dense }: SearchIndex, query: Query, hits: Hit[]): Promise<void> {
  const weights = model.weights[query.kind].dense;
  return dense.addScores(query, weighsMentions(weights) ? mentionsIn(query, model.names) : [], hits, weights);
}

async function addEncoderScores({ encoder, model }: SearchIndex, { kind, vector }: Query, hits: Hit[]): Promise<void> {
  const items = hits.map(({ item }) => item);
  const signals = vector && (await encoder?.signals(vector, items));
  signals?.forEach((own, at) => {
    for (const [signal, weight] of model.weights[kind].encoder.entries()) hits[at].score += weight * own[signal];
  });
}

/** The candidates with the remaining signals and the user's affinity added, best first. */
async function rerank(index: SearchIndex, { query, affinity }: SearchContext, hits: Hit[]): Promise<Hit[]> {
  if (hits.length === 0) return hits;
  if (isSlow(query)) await yieldToEventLoop();
  if (query.kind === "short") addTitleScores(index, query, hits);
  // One after the other, so that a sum never depends on which read came back first.
  if (needsVectors(query, index.model.weights[query.kind].dense)) await addDenseScores(index, query, hits);
  if (index.encoder) await addEncoderScores(index, query, hits);
  if (affinity) await personalise(affinity, hits, PERSONALISATION);
  return hits.sort(byScore);
}

/** The allowed items whose code or title is the query, in tiers from the most exact. */
export function namedItems(index: SearchIndex, query: Query, allowed: ItemSet): { items: number[]; domain: string }[] {
  // As in "sku 514416": a code that is no word of the shop. "Calendar 2031" does not ask for item 2031.
  const isCode = (word: string): boolean => /\d/.test(word) && word.length >= (/\D/.test(word) ? 4 : 6);
  const strays = query.keywords.filter(({ word, isKnown }) => !isKnown && isCode(word));
  const codes = [...codeHashes(query.text, query.words), ...strays.flatMap(({ word }) => codeHashes(word, [word]))];
  return [...codes, ...titleHashes(query.text, query.words)]
    .map((hash, tier) => ({
      items: index.named(hash).filter((item) => allowed.has(item)),
      domain: tier < codes.length ? BY_CODE : TEXT_FIELDS[TITLE],
    }))
    .filter(({ items }) => items.length > 0);
}

/** The named items, scored above all of `ranked`. */
function named(index: SearchIndex, { query, allowed }: SearchContext, ranked: Hit[]): Hit[] {
  return namedItems(index, query, allowed).flatMap(({ items, domain }, tier, { length }) => {
    const score = (ranked[0]?.score ?? 0) + length - tier;
    const inOrder = [...ranked.map(({ item }) => item).filter((item) => items.includes(item)), ...items];
    return inOrder.map((item) => ({ item, score, domain }));
  });
}

async function nearByEncoder({ encoder }: SearchIndex, { query, allowed }: SearchContext): Promise<Hit[]> {
  const near = query.vector && (await encoder?.nearest(query.vector, { count: ENCODED_CANDIDATES, allowed }));
  return near?.filter(({ score }) => score >= ENCODED_COSINE) ?? [];
}

/** Items that the sentence encoder, or else reviews or descriptions, place close to the query. */
async function related(index: SearchIndex, context: SearchContext): Promise<Hit[]> {
  if (index.encoder) return nearByEncoder(index, context);
  const { query, allowed } = context;
  const found = await Promise.all(
    [TEXT_FIELDS[DESCRIPTION], TEXT_FIELDS[REVIEW]].map(async (domain) =>
      (await index.nearest(domain, query, { count: RELATED.count, allowed })).map((hit) => ({ ...hit, domain })),
    ),
  );
  return found
    .flat()
    .filter(({ item, score }) => score >= RELATED.cosine && !index.isStale(item))
    .sort(byScore);
}

/**
 * At least the wanted hits where there are so many, and among them every hit that has no word of the query. The query
 * comes back with the postings that found them.
 */
export async function rank(index: SearchIndex, context: SearchContext): Promise<{ hits: Hit[]; query: Query }> {
  const { allowed, wanted } = context;
  const near = index.encoder && context.query.kind === "long" ? await nearByEncoder(index, context) : [];
  const also = near.map(({ item }) => item);
  const best = (query: Query, count: number): Promise<Hit[]> => retrieve(index.model, query, allowed, count, also);
  const inFull = async (): Promise<Query> => ({
    ...query,
    clauses: await index.withFullPostings(context.query.clauses),
  });
  let { query } = context;
  const major = withMajorClauses(query);
  let pool = await best(major, POOL);
  // Under a narrow filter, the strongest postings of all items say little about the best of those that pass.
  if (pool.length < POOL && major.clauses.some(({ term }) => term.full !== undefined)) {
    query = await inFull();
    pool = await best(withMajorClauses(query), POOL);
  }
  const ranked = await rerank(index, context, pool);
  if (isSlow(query)) await yieldToEventLoop();
  const needed = Math.max(wanted, RELATED.count);
  const list = new ResultList();
  list.append(named(index, context, ranked));
  // A long query's candidates may lack its words, and `total` counts them. Of the others, the page needs only its own.
  list.append(ranked, also.length > 0 ? undefined : needed);
  const hasAll = pool.length < POOL && major.clauses.length === query.clauses.length;
  if (!hasAll && list.hits.length < needed) {
    query = await inFull();
    if (pool.length < POOL) list.append(await rerank(index, context, await best(query, POOL)));
    if (isSlow(query)) await yieldToEventLoop();
    const deeper = await best(query, needed);
    if (needed > DEEP) await yieldToEventLoop();
    list.append(deeper);
  }
  if (list.hits.length < RELATED.count) list.append(await related(index, context), RELATED.count);
  return { hits: list.hits, query };
}

// Picks the passage that explains an item to a customer. The review that they would write is expected to be what
// people say of the item plus what they tend to say themselves, and the passage nearest to that is quoted.
import type { Quote, QuotedReview } from "../api/explain.js";
import { inSlices } from "../common/async.js";
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { topIndexes } from "../numeric/top-k.js";
import type { StoredReview } from "../stores/contract/store.js";
import { languageDetector } from "../text/language.js";
import { type Customer, interestsOf } from "./interests.js";
import { loadPassageReader, type Passage, type PassageReader } from "./reader.js";
import { quotedText, shownReview, type Written } from "./sentences.js";
import { ITEM_PASSAGES, type ItemPassages } from "./tables.js";
import { NO_TERMS, type Weighted } from "./term-vectors.js";

/** How many items are explained before other calls get a turn. */
const ITEMS_AT_ONCE = 50;
/** Of an item's live reviews, only so many of the latest are quoted before the next reindex. */
const LATEST_LIVE = 30;
/** Against the item and the user, who each weigh about 1 and have shorter vectors. */
const QUERY_WEIGHT = 1;
/** What a passage that praises nothing loses, as a cosine. It is not quoted at all unless its score stays positive. */
const NEUTRAL_PENALTY = 0.07;
/** Two quotes that open with so many of the same characters are one. */
const SAME_OPENING = 40;

export interface QuoteCall extends Customer {
  /** Only passages that hold one of its words are quoted. */
  query?: string;
  /** An ISO 639-1 code. */
  language?: string;
}

export interface Quoted {
  review: QuotedReview;
  quote: Quote;
}

/** A passage's score before the user is known. `centrality` is its dot product with the mean of the item's reviews. */
export function priorOf({ model }: PassageReader, centrality: number, { praises }: Passage): number {
  return model.weights.item * Math.max(0, centrality) - (praises ? 0 : NEUTRAL_PENALTY);
}

/** A review as an answer shows it: no author, no contact details. */
export function toQuoted(review: StoredReview, distance: number): QuotedReview {
  const { title, text } = shownReview(review);
  return { id: review.id, item: review.item, title, text, rating: ratingOf(review), distance };
}

/** Undefined for a review without one. */
export function ratingOf({ rating }: { rating?: number }): number | undefined {
  return Number.isFinite(rating) ? rating : undefined;
}

/** Passages of live reviews, whose `numbers` are indexes of `reviews`. */
type Source = Omit<ItemPassages, "topics"> & { reviews?: readonly LiveReview[] };

const liveSources = new WeakMap<readonly LiveReview[], Source>();

function liveSource(reader: PassageReader, all: readonly LiveReview[], stored?: ItemPassages): Source {
  let source = liveSources.get(all);
  if (source) return source;
  const reviews = all.slice(-LATEST_LIVE);
  const passages = reviews.flatMap((review, number) => reader.passagesOf(review).map((each) => ({ ...each, number })));
  const content = reader.space.rowsOf(passages.map(({ terms }) => terms));
  const centralities = reader.space.dots(content, stored?.topics ?? NO_TERMS);
  source = {
    reviews,
    content,
    numbers: Int32Array.from(passages, ({ number }) => number),
    starts: Uint16Array.from(passages, ({ start }) => start),
    ends: Uint16Array.from(passages, ({ end }) => end),
    priors: Float32Array.from(passages, (passage, index) => priorOf(reader, centralities[index], passage)),
  };
  liveSources.set(all, source);
  return source;
}

interface Candidate {
  source: Source;
  index: number;
  score: number;
}

/** The passages of one item with their scores. −∞ marks one that is out of the question, or has been tried. */
type Scored = { source: Source; scores: number[] }[];

/** Takes the best few of each source that are left. */
function takeBest(scored: Scored, count: number): Candidate[] {
  const taken: Candidate[] = [];
  for (const { source, scores } of scored) {
    for (const index of count === 1 ? argmax(scores) : topIndexes(scores, count)) {
      taken.push({ source, index, score: scores[index] });
      scores[index] = Number.NEGATIVE_INFINITY;
    }
  }
  return taken.sort((a, b) => b.score - a.score);
}

/** Nearly every item needs only its best passage, and a heap would cost more than all the rest. */
function argmax(scores: readonly number[]): number[] {
  let best = 0;
  for (let index = 1; index < scores.length; index++) if (scores[index] > scores[best]) best = index;
  return scores[best] > Number.NEGATIVE_INFINITY ? [best] : [];
}

function scorePassages(reader: PassageReader, sources: Source[][], user: Weighted[], query?: string): Scored[] {
  const { space, model } = reader;
  const scored = space.towards(user, (dots) =>
    sources.map((own) =>
      own.map((source) => {
        const scores = dots(source.content);
        for (let at = 0; at < scores.length; at++) scores[at] = source.priors[at] + model.weights.user * scores[at];
        return { source, scores };
      }),
    ),
  );
  if (query === undefined) return scored;
  const asked = space.rowsOf([reader.formsOf(query)]);
  space.towards([[space.mean(asked, [0], 0), QUERY_WEIGHT]], (dots) => {
    for (const { source, scores } of scored.flat()) {
      for (const [at, match] of dots(source.content).entries()) scores[at] += match || Number.NEGATIVE_INFINITY;
    }
  });
  return scored;
}

/** What two quotes share if they count as the same. */
export function openingOf(quote: string): string {
  return quote.slice(0, SAME_OPENING).toLowerCase();
}

const languages = new WeakMap<Written, string>();

/** Tells whether a review is in a language. One too short to tell is taken to be in the shop's. */
export async function languageFilter(reader: PassageReader, language?: string): Promise<(review: Written) => boolean> {
  if (language === undefined) return () => true;
  const languageOf = await languageDetector();
  return (review) => {
    if (!languages.has(review)) languages.set(review, languageOf(quotedText(review)) ?? reader.model.language);
    return languages.get(review) === language;
  };
}

/** Gives each item its best passage that `accept` takes. The reviews of all items are read together, a few at a time. */
async function firstAccepted(
  view: View,
  scored: Scored[],
  accept: (review: StoredReview, candidate: Candidate) => Quoted | undefined,
): Promise<(Quoted | undefined)[]> {
  const quotes = new Array<Quoted | undefined>(scored.length).fill(undefined);
  for (let open = [...scored.keys()], count = 1; open.length > 0; count *= 4) {
    const candidates = open.map((position) => takeBest(scored[position], count));
    const numbers: number[] = [];
    for (const own of candidates)
      for (const { source, index } of own) if (!source.reviews) numbers.push(source.numbers[index]);
    const stored = await view.reviews(numbers);
    let next = 0;
    open = open.filter((position, at) => {
      for (const candidate of candidates[at]) {
        const { reviews, numbers: own } = candidate.source;
        const review = reviews ? reviews[own[candidate.index]] : stored[next++];
        quotes[position] ??= review && accept(review, candidate);
      }
      return !quotes[position] && candidates[at].length > 0;
    });
  }
  return quotes;
}

/** A quote for each item that has a passage worth showing, and never the same one twice. */
export async function quoteItems(
  view: View,
  call: QuoteCall,
  items: readonly number[],
): Promise<(Quoted | undefined)[]> {
  const { generation, live, catalogue } = view;
  const reader = await generation.once(loadPassageReader);
  const [{ parts, author }, isInLanguage] = await Promise.all([
    interestsOf(view, reader, call),
    languageFilter(reader, call.language),
  ]);
  const openings = new Set<string>();
  const accept = (review: StoredReview, { source, index, score }: Candidate): Quoted | undefined => {
    if ((author !== undefined && review.author === author) || !isInLanguage(review)) return undefined;
    // The word lists cannot tell praise in a language that is foreign to the shop.
    if (score < 0 && (call.language ?? reader.model.language) === reader.model.language) return undefined;
    const text = quotedText(review).slice(source.starts[index], source.ends[index]);
    if (openings.size === openings.add(openingOf(text)).size) return undefined;
    return { review: toQuoted(review, Math.max(0, 1 - score)), quote: { text, rating: ratingOf(review) } };
  };
  return inSlices(items.length, ITEMS_AT_ONCE, async (start, end) => {
    const rows = await generation.read(ITEM_PASSAGES, items.slice(start, end));
    const sources = rows.map((row, index) => {
      const written = live.isEmpty ? [] : live.ofItem(catalogue.idOf(items[start + index]));
      const own: Source[] = row ? [row] : [];
      return written.length > 0 ? [...own, liveSource(reader, written, row)] : own;
    });
    return firstAccepted(view, scorePassages(reader, sources, parts, call.query), accept);
  });
}

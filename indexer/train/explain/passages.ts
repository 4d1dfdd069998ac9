// Chooses the passages that are stored for each item: those that anybody would be quoted, and for each thing that its
// reviewers talk about, the one that a customer with that concern would be.
import { priorOf } from "../../../plugin/explain/quotes.js";
import { PassageReader } from "../../../plugin/explain/reader.js";
import type { Span } from "../../../plugin/explain/sentences.js";
import {
  type ExplainModel,
  ITEM_PASSAGES,
  type ItemPassages,
  MEAN_SHRINKAGE,
  STORED_TERMS,
} from "../../../plugin/explain/tables.js";
import { type SparseVector, termsAt } from "../../../plugin/explain/term-vectors.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import type { TableRow } from "../../../plugin/stores/contract/store.js";
import { defineTask } from "../../workers/task.js";
import { type ReviewData, reviewTextAt } from "./model.js";
import { evenlySpaced } from "./terms.js";

/** Of a bestseller's reviews, so many are read. */
const MOST_REVIEWS = 300;
/** An item keeps so many passages for each review, between the fewest and the most. */
const KEPT = { perReview: 3, fewest: 12, most: 96 };
/** So many of those are the best for anybody, each from another review, so that some outlast deletions. */
const GENERAL = 8;
/** About the weight of its main term in the vector of a user with one concern. */
const CONCERN = 0.25;

interface Candidate {
  terms: number[];
  span: Span;
  number: number;
  prior: number;
}

/** The terms of the item's mean that several reviews hold, the heaviest first, then the others. */
function rankTerms(mean: SparseVector, rows: number[], { content }: ReviewData): { order: number[]; shared: number } {
  const reviews = new Map<number, number>();
  for (const row of rows)
    for (const term of new Set(termsAt(content, row))) reviews.set(term, (reviews.get(term) ?? 0) + 1);
  const isShared = Array.from(mean.terms, (term) => Number(reviews.get(term) !== 1));
  const order = [...mean.terms.keys()].sort((a, b) => isShared[b] - isShared[a] || mean.values[b] - mean.values[a]);
  return { order, shared: isShared.reduce((sum, each) => sum + each, 0) };
}

function choose(reader: PassageReader, candidates: Candidate[], terms: number[], count: number): Candidate[] {
  const chosen = new Set<Candidate>();
  const sources = new Set<number>();
  for (const index of topIndexes(
    candidates.map(({ prior }) => prior),
    candidates.length,
  )) {
    if (chosen.size === GENERAL) break;
    if (sources.size < sources.add(candidates[index].number).size) chosen.add(candidates[index]);
  }
  const best = new Map<number, { candidate: Candidate; score: number }>();
  for (const candidate of candidates) {
    const scale = CONCERN * reader.space.scaleOf(candidate.terms);
    for (const term of candidate.terms) {
      const score = candidate.prior + scale * reader.model.idf[term];
      if (score > (best.get(term)?.score ?? Number.NEGATIVE_INFINITY)) best.set(term, { candidate, score });
    }
  }
  for (const term of terms) {
    const found = best.get(term);
    if (found && chosen.size < count) chosen.add(found.candidate);
  }
  return [...chosen];
}

function passagesOfItem(reader: PassageReader, data: ReviewData, all: Int32Array): ItemPassages {
  const { space } = reader;
  const { content, reviews } = data;
  const rows = evenlySpaced(all.length, MOST_REVIEWS).map((index) => all[index]);
  const mean = space.mean(content, rows, MEAN_SHRINKAGE);
  const byReview = rows.map((row) => reader.passagesOf(reviewTextAt(reviews, row)));
  const count = rows.length + MEAN_SHRINKAGE;
  const vectors = byReview.map((passages) => space.rowsOf(passages.map(({ terms }) => terms)));
  const toMean = space.towards([[mean, 1]], (dots) => vectors.map(dots));
  const candidates = byReview.flatMap((passages, index) => {
    // A passage is always near its own review, so that is taken out of the mean.
    const toOwn = space.dots(vectors[index], space.mean(content, [rows[index]], 0));
    return passages.map((passage, at) => ({
      terms: passage.terms,
      span: passage,
      number: rows[index],
      prior: priorOf(reader, (count * toMean[index][at] - toOwn[at]) / (count - 1), passage),
    }));
  });
  const { order, shared } = rankTerms(mean, rows, data);
  const room = Math.min(KEPT.most, Math.max(KEPT.fewest, KEPT.perReview * rows.length));
  const chosen = choose(
    reader,
    candidates,
    order.map((at) => mean.terms[at]),
    room,
  );
  const topics = order.slice(0, Math.min(shared, STORED_TERMS));
  return {
    numbers: new Int32Array(chosen.map(({ number }) => number)),
    starts: new Uint16Array(chosen.map(({ span }) => span.start)),
    ends: new Uint16Array(chosen.map(({ span }) => span.end)),
    priors: new Float32Array(chosen.map(({ prior }) => prior)),
    content: space.rowsOf(chosen.map(({ terms }) => terms)),
    topics: {
      terms: new Uint16Array(topics.map((at) => mean.terms[at])),
      values: new Float32Array(topics.map((at) => mean.values[at])),
    },
  };
}

/** The rows of every `shards`-th item, from `shard` on. `shownItem` is each review's item, or −1 to pass over it. */
function passageRows(
  job: ReviewData & { model: ExplainModel; shownItem: Int32Array; shard: number; shards: number },
): TableRow[] {
  const reader = new PassageReader(job.model, job.scale);
  const byItem = groupRows(job.shownItem, job.items);
  const rows: TableRow[] = [];
  for (let item = job.shard; item < job.items; item += job.shards) {
    const own = rowsOf(byItem, item);
    if (own.length > 0) rows.push([`${item}`, ITEM_PASSAGES.encode(passagesOfItem(reader, job, own))]);
  }
  return rows;
}

export const passageRowsTask = defineTask(import.meta.url, passageRows);

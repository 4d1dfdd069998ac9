// Chooses the passages that are stored for each item: those that anybody would be quoted, and for each thing that its
// reviewers talk about, the one that a customer with that concern would be.
import { priorOf } from "../../../plugin/explain/quotes.js";
import { PassageReader, PLEASED } from "../../../plugin/explain/reader.js";
import type { Span } from "../../../plugin/explain/sentences.js";
import { type ExplainModel, ITEM_PASSAGES, type ItemPassages } from "../../../plugin/explain/tables.js";
import {
  MEAN_SHRINKAGE,
  pickTerms,
  type SparseVector,
  STORED_TERMS,
  type TermRows,
} from "../../../plugin/explain/term-vectors.js";
import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import type { TableRow } from "../../../plugin/stores/contract/store.js";
import { defineTask } from "../../workers/task.js";
import { type ReviewData, reviewTextAt } from "./model.js";
import { evenlySpaced } from "./terms.js";

/** An item's mean is over at most so many of its reviews. */
const MOST_REVIEWS = 300;
/** A shop with more reviews than this has only a like share of each item's cut into passages, but `FEWEST_READ` at least. */
const REVIEW_BUDGET = 250_000;
const FEWEST_READ = 6;
/** An item keeps so many passages for each review, between the fewest and the most. */
const KEPT = { perReview: 3, fewest: 12, most: 96 };
/** So many of those are the best for anybody, each from another review, so that some outlast deletions. */
const GENERAL = 8;
/** About the weight of its main term in the vector of a user with one concern. */
const CONCERN = 0.25;

interface Candidate {
  number: number;
  span: Span;
  terms: number[];
  prior: number;
}

function spread(rows: Int32Array, most: number): Int32Array {
  return Int32Array.from(evenlySpaced(rows.length, most), (index) => rows[index]);
}

class PassageChooser {
  constructor(
    private readonly reader: PassageReader,
    private readonly data: ReviewData,
  ) {}

  /** `all` are the item's reviews that can be shown. */
  rowOf(all: Int32Array): ItemPassages {
    const { space } = this.reader;
    const rows = spread(all, MOST_REVIEWS);
    const mean = space.mean(this.data.content, rows, MEAN_SHRINKAGE);
    const room = Math.min(KEPT.most, Math.max(KEPT.fewest, KEPT.perReview * rows.length));
    const chosen = this.choose(this.candidatesOf(rows, all.length, mean), mean, room);
    const shared = mean.values.map((value, at) => (mean.holders[at] > 1 ? value : Number.NaN));
    return {
      numbers: new Int32Array(chosen.map(({ number }) => number)),
      starts: new Uint16Array(chosen.map(({ span }) => span.start)),
      ends: new Uint16Array(chosen.map(({ span }) => span.end)),
      priors: new Float32Array(chosen.map(({ prior }) => prior)),
      content: space.rowsOf(chosen.map(({ terms }) => terms)),
      topics: pickTerms(mean, topIndexes(shared, STORED_TERMS)),
    };
  }

  /** The passages of some of the `rows`, which are a sample of the item's `count` reviews and make its `mean`. */
  private candidatesOf(rows: Int32Array, count: number, mean: SparseVector): Candidate[] {
    const { reader } = this;
    const { reviews, content } = this.data;
    // A review without a rating gives NaN here, and stays to be judged by its text.
    const pleased = rows.filter((row) => !(reader.heightOf(reviews.rating[row]) < PLEASED));
    const read = spread(pleased, Math.max(FEWEST_READ, Math.ceil((count * REVIEW_BUDGET) / reviews.count)));
    const passages = Array.from(read, (row) => reader.passagesOf(reviewTextAt(reviews, row)));
    const vectors = passages.map((own): TermRows => reader.space.rowsOf(own.map(({ terms }) => terms)));
    const toMean = reader.space.towards([[mean, 1]], (dots) => vectors.map(dots));
    const size = rows.length + MEAN_SHRINKAGE;
    return passages.flatMap((own, index) => {
      // A passage is always near its own review, so that is taken out of the mean.
      const toOwn =
        own.length > 0 ? reader.space.dots(vectors[index], reader.space.mean(content, [read[index]], 0)) : [];
      return own.map((passage, at) => ({
        number: read[index],
        span: passage,
        terms: passage.terms,
        prior: priorOf(reader, (size * toMean[index][at] - toOwn[at]) / (size - 1), passage),
      }));
    });
  }

  private choose(candidates: Candidate[], mean: SparseVector, room: number): Candidate[] {
    if (candidates.length <= room) return candidates;
    const { space, model } = this.reader;
    const chosen = new Set<Candidate>();
    const sources = new Set<number>();
    for (const candidate of candidates.sort((a, b) => b.prior - a.prior)) {
      if (chosen.size < GENERAL && sources.size < sources.add(candidate.number).size) chosen.add(candidate);
    }
    const best = new Map<number, { candidate: Candidate; score: number }>();
    for (const candidate of candidates) {
      const scale = CONCERN * space.scaleOf(candidate.terms);
      for (const term of candidate.terms) {
        const score = candidate.prior + scale * model.idf[term];
        if (score > (best.get(term)?.score ?? Number.NEGATIVE_INFINITY)) best.set(term, { candidate, score });
      }
    }
    const weights = mean.values.map((value, at) => (best.has(mean.terms[at]) ? value : Number.NaN));
    for (const at of topIndexes(weights, best.size)) {
      if (chosen.size < room) chosen.add(best.get(mean.terms[at])?.candidate as Candidate);
    }
    return [...chosen];
  }
}

/** The rows of every `shards`-th item, from `shard` on. `shownItem` is each review's item, or −1 to pass over it. */
function passageRows(
  job: ReviewData & { model: ExplainModel; shownItem: Int32Array; shard: number; shards: number },
): TableRow[] {
  const chooser = new PassageChooser(new PassageReader(job.model, job.scale), job);
  const byItem = groupRows(job.shownItem, job.items);
  const rows: TableRow[] = [];
  for (let item = job.shard; item < job.items; item += job.shards) {
    const own = rowsOf(byItem, item);
    if (own.length > 0) rows.push([`${item}`, ITEM_PASSAGES.encode(chooser.rowOf(own))]);
  }
  return rows;
}

export const passageRowsTask = defineTask(import.meta.url, passageRows);

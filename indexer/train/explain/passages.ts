// Chooses the passages that are stored for each item: those that anybody would be quoted, and for each thing that its
// reviewers talk about, the one that a customer with that concern would be.
import { priorOf } from "../../../plugin/explain/item-passages.js";
import { packPassages, toListed } from "../../../plugin/explain/passage-list.js";
import { PassageReader } from "../../../plugin/explain/reader.js";
import { PLEASED } from "../../../plugin/explain/sentence-reader.js";
import { type ExplainModel, ITEM_PASSAGES, ITEM_TOPICS } from "../../../plugin/explain/tables.js";
import type { TermSum } from "../../../plugin/explain/term-sum.js";
import { type RowGroups, rowsOf } from "../../../plugin/numeric/groups.js";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { defineTask } from "../../workers/task.js";
import { type Candidate, candidatesOf, type ReviewData } from "./candidates.js";
import { type PackedRows, packRows } from "./packed-rows.js";
import { evenlySpaced } from "./terms.js";

/** An item's mean is over at most so many of its reviews. */
const MOST_REVIEWS = 300;
/** A shop with more reviews than this has only a like share of each item's cut into passages, within `READ`. */
const REVIEW_BUDGET = 250_000;
const READ = { fewest: 6, most: 100 };
/** An item keeps so many passages for each review, between the fewest and the most. */
const KEPT = { perReview: 3, fewest: 12, most: 48 };
/** So many of those are the best for anybody, each from another review, so that some outlast deletions. */
const GENERAL = 8;
/** About the weight of its main term in the vector of a user with one concern. */
const CONCERN = 0.25;

function spread(rows: ArrayLike<number>, most: number): number[] {
  return evenlySpaced(rows.length, most).map((index) => rows[index]);
}

class PassageChooser {
  /** By term: the candidate that a customer with that concern would be quoted, from 1, and its score. */
  private readonly bestFor: Int32Array;
  private readonly bestScores: Float64Array;

  constructor(
    private readonly reader: PassageReader,
    private readonly data: ReviewData,
  ) {
    this.bestFor = new Int32Array(reader.model.terms.length);
    this.bestScores = new Float64Array(reader.model.terms.length);
  }

  /** An item's encoded rows. `all` are its reviews that can be shown. */
  encodedRows(all: Int32Array): { passages: Uint8Array; topics: Uint8Array } {
    const { reader, data } = this;
    const rows = spread(all, MOST_REVIEWS);
    // A review without a rating gives NaN here, and stays to be judged by its text.
    const pleased = rows.filter((row) => !(reader.heightOf(data.reviews.rating[row]) < PLEASED));
    const share = Math.ceil((all.length * REVIEW_BUDGET) / data.reviews.count);
    const candidates = candidatesOf(
      reader,
      data,
      rows,
      spread(pleased, Math.min(READ.most, Math.max(READ.fewest, share))),
    );
    const priors = candidates.map(({ centrality, passage }) => priorOf(reader.model, centrality, passage));
    const room = Math.min(KEPT.most, Math.max(KEPT.fewest, KEPT.perReview * rows.length));
    const sum = reader.space.sumOfRows(data.content, rows);
    const chosen = candidates.length <= room ? candidates.keys() : this.choose(candidates, priors, sum, room);
    const listed = Array.from(chosen, (at) => toListed(candidates[at].passage, candidates[at].review, priors[at]));
    return {
      passages: ITEM_PASSAGES.encode(packPassages(listed)),
      topics: ITEM_TOPICS.encode(
        sum.heaviest((term) => (sum.holdersOf(term) > 1 ? 1 / (rows.length + data.shrinkage[term]) : Number.NaN)),
      ),
    };
  }

  /** The indexes of at most `room` candidates. */
  private choose(candidates: Candidate[], priors: number[], sum: TermSum, room: number): Set<number> {
    const chosen = new Set<number>();
    const sources = new Set<number>();
    for (const at of topIndexes(priors, room)) {
      if (chosen.size < GENERAL && sources.size < sources.add(candidates[at].review).size) chosen.add(at);
    }
    const concerns = this.findBest(candidates, priors);
    const weights = concerns.map((term) => sum.valueAt(term));
    for (const at of topIndexes(weights, concerns.length)) {
      if (chosen.size < room) chosen.add(this.bestFor[concerns[at]] - 1);
    }
    for (const term of concerns) this.bestFor[term] = 0;
    return chosen;
  }

  /** Fills in `bestFor`, and gives the terms that any candidate holds. */
  private findBest(candidates: Candidate[], priors: number[]): number[] {
    const { bestFor, bestScores } = this;
    const { idf } = this.reader.model;
    const held: number[] = [];
    for (let at = 0; at < candidates.length; at++) {
      const { terms, scale } = candidates[at].passage;
      for (const term of terms) {
        const score = priors[at] + CONCERN * scale * idf[term];
        if (bestFor[term] === 0) held.push(term);
        else if (score <= bestScores[term]) continue;
        bestFor[term] = at + 1;
        bestScores[term] = score;
      }
    }
    return held;
  }
}

/** The rows of every `shards`-th item, from `shard` on. `shown` are the reviews of each item that can be shown. */
function passageRows(job: ReviewData & { model: ExplainModel; shown: RowGroups; shard: number; shards: number }): {
  passages: PackedRows;
  topics: PackedRows;
} {
  const chooser = new PassageChooser(new PassageReader(job.model, job.scale), job);
  const items: number[] = [];
  const [passages, topics]: Uint8Array[][] = [[], []];
  for (let item = job.shard; item + 1 < job.shown.starts.length; item += job.shards) {
    const own = rowsOf(job.shown, item);
    if (own.length === 0) continue;
    const rows = chooser.encodedRows(own);
    items.push(item);
    passages.push(rows.passages);
    topics.push(rows.topics);
  }
  return { passages: packRows(items, passages), topics: packRows(items, topics) };
}

export const passageRowsTask = defineTask(import.meta.url, passageRows);

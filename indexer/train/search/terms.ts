import { ItemSet } from "../../../plugin/numeric/item-set.js";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { writeImpacts } from "../../../plugin/search/match-signals.js";
import type { SearchModel, Term } from "../../../plugin/search/model.js";
import { emptyPostings, type Postings, pickPostings } from "../../../plugin/search/postings.js";
import { type Embedding, vectorOfTerm } from "../domains/embedding.js";
import type { InvertedIndex } from "./inverted.js";
import type { TextModel } from "./text-model.js";

/** The most postings in a term's own row. It keeps a search's work from growing with the catalogue. */
export const HEAD = 4_096;
/** So few postings are quickly counted one by one. */
const FEW = 64;

/** Writes the rows of terms, for training and for the store alike. */
export class TermWriter {
  constructor(
    private readonly index: InvertedIndex,
    private readonly textModel: TextModel,
    private readonly domains: readonly Embedding[],
    private readonly model: SearchModel,
  ) {}

  postings(term: number): Postings {
    const { itemCounts, probabilities } = this.textModel.statistics;
    const { weights } = this.model;
    const postings = emptyPostings(itemCounts[term]);
    let at = 0;
    this.index.each(term, ({ item, frequencies, fields, source, reviews }) => {
      postings.items[at] = item;
      writeImpacts(frequencies, probabilities[term], weights, postings, at);
      postings.fields[at] = fields;
      postings.sources[at] = source;
      postings.reviews[at++] = reviews;
    });
    return postings;
  }

  /** Undefined for a term that only held-out requests have. */
  row(term: number): Term | undefined {
    const { statistics, overall, answers } = this.textModel;
    const { itemCount } = this.index;
    if (statistics.itemCounts[term] === 0) return undefined;
    const all = this.postings(term);
    const count = all.items.length;
    const { items, long, short, fields, sources, reviews } = count > HEAD ? this.strongest(all) : all;
    const row: Term = {
      weight: statistics.weights[term],
      probability: statistics.probabilities[term],
      commonness: Math.sqrt(count / itemCount),
      items,
      long,
      short,
      fields,
      sources,
      reviews,
      vectors: [],
    };
    for (const { space, words } of [overall, ...this.domains]) {
      const vector = vectorOfTerm(words, term);
      if (vector) row.vectors.push({ space, scale: vector.scale, bytes: vector.bytes });
    }
    if (count > HEAD) row.full = term;
    // From a 32nd of the items on, their bits take no more room than their numbers.
    if (count > Math.min(HEAD, Math.max(FEW, itemCount / 32))) row.bits = new ItemSet(itemCount).add(all.items).bits;
    const answer = vectorOfTerm(answers, term);
    if (answer) row.answers = answer;
    return row;
  }

  private strongest(all: Postings): Postings {
    const { base } = this.model.priors.long;
    const strengths = new Float32Array(all.items.length);
    for (let at = 0; at < strengths.length; at++) strengths[at] = all.long[at] + all.short[at] + base[all.items[at]];
    return pickPostings(all, topIndexes(strengths, HEAD).sort());
  }
}

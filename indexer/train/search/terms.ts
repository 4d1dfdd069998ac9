import { ItemSet } from "../../../plugin/numeric/item-set.js";
import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { impact } from "../../../plugin/search/match-signals.js";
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
      postings.long[at] = impact("long", frequencies, probabilities[term], weights);
      postings.short[at] = impact("short", frequencies, probabilities[term], weights);
      postings.fields[at] = fields;
      postings.sources[at] = source;
      postings.reviews[at++] = reviews;
    });
    return postings;
  }

  /** Undefined for a term that only held-out requests have. */
  row(term: number): Term | undefined {
    const { statistics, overall, answers } = this.textModel;
    if (statistics.itemCounts[term] === 0) return undefined;
    const all = this.postings(term);
    const vectors = [overall, ...this.domains].flatMap(({ space, words }) => {
      const vector = vectorOfTerm(words, term);
      return vector ? [{ space, ...vector }] : [];
    });
    const answer = vectorOfTerm(answers, term);
    // From a 32nd of the items on, their bits take no more room than their numbers.
    const isCommon = all.items.length > Math.min(HEAD, Math.max(FEW, this.index.itemCount / 32));
    return {
      weight: statistics.weights[term],
      probability: statistics.probabilities[term],
      commonness: Math.sqrt(statistics.itemCounts[term] / this.index.itemCount),
      ...(all.items.length > HEAD ? { ...this.strongest(all), full: term } : all),
      ...(isCommon && { bits: new ItemSet(this.index.itemCount).add(all.items).bits }),
      vectors,
      ...(answer && { answers: answer }),
    };
  }

  private strongest(all: Postings): Postings {
    const strengths = all.long.map((own, at) => own + all.short[at] + this.model.priors.long.base[all.items[at]]);
    return pickPostings(all, topIndexes(strengths, HEAD).sort());
  }
}

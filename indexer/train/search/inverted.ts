import { lowerBound } from "../../../plugin/numeric/binary-search.js";
import { DESCRIPTION, REQUEST, REVIEW, SLOTS, slotOf } from "../../../plugin/search/fields.js";
import { fieldBoost, fieldFactor } from "../../../plugin/search/match-signals.js";
import { OWN_ROW, UNQUOTABLE } from "../../../plugin/search/model.js";
import { sourceAt, type TermCounts } from "../domains/counts.js";

/** All that is known of one term in one item. */
class Match {
  item = 0;
  /** By slot, normalised for length. */
  readonly frequencies = new Float32Array(SLOTS);
  count = 0;
  documents = 0;
  /** How many of those documents are requests. */
  requests = 0;
  /** Where the term weighs most. */
  field = 0;
  source = OWN_ROW;
  private heaviest = 0;

  reset(item: number): void {
    for (let slot = 0; slot < SLOTS; slot++) this.frequencies[slot] = 0;
    this.item = item;
    this.count = this.documents = this.requests = this.heaviest = 0;
    this.source = OWN_ROW;
  }

  /** Takes in the postings of this item from `from` on, and returns the index after them. */
  absorb(counts: TermCounts, factors: Float32Array, from: number, end: number): number {
    const { fieldTexts, fieldText, count, documents } = counts;
    let at = from;
    for (; at < end && fieldTexts.item[fieldText[at]] === this.item; at++) {
      const field = fieldTexts.field[fieldText[at]];
      const frequency = count[at] * factors[fieldText[at]];
      this.frequencies[slotOf(field)] += frequency;
      this.count += count[at];
      this.documents += documents[at];
      if (field === REQUEST) this.requests += documents[at];
      const leads = fieldBoost(field) * frequency > this.heaviest;
      if (leads) {
        this.field = field;
        this.heaviest = fieldBoost(field) * frequency;
      }
      const source = sourceAt(counts, at);
      const quotable = (field === REVIEW || field === DESCRIPTION) && source !== OWN_ROW;
      if (quotable && (leads || this.source === OWN_ROW)) this.source = source;
      else if (source === UNQUOTABLE && this.source === OWN_ROW) this.source = UNQUOTABLE;
    }
    return at;
  }
}

/** The counts of the catalogue and of some requests, read as one index. */
export class InvertedIndex {
  readonly termCount: number;
  /** The mean length of each field, over the items that have it. */
  readonly meanLengths: number[];
  private readonly factors: Float32Array[];
  private readonly match = new Match();

  constructor(
    readonly itemCount: number,
    fieldCount: number,
    readonly parts: [catalogue: TermCounts, requests: TermCounts],
  ) {
    this.termCount = parts[0].starts.length - 1;
    const [words, itemCounts] = [new Float64Array(fieldCount), new Float64Array(fieldCount)];
    for (const { fieldTexts } of parts) {
      fieldTexts.field.forEach((field, fieldText) => {
        words[field] += fieldTexts.words[fieldText];
        itemCounts[field]++;
      });
    }
    this.meanLengths = Array.from(words, (sum, field) => sum / (itemCounts[field] || 1));
    this.factors = parts.map(({ fieldTexts }) =>
      Float32Array.from(fieldTexts.field, (field, fieldText) =>
        fieldFactor(field, fieldTexts.words[fieldText] / this.meanLengths[field]),
      ),
    );
  }

  /** Visits the items that have a term, ascending. The match is one object, used again for each. */
  each(term: number, visit: (match: Match) => void): void {
    const { match, factors, itemCount } = this;
    const [catalogue, requests] = this.parts;
    const [catalogueEnd, requestsEnd] = [catalogue.starts[term + 1], requests.starts[term + 1]];
    for (let a = catalogue.starts[term], b = requests.starts[term]; a < catalogueEnd || b < requestsEnd; ) {
      const first = a < catalogueEnd ? catalogue.fieldTexts.item[catalogue.fieldText[a]] : itemCount;
      match.reset(b < requestsEnd ? Math.min(first, requests.fieldTexts.item[requests.fieldText[b]]) : first);
      a = match.absorb(catalogue, factors[0], a, catalogueEnd);
      b = match.absorb(requests, factors[1], b, requestsEnd);
      visit(match);
    }
  }

  /** Gives a reader of one item's matches, by term. */
  itemReader(item: number): (term: number) => Match {
    const { match, factors, parts } = this;
    const firstFieldTexts = parts.map(({ fieldTexts }) => lowerBound(fieldTexts.item, item));
    return (term) => {
      match.reset(item);
      for (let part = 0; part < parts.length; part++) {
        const { fieldText, starts } = parts[part];
        const end = starts[term + 1];
        match.absorb(parts[part], factors[part], lowerBound(fieldText, firstFieldTexts[part], starts[term], end), end);
      }
      return match;
    };
  }
}

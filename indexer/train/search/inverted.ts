import { lowerBound } from "../../../plugin/numeric/binary-search.js";
import { DESCRIPTION, REQUEST, REVIEW, SLOTS, slotOf } from "../../../plugin/search/fields.js";
import { fieldFactor } from "../../../plugin/search/match-signals.js";
import { FURTHER_FIELD_SHIFT, IN_DESCRIBING_DOCUMENT, UNQUOTABLE } from "../../../plugin/search/postings.js";
import { sourceAt, type TermCounts } from "../domains/counts.js";

/** The highest field number that fits into a posting's `fields`. */
const LAST_NAMED_FIELD = 0xffff >> FURTHER_FIELD_SHIFT;

export function itemAt({ fieldTexts, fieldText }: TermCounts, posting: number): number {
  return fieldTexts.item[fieldText[posting]];
}

/** All that is known of one term in one item. */
class Match {
  item = 0;
  /** How many of its reviews have the term. */
  reviews = 0;
  /** As in a posting. */
  fields = 0;
  source = UNQUOTABLE;

  /** `frequencies` are by slot, and normalised for length. */
  constructor(readonly frequencies: Float32Array) {}

  reset(item: number): void {
    const { frequencies } = this;
    for (let slot = 0; slot < frequencies.length; slot++) frequencies[slot] = 0;
    this.item = item;
    this.reviews = this.fields = 0;
    this.source = UNQUOTABLE;
  }

  /** Takes in the postings of this item from `from` on, and returns the index after them. */
  absorb(counts: TermCounts, factors: Float32Array, from: number, end: number): number {
    const { fieldTexts, fieldText, count, documents } = counts;
    let at = from;
    for (; at < end && fieldTexts.item[fieldText[at]] === this.item; at++) {
      const field = fieldTexts.field[fieldText[at]];
      const frequency = count[at] * factors[fieldText[at]];
      this.frequencies[slotOf(field)] += frequency;
      if (field === REVIEW) this.reviews = documents[at];
      if (field <= REQUEST) this.fields |= 1 << field;
      else if (this.fields >> FURTHER_FIELD_SHIFT === 0)
        this.fields |= Math.min(field, LAST_NAMED_FIELD) << FURTHER_FIELD_SHIFT;
      const source = sourceAt(counts, at);
      if (source === UNQUOTABLE) continue;
      if (field === DESCRIPTION) this.fields |= IN_DESCRIBING_DOCUMENT;
      if (this.source === UNQUOTABLE) this.source = source;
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
  private readonly match: Match;

  constructor(
    readonly itemCount: number,
    fieldCount: number,
    readonly parts: [catalogue: TermCounts, requests: TermCounts],
  ) {
    this.match = new Match(new Float32Array(Math.min(fieldCount, SLOTS)));
    this.termCount = parts[0].starts.length - 1;
    const [words, itemCounts] = [new Float64Array(fieldCount), new Float64Array(fieldCount)];
    for (const { fieldTexts } of parts) {
      fieldTexts.field.forEach((field, fieldText) => {
        words[field] += fieldTexts.words[fieldText];
        itemCounts[field]++;
      });
    }
    this.meanLengths = Array.from(words, (sum, field) => sum / (itemCounts[field] || 1));
    this.factors = this.weighted((field, length) => this.factorOf(field, length));
  }

  /** What turns a count in a field text of so many words into a frequency. */
  factorOf(field: number, words: number): number {
    return fieldFactor(field, words / this.meanLengths[field]);
  }

  /** For each part, a factor for each of its field texts. */
  weighted(factorOf: (field: number, words: number) => number): Float32Array[] {
    return this.parts.map(({ fieldTexts: { field, words } }) => {
      const factors = new Float32Array(field.length);
      for (let at = 0; at < field.length; at++) factors[at] = factorOf(field[at], words[at]);
      return factors;
    });
  }

  /** Visits the items that have a term, ascending. The match is one object, used again for each. */
  each(term: number, visit: (match: Match) => void): void {
    const { match, factors, itemCount } = this;
    const catalogue = this.parts[0];
    const requests = this.parts[1];
    const catalogueEnd = catalogue.starts[term + 1];
    const requestsEnd = requests.starts[term + 1];
    for (let a = catalogue.starts[term], b = requests.starts[term]; a < catalogueEnd || b < requestsEnd; ) {
      const first = a < catalogueEnd ? itemAt(catalogue, a) : itemCount;
      match.reset(b < requestsEnd ? Math.min(first, itemAt(requests, b)) : first);
      a = match.absorb(catalogue, factors[0], a, catalogueEnd);
      if (b < requestsEnd) b = match.absorb(requests, factors[1], b, requestsEnd);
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

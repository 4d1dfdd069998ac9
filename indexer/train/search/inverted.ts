import { lowerBound } from "../../../plugin/numeric/binary-search.js";
import { DESCRIPTION, REQUEST, REVIEW, SLOTS, slotOf } from "../../../plugin/search/fields.js";
import { fieldFactor } from "../../../plugin/search/match-signals.js";
import { FURTHER_FIELD_SHIFT, IN_DESCRIBING_DOCUMENT, UNQUOTABLE } from "../../../plugin/search/postings.js";
import { sourceAt, type TermCounts } from "../domains/counts.js";

/** The highest field number that fits into a posting's `fields`. */
const LAST_NAMED_FIELD = 0xffff >> FURTHER_FIELD_SHIFT;

/** All that is known of one term in one item. */
class Match {
  item = 0;
  /** By slot, normalised for length. */
  readonly frequencies = new Float32Array(SLOTS);
  count = 0;
  documents = 0;
  /** How many of those documents are requests, and how many are reviews. */
  requests = 0;
  reviews = 0;
  /** As in a posting. */
  fields = 0;
  source = UNQUOTABLE;

  reset(item: number): void {
    for (let slot = 0; slot < SLOTS; slot++) this.frequencies[slot] = 0;
    this.item = item;
    this.count = this.documents = this.requests = this.reviews = this.fields = 0;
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
      this.count += count[at];
      this.documents += documents[at];
      if (field === REQUEST) this.requests += documents[at];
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

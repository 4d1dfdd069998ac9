import { groupRows } from "../../../plugin/numeric/groups.js";
import { UNQUOTABLE } from "../../../plugin/search/postings.js";
import { GrowableArray, sharedArray } from "../../numeric/shared-arrays.js";
import { VarintQueue } from "../../numeric/varint-queue.js";
import { sourceOf, type TextCollection, type TextLinks } from "./texts.js";

const MAX_UINT16 = 2 ** 16 - 1;

/** A field text is all the text of one item in one field. They are in the order of their items, then fields. */
export interface FieldTexts {
  item: Int32Array;
  field: Int32Array;
  documents: Int32Array;
  words: Float64Array;
  /** The sum over its documents of how many different terms each has, and the sum of the squares. */
  distinct: Float64Array;
  squaredDistinct: Float64Array;
}

/** How often each term stands in each field text. The postings of term t are those from `starts[t]` up to `starts[t + 1]`. */
export interface TermCounts {
  fieldTexts: FieldTexts;
  starts: Int32Array;
  /** Ascending within a term. */
  fieldText: Int32Array;
  /** Whole counts are narrow, and stop at their most: by then every score has saturated. */
  count: Float32Array | Uint16Array;
  /** How many of the field text's documents have the term. */
  documents: Uint16Array;
  /** The index of the first of them among the field text's documents, or `MAX_UINT16` if it is that far or further. */
  first: Uint16Array;
  /** The source of each document, in the order of the field texts, and where those of each field text start. */
  sources: Int32Array;
  fieldTextStarts: Int32Array;
}

/** Where a posting's term can be quoted from. */
export function sourceAt({ fieldText, first, sources, fieldTextStarts }: TermCounts, posting: number): number {
  return first[posting] === MAX_UINT16 ? UNQUOTABLE : sources[fieldTextStarts[fieldText[posting]] + first[posting]];
}

export interface TermSource {
  /** The term numbers of a text, which the next call may overwrite. */
  termsOf(text: number): Int32Array;
  /** How many terms there are, as far as texts have been read. */
  termCount(): number;
}

/** For each term: the last link that had it, its count and documents in the current field text, and its postings so far. */
const [LINK, COUNT, DOCUMENTS, POSTINGS, STRIDE] = [0, 1, 2, 3, 4];
/** Counts that need not be whole are kept in steps of one part in this many. */
const PARTS = 2 ** 10;

/** Reads one field text after another, and queues for each of its terms: the term, its first text, its count and its documents. */
class TermCounter {
  readonly spool = new VarintQueue();
  state = new Int32Array();
  /** Pairs of a term and the index among the field text's texts of the first that has it. */
  private met = new Int32Array();
  private used = 0;
  private link = 0;

  /** Gives how many different terms the text has. */
  add(terms: Int32Array, termCount: number, index: number, amount: number): number {
    if (this.state.length < STRIDE * termCount) {
      const [state, met] = [new Int32Array(2 * STRIDE * termCount), new Int32Array(4 * termCount)];
      state.set(this.state);
      met.set(this.met);
      [this.state, this.met] = [state, met];
    }
    const { state, met } = this;
    const link = ++this.link;
    let different = 0;
    for (let word = 0; word < terms.length; word++) {
      const at = STRIDE * terms[word];
      state[at + COUNT] += amount;
      if (state[at + LINK] === link) continue;
      state[at + LINK] = link;
      different++;
      if (state[at + DOCUMENTS]++ > 0) continue;
      met[this.used++] = terms[word];
      met[this.used++] = index;
    }
    return different;
  }

  endFieldText(): void {
    const { state, met, spool, used } = this;
    spool.push(used / 2);
    for (let pair = 0; pair < used; pair += 2) {
      const at = STRIDE * met[pair];
      spool.push(met[pair]);
      spool.push(met[pair + 1]);
      spool.push(state[at + COUNT] >>> 0);
      spool.push(Math.min(MAX_UINT16, state[at + DOCUMENTS]));
      state[at + COUNT] = state[at + DOCUMENTS] = 0;
      state[at + POSTINGS]++;
    }
    this.used = 0;
  }
}

type OccurrenceWeight = (words: number) => number;

function readFieldTexts(
  links: TextLinks,
  order: Int32Array,
  source: TermSource,
  counter: TermCounter,
  occurrenceWeight?: OccurrenceWeight,
): FieldTexts {
  const [item, field, documents] = [0, 0, 0].map(() => new GrowableArray(Int32Array));
  const [words, distinct, squaredDistinct] = [0, 0, 0].map(() => new GrowableArray(Float64Array));
  for (let index = 0; index < order.length; ) {
    const first = order[index];
    const sums = { documents: 0, words: 0, distinct: 0, squares: 0 };
    do {
      const terms = source.termsOf(links.text[order[index++]]);
      const amount = occurrenceWeight ? Math.ceil(PARTS * occurrenceWeight(terms.length)) : 1;
      const different = counter.add(terms, source.termCount(), sums.documents++, amount);
      sums.words += terms.length;
      sums.distinct += different;
      sums.squares += different ** 2;
    } while (links.item[order[index]] === links.item[first] && links.field[order[index]] === links.field[first]);
    counter.endFieldText();
    item.push(links.item[first]);
    field.push(links.field[first]);
    documents.push(sums.documents);
    words.push(sums.words);
    distinct.push(sums.distinct);
    squaredDistinct.push(sums.squares);
  }
  return {
    item: item.values,
    field: field.values,
    documents: documents.values,
    words: words.values,
    distinct: distinct.values,
    squaredDistinct: squaredDistinct.values,
  };
}

/** Counts the terms of the linked texts. `occurrenceWeight` is what one occurrence counts for in a text of so many words. */
export function countTerms(
  collection: TextCollection,
  links: TextLinks,
  source: TermSource,
  occurrenceWeight?: OccurrenceWeight,
): TermCounts {
  const order = groupRows(links.item, collection.itemCount).rows;
  const counter = new TermCounter();
  const fieldTexts = readFieldTexts(links, order, source, counter, occurrenceWeight);
  const { state, spool } = counter;
  const starts = sharedArray(Int32Array, source.termCount() + 1);
  for (let term = 1; term < starts.length; term++) {
    starts[term] = starts[term - 1] + (state[STRIDE * (term - 1) + POSTINGS] ?? 0);
  }
  const size = starts[starts.length - 1];
  const [fieldText, fieldTextStarts] = [
    sharedArray(Int32Array, size),
    sharedArray(Int32Array, fieldTexts.item.length + 1),
  ];
  const [first, documents] = [sharedArray(Uint16Array, size), sharedArray(Uint16Array, size)];
  const count = occurrenceWeight ? sharedArray(Float32Array, size) : sharedArray(Uint16Array, size);
  const next = starts.slice();
  for (let current = 0; current < fieldTexts.item.length; current++) {
    fieldTextStarts[current + 1] = fieldTextStarts[current] + fieldTexts.documents[current];
    for (let left = spool.shift(); left > 0; left--) {
      const posting = next[spool.shift()]++;
      fieldText[posting] = current;
      first[posting] = Math.min(MAX_UINT16, spool.shift());
      count[posting] = occurrenceWeight ? spool.shift() / PARTS : Math.min(MAX_UINT16, spool.shift());
      documents[posting] = spool.shift();
    }
  }
  const sources = sharedArray(Int32Array, order.length);
  for (let index = 0; index < order.length; index++) {
    sources[index] = sourceOf(collection, links.text[order[index]], links.field[order[index]]);
  }
  return { fieldTexts, starts, fieldText, count, documents, first, sources, fieldTextStarts };
}

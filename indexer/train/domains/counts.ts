import { groupRows } from "../../../plugin/numeric/groups.js";
import { UNQUOTABLE } from "../../../plugin/search/model.js";
import { GrowableArray, sharedArray } from "../../numeric/shared-arrays.js";
import { VarintQueue } from "../../numeric/varint-queue.js";
import { type TextCollection, type TextLinks, witnessOf } from "./texts.js";

const MOST = 2 ** 16 - 1;

/** A cell is all the text of one item in one field. Cells are in the order of their items, then fields. */
export interface Cells {
  item: Int32Array;
  field: Int32Array;
  documents: Int32Array;
  words: Float64Array;
  /** The sum over its documents of how many different terms each has, and the sum of the squares. */
  variety: Float64Array;
  squaredVariety: Float64Array;
}

/** How often each term stands in each cell. The postings of term t are those from `starts[t]` up to `starts[t + 1]`. */
export interface TermCounts {
  cells: Cells;
  starts: Int32Array;
  /** Ascending within a term. */
  cell: Int32Array;
  /** Whole counts are narrow, and stop at their most: by then every score has saturated. */
  count: Float32Array | Uint16Array;
  /** How many of the cell's documents have the term. */
  documents: Uint16Array;
  /** The place of the first of them among the cell's documents, or `MOST` if it is that far or further. */
  first: Uint16Array;
  /** The witness of each document, cell after cell, and where those of each cell start. */
  witnesses: Int32Array;
  cellStarts: Int32Array;
}

/** Where a posting's term can be quoted from. */
export function witnessAt({ cell, first, witnesses, cellStarts }: TermCounts, posting: number): number {
  return first[posting] === MOST ? UNQUOTABLE : witnesses[cellStarts[cell[posting]] + first[posting]];
}

export interface TermSource {
  /** The term numbers of a text, which the next call may overwrite. */
  termsOf(text: number): Int32Array;
  /** How many terms there are, as far as texts have been read. */
  termCount(): number;
}

/** For each term: the last link that had it, its tally in the cell at hand, and how many cells have had it. */
const [LINK, COUNT, DOCUMENTS, HOLDERS, MARKS] = [0, 1, 2, 3, 4];
/** Counts that need not be whole are kept in steps of one part in this many. */
const PARTS = 2 ** 10;

/** Reads cell after cell, and spools for each of its terms: the term, its first text, its count and its documents. */
class Tally {
  readonly spool = new VarintQueue();
  marks = new Int32Array();
  /** Pairs of a term and the place among the cell's texts of the first that has it. */
  private met = new Int32Array();
  private used = 0;
  private link = 0;

  /** Gives how many different terms the text has. */
  add(terms: Int32Array, termCount: number, index: number, amount: number): number {
    if (this.marks.length < MARKS * termCount) {
      const [marks, met] = [new Int32Array(2 * MARKS * termCount), new Int32Array(4 * termCount)];
      marks.set(this.marks);
      met.set(this.met);
      [this.marks, this.met] = [marks, met];
    }
    const { marks, met } = this;
    const link = ++this.link;
    let different = 0;
    for (let word = 0; word < terms.length; word++) {
      const at = MARKS * terms[word];
      marks[at + COUNT] += amount;
      if (marks[at + LINK] === link) continue;
      marks[at + LINK] = link;
      different++;
      if (marks[at + DOCUMENTS]++ > 0) continue;
      met[this.used++] = terms[word];
      met[this.used++] = index;
    }
    return different;
  }

  endCell(): void {
    const { marks, met, spool, used } = this;
    spool.push(used / 2);
    for (let pair = 0; pair < used; pair += 2) {
      const at = MARKS * met[pair];
      spool.push(met[pair]);
      spool.push(met[pair + 1]);
      spool.push(marks[at + COUNT] >>> 0);
      spool.push(Math.min(MOST, marks[at + DOCUMENTS]));
      marks[at + COUNT] = marks[at + DOCUMENTS] = 0;
      marks[at + HOLDERS]++;
    }
    this.used = 0;
  }
}

type Worth = (words: number) => number;

function readCells(links: TextLinks, order: Int32Array, source: TermSource, tally: Tally, worth?: Worth): Cells {
  const [item, field, documents] = [0, 0, 0].map(() => new GrowableArray(Int32Array));
  const [words, variety, squaredVariety] = [0, 0, 0].map(() => new GrowableArray(Float64Array));
  for (let index = 0; index < order.length; ) {
    const first = order[index];
    const sums = { documents: 0, words: 0, variety: 0, squares: 0 };
    do {
      const terms = source.termsOf(links.text[order[index++]]);
      const amount = worth ? Math.ceil(PARTS * worth(terms.length)) : 1;
      const different = tally.add(terms, source.termCount(), sums.documents++, amount);
      sums.words += terms.length;
      sums.variety += different;
      sums.squares += different ** 2;
    } while (links.item[order[index]] === links.item[first] && links.field[order[index]] === links.field[first]);
    tally.endCell();
    item.push(links.item[first]);
    field.push(links.field[first]);
    documents.push(sums.documents);
    words.push(sums.words);
    variety.push(sums.variety);
    squaredVariety.push(sums.squares);
  }
  return {
    item: item.values,
    field: field.values,
    documents: documents.values,
    words: words.values,
    variety: variety.values,
    squaredVariety: squaredVariety.values,
  };
}

/** Counts the terms of the linked texts. `worth` is what one occurrence counts for in a text of so many words. */
export function countTerms(library: TextCollection, links: TextLinks, source: TermSource, worth?: Worth): TermCounts {
  const order = groupRows(links.item, library.itemCount).rows;
  const tally = new Tally();
  const cells = readCells(links, order, source, tally, worth);
  const { marks, spool } = tally;
  const starts = sharedArray(Int32Array, source.termCount() + 1);
  for (let term = 1; term < starts.length; term++) {
    starts[term] = starts[term - 1] + (marks[MARKS * (term - 1) + HOLDERS] ?? 0);
  }
  const size = starts[starts.length - 1];
  const [cell, cellStarts] = [sharedArray(Int32Array, size), sharedArray(Int32Array, cells.item.length + 1)];
  const [first, documents] = [sharedArray(Uint16Array, size), sharedArray(Uint16Array, size)];
  const count = worth ? sharedArray(Float32Array, size) : sharedArray(Uint16Array, size);
  const next = starts.slice();
  for (let current = 0; current < cells.item.length; current++) {
    cellStarts[current + 1] = cellStarts[current] + cells.documents[current];
    for (let left = spool.shift(); left > 0; left--) {
      const posting = next[spool.shift()]++;
      cell[posting] = current;
      first[posting] = Math.min(MOST, spool.shift());
      count[posting] = worth ? spool.shift() / PARTS : Math.min(MOST, spool.shift());
      documents[posting] = spool.shift();
    }
  }
  const witnesses = sharedArray(Int32Array, order.length);
  for (let index = 0; index < order.length; index++) {
    witnesses[index] = witnessOf(library, links.text[order[index]], links.field[order[index]]);
  }
  return { cells, starts, cell, count, documents, first, witnesses, cellStarts };
}

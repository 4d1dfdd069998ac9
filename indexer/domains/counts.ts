import { groupRows } from "../groups.js";
import { Growing, sharedArray } from "../growing.js";
import { type Library, type Links, witnessOf } from "./texts.js";

const MAX_DOCUMENTS = 2 ** 16 - 1;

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
export interface Counts {
  cells: Cells;
  starts: Int32Array;
  /** Ascending within a term. */
  cell: Int32Array;
  count: Float32Array;
  /** How many of the cell's documents have the term. */
  documents: Uint16Array;
  /** The first of them. */
  witness: Int32Array;
}

export interface TermSource {
  /** The term numbers of a text, which the next call may overwrite. */
  termsOf(text: number): Int32Array;
  /** How many terms there are, as far as texts have been read. */
  termCount(): number;
}

/** For each term: the last cell and link that had it, and a number that belongs to the pass. */
const [CELL, LINK, TALLY, MARKS] = [0, 1, 2, 3];

function withRoom(marks: Int32Array, terms: number): Int32Array {
  if (marks.length >= MARKS * terms) return marks;
  const larger = new Int32Array(2 * MARKS * terms);
  larger.set(marks);
  return larger;
}

/** The first pass, which finds the cells and how many of them have each term. */
function measure(links: Links, order: Int32Array, source: TermSource): { cells: Cells; starts: Int32Array } {
  const [item, field, documents] = [0, 0, 0].map(() => new Growing(Int32Array));
  const [words, variety, squaredVariety] = [0, 0, 0].map(() => new Growing(Float64Array));
  let marks: Int32Array = new Int32Array();
  for (let place = 0; place < order.length; ) {
    const [first, cell] = [order[place], item.length + 1];
    const sums = { documents: 0, words: 0, variety: 0, squares: 0 };
    do {
      const terms = source.termsOf(links.text[order[place++]]);
      marks = withRoom(marks, source.termCount());
      let different = 0;
      for (let word = 0; word < terms.length; word++) {
        const at = MARKS * terms[word];
        different += +(marks[at + LINK] !== place);
        marks[at + TALLY] += +(marks[at + CELL] !== cell);
        marks[at + LINK] = place;
        marks[at + CELL] = cell;
      }
      sums.documents++;
      sums.words += terms.length;
      sums.variety += different;
      sums.squares += different ** 2;
    } while (links.item[order[place]] === links.item[first] && links.field[order[place]] === links.field[first]);
    item.push(links.item[first]);
    field.push(links.field[first]);
    documents.push(sums.documents);
    words.push(sums.words);
    variety.push(sums.variety);
    squaredVariety.push(sums.squares);
  }
  const starts = sharedArray(Int32Array, source.termCount() + 1);
  for (let term = 1; term < starts.length; term++) {
    starts[term] = starts[term - 1] + (marks[MARKS * (term - 1) + TALLY] ?? 0);
  }
  const cells = {
    item: item.values,
    field: field.values,
    documents: documents.values,
    words: words.values,
    variety: variety.values,
    squaredVariety: squaredVariety.values,
  };
  return { cells, starts };
}

/**
 * Counts the terms of the linked texts. It reads them twice, so that no more than the result is ever held. `worth` is
 * what one occurrence counts for in a text of so many words.
 */
export function countTerms(library: Library, links: Links, source: TermSource, worth = (_words: number) => 1): Counts {
  const order = groupRows(links.item, library.itemCount).rows;
  const { cells, starts } = measure(links, order, source);
  const size = starts[starts.length - 1];
  const [cell, witness] = [sharedArray(Int32Array, size), sharedArray(Int32Array, size)];
  const [count, documents] = [sharedArray(Float32Array, size), sharedArray(Uint16Array, size)];
  const marks = new Int32Array(MARKS * starts.length).fill(-1);
  for (let term = 0; term < starts.length; term++) marks[MARKS * term + TALLY] = starts[term] - 1;
  for (let current = 0, place = 0; current < cells.item.length; current++) {
    for (const end = place + cells.documents[current]; place < end; place++) {
      const text = links.text[order[place]];
      const terms = source.termsOf(text);
      const [amount, textWitness] = [worth(terms.length), witnessOf(library, text, cells.field[current])];
      for (let word = 0; word < terms.length; word++) {
        const at = MARKS * terms[word];
        if (marks[at + CELL] !== current) {
          marks[at + CELL] = current;
          cell[++marks[at + TALLY]] = current;
          witness[marks[at + TALLY]] = textWitness;
        }
        const posting = marks[at + TALLY];
        count[posting] += amount;
        if (marks[at + LINK] !== place && documents[posting] < MAX_DOCUMENTS) documents[posting]++;
        marks[at + LINK] = place;
      }
    }
  }
  return { cells, starts, cell, count, documents, witness };
}

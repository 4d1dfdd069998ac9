import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { DIMENSIONS } from "../../../plugin/search/model.js";
import { type Sparse, SparseBuilder, transposedTimes } from "../../numeric/matrices.js";
import { seededRandom } from "../../numeric/random.js";
import { truncatedSvd } from "../../numeric/svd.js";
import type { TermCounts } from "./counts.js";
import { commonTerms, type Embedding, embeddingOf, packTerms } from "./embedding.js";
import type { TextLinks } from "./texts.js";

const CONTEXT_POWER = 0.75;
/** In a long list, an item shares a document with this many on either side: all pairs would grow with the square. */
const REACH = 10;

export interface Domain {
  space: number;
  field: number;
  itemCount: number;
  counts: TermCounts;
  links: TextLinks;
  seed: number;
}

/** Counts by context and item. The contexts are `terms`, and then the items themselves. */
function cooccurrences({ field, itemCount, counts, links }: Domain): {
  matrix: Sparse;
  terms: Int32Array;
  items: Int32Array;
} {
  const { fieldTexts, starts, fieldText, count } = counts;
  const items = fieldTexts.item.filter((_, each) => fieldTexts.field[each] === field);
  const columnOf = new Int32Array(itemCount);
  for (const [column, item] of items.entries()) columnOf[item] = column;
  const itemCounts = new Int32Array(starts.length - 1);
  for (let term = 0; term < itemCounts.length; term++) {
    for (let at = starts[term]; at < starts[term + 1]; at++)
      itemCounts[term] += +(fieldTexts.field[fieldText[at]] === field);
  }
  const { text } = links;
  const isShared = (link: number): boolean => text[link - 1] === text[link] || text[link + 1] === text[link];
  const sharing = groupRows(
    links.item.map((item, link) => (links.field[link] === field && isShared(link) ? columnOf[item] : -1)),
    items.length,
  );

  const terms = commonTerms(itemCounts);
  const capacity = terms.reduce((sum, term) => sum + itemCounts[term], 2 * REACH * sharing.rows.length);
  const builder = new SparseBuilder(items.length, capacity);
  for (const term of terms) {
    for (let at = starts[term]; at < starts[term + 1]; at++) {
      if (fieldTexts.field[fieldText[at]] === field) builder.add(columnOf[fieldTexts.item[fieldText[at]]], count[at]);
    }
    builder.endRow();
  }
  for (let column = 0; column < items.length && sharing.rows.length > 0; column++) {
    const together = new Map<number, number>();
    for (const link of rowsOf(sharing, column)) {
      for (let other = link - REACH; other <= link + REACH; other++) {
        if (other === link || text[other] !== text[link]) continue;
        together.set(links.item[other], (together.get(links.item[other]) ?? 0) + 1);
      }
    }
    for (const [item, times] of together) builder.add(columnOf[item], times);
    builder.endRow();
  }
  return { matrix: builder.build(), terms, items };
}

/** max(floor, log(P(context | item) / P(context))), with P(context) from counts raised to 0.75. It reuses `counts`. */
export function ppmi(counts: Sparse, floor = 0): Sparse {
  const { width, starts, columns, values } = counts;
  const itemTotals = new Float64Array(width);
  const contextTotals = new Float64Array(starts.length - 1);
  for (let row = 0; row < contextTotals.length; row++) {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      itemTotals[columns[at]] += values[at];
      contextTotals[row] += values[at];
    }
  }
  const total = contextTotals.reduce((sum, each) => sum + each ** CONTEXT_POWER, 0);
  const keptStarts = new Int32Array(starts.length);
  let kept = 0;
  for (let row = 0; row < contextTotals.length; row++) {
    const probability = contextTotals[row] ** CONTEXT_POWER / total;
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const information = Math.max(floor, Math.log(values[at] / itemTotals[columns[at]] / probability));
      if (information === 0) continue;
      columns[kept] = columns[at];
      values[kept++] = information;
    }
    keptStarts[row + 1] = kept;
  }
  return { width, starts: keptStarts, columns: columns.subarray(0, kept), values: values.subarray(0, kept) };
}

/** The paper's item vectors for one domain: PPMI over words and items, reduced by SVD. */
export function embedDomain(domain: Domain): Embedding {
  const { matrix: counts, terms, items } = cooccurrences(domain);
  // Among a handful of items no word may stand out, and yet each should find the items that have it.
  const matrix = ppmi(counts, items.length <= REACH ? 0.05 : 0);
  const { left } = truncatedSvd(matrix, DIMENSIONS, seededRandom(domain.seed));
  return embeddingOf(domain.space, items, transposedTimes(matrix, left), packTerms(terms, left));
}

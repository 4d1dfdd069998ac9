import { OVERALL } from "../../../plugin/domains/spaces.js";
import { groupRows } from "../../../plugin/numeric/groups.js";
import { normalise, rowOf } from "../../../plugin/numeric/vectors.js";
import { REQUEST } from "../../../plugin/search/fields.js";
import { fieldBoost, saturate } from "../../../plugin/search/match-signals.js";
import { DIMENSIONS, QUANTISATION_STEPS } from "../../../plugin/search/model.js";
import { type Dense, type Sparse, SparseBuilder, times, transposedTimes } from "../../numeric/matrices.js";
import type { Random } from "../../numeric/random.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import { truncatedSvd } from "../../numeric/svd.js";
import { commonTerms, type Embedding, embeddingOf, packTerms, toByte } from "../domains/embedding.js";
import { selectLinks, type TextLinks } from "../domains/texts.js";
import { type Requests, requestFactor, termsOfRequest } from "../domains/vocabulary.js";
import type { TermStatistics } from "./burstiness.js";
import type { InvertedIndex } from "./inverted.js";
import { TermTotals } from "./totals.js";

/** Past this many links from requests to items, words say enough, and a vector for each would only slow a search down. */
const MAX_REQUEST_VECTORS = 50_000;

/**
 * A word that one item alone has, such as its model number, says nothing of likeness. Truncation drops such words from
 * a large catalogue, but a small one has dimensions enough to keep them all, so there they weigh this much.
 */
const LONE_WORD = { weight: 0.1, upToItems: 4 * DIMENSIONS };

/** The vectors of item i are the rows from `starts[i]` up to `starts[i + 1]`. */
export interface ItemVectors {
  starts: Int32Array;
  bytes: Int8Array;
}

/** Terms by items, with each term's frequency saturated and weighted. */
function termMatrix(
  index: InvertedIndex,
  statistics: TermStatistics,
  terms: Int32Array,
  withRequests: boolean,
  room: number | Sparse,
): Sparse {
  const builder = new SparseBuilder(index.itemCount, room);
  const totals = new TermTotals(index, "count", (field, words) => fieldBoost(field) * index.factorOf(field, words));
  const { items, own, requested } = totals;
  const loneWeight = index.itemCount <= LONE_WORD.upToItems ? LONE_WORD.weight : 1;
  for (const term of terms) {
    const weight = Math.sqrt(statistics.weights[term]) * (statistics.itemCounts[term] === 1 ? loneWeight : 1);
    for (let at = 0, size = totals.read(term); at < size; at++) {
      const frequency = withRequests ? own[at] + requested[at] : own[at];
      if (frequency > 0) builder.add(items[at], weight * saturate(frequency, 2));
    }
    builder.endRow();
  }
  return builder.build();
}

function normaliseColumns({ width, columns, values }: Sparse): void {
  const factors = new Float64Array(width);
  for (let at = 0; at < values.length; at++) factors[columns[at]] += values[at] * values[at];
  for (let column = 0; column < width; column++) factors[column] = 1 / Math.sqrt(factors[column]);
  for (let at = 0; at < values.length; at++) values[at] *= factors[columns[at]];
}

function widened({ width, values }: Dense, height: number): Dense {
  if (width === DIMENSIONS) return { width, values };
  const wide = new Float32Array(height * DIMENSIONS);
  for (let row = 0; row < height; row++) wide.set(rowOf(values, width, row), row * DIMENSIONS);
  return { width: DIMENSIONS, values: wide };
}

/** Links by terms: each linked request, weighted like a column of the term matrix. */
function requestMatrix(requests: Requests, links: TextLinks, terms: Int32Array, { weights }: TermStatistics): Sparse {
  const columnOf = new Int32Array(weights.length).fill(-1);
  for (const [column, term] of terms.entries()) columnOf[term] = column;
  const capacity = links.text.reduce((sum, text) => sum + termsOfRequest(requests, text).length, 0);
  const builder = new SparseBuilder(terms.length, capacity);
  const counts = new Int32Array(weights.length);
  for (const text of links.text) {
    const words = termsOfRequest(requests, text);
    const occurrenceWeight = fieldBoost(REQUEST) * requestFactor(words.length, requests);
    for (const term of words) counts[term]++;
    for (const term of words) {
      if (counts[term] > 0 && columnOf[term] >= 0) {
        builder.add(columnOf[term], Math.sqrt(weights[term]) * saturate(occurrenceWeight * counts[term], 2));
      }
      counts[term] = 0;
    }
    builder.endRow();
  }
  return builder.build();
}

function itemVectorsOf(own: Dense, requested: Dense, items: Int32Array): ItemVectors {
  const itemCount = own.values.length / DIMENSIONS;
  const byItem = groupRows(items, itemCount);
  const starts = byItem.starts.map((start, item) => start + item);
  const bytes = sharedArray(Int8Array, starts[itemCount] * DIMENSIONS);
  const vector = new Float32Array(DIMENSIONS);
  let used = 0;
  const append = (item: number, link: number): void => {
    for (let at = 0; at < DIMENSIONS; at++)
      vector[at] = own.values[item * DIMENSIONS + at] + (link < 0 ? 0 : requested.values[link * DIMENSIONS + at]);
    normalise(vector);
    for (let at = 0; at < DIMENSIONS; at++) bytes[used + at] = toByte(vector[at] * QUANTISATION_STEPS);
    used += DIMENSIONS;
  };
  for (let item = 0; item < itemCount; item++) {
    append(item, -1);
    for (let row = byItem.starts[item]; row < byItem.starts[item + 1]; row++) append(item, byItem.rows[row]);
  }
  return { starts, bytes };
}

/** The vectors that remain without some requests. `links` are those of all requests, which `vectors` were made with. */
export function vectorsWithout(vectors: ItemVectors, links: TextLinks, held: ReadonlySet<number>): ItemVectors {
  if (links.item.length > MAX_REQUEST_VECTORS) return vectors;
  const itemCount = vectors.starts.length - 1;
  const byItem = groupRows(links.item, itemCount);
  const [starts, bytes] = [new Int32Array(itemCount + 1), new Int8Array(vectors.bytes.length)];
  for (let item = 0, used = 0; item < itemCount; item++) {
    for (let row = vectors.starts[item]; row < vectors.starts[item + 1]; row++) {
      const request = row - vectors.starts[item] - 1;
      if (request >= 0 && held.has(links.text[byItem.rows[byItem.starts[item] + request]])) continue;
      bytes.set(vectors.bytes.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS), DIMENSIONS * used++);
    }
    starts[item + 1] = used;
  }
  return { starts, bytes };
}

/** Latent semantic analysis of all text at once. `links` are those of the requests that are in the index. */
export function embedOverall(
  index: InvertedIndex,
  statistics: TermStatistics,
  { requests, links }: { requests: Requests; links: TextLinks },
  random: Random,
): { overall: Embedding; vectors: ItemVectors } {
  const { itemCounts, weights } = statistics;
  // Words like "the" make up much of a large index, and would add nothing.
  const terms = commonTerms(itemCounts.map((count, term) => (count > 200 && weights[term] < 0.05 ? 0 : count)));
  const capacity = terms.reduce((sum, term) => sum + itemCounts[term], 0);
  const matrix = termMatrix(index, statistics, terms, true, capacity);
  normaliseColumns(matrix);
  const words = widened(truncatedSvd(matrix, DIMENSIONS, random).left, terms.length);
  const all = transposedTimes(matrix, words);
  const own = links.item.length > 0 ? transposedTimes(termMatrix(index, statistics, terms, false, matrix), words) : all;
  const embedded = requests.links.item.length <= MAX_REQUEST_VECTORS ? links : selectLinks(links, () => false);
  const vectors = itemVectorsOf(own, times(requestMatrix(requests, embedded, terms, statistics), words), embedded.item);
  const items = Int32Array.from({ length: index.itemCount }, (_, item) => item);
  return { overall: embeddingOf(OVERALL, items, all, packTerms(terms, words)), vectors };
}

// Finds each item's nearest by the words of its title and attributes, as a TF-IDF cosine over words and word pairs.
// Item vectors blur a brand or a product line into its topic. Shoppers often stay within one, so these are kept apart.

import { groupRows, rowsOf } from "../../../plugin/numeric/groups.js";
import { TopK } from "../../../plugin/numeric/top-k.js";
import { TEXT_WIDTH } from "../../../plugin/recommend/kernel-constants.js";
import { tokenize } from "../../../plugin/text/tokens.js";
import { GrowableArray, sharedArray } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";
import type { TextNeighbours } from "../domains/neighbours.js";

/** A term of more items than this finds no neighbours, which keeps the work linear. It still counts in their cosine. */
const MOST_ITEMS = 200;
/** How many of the items that share rare terms get their cosine worked out in full. */
const RESCORED = 3 * TEXT_WIDTH;
const MOST_WORDS = 40;

/** The distinct terms of each item, by number, back to back. */
function termsOf(texts: string[]): { starts: Int32Array; terms: Int32Array; termCount: number } {
  const numbers = new Map<string, number>();
  const [starts, terms] = [new Int32Array(texts.length + 1), new GrowableArray(Int32Array)];
  for (const [item, text] of texts.entries()) {
    const words = tokenize(text).slice(0, MOST_WORDS);
    const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
    for (const term of new Set([...words, ...pairs])) {
      if (!numbers.has(term)) numbers.set(term, numbers.size);
      terms.push(numbers.get(term) as number);
    }
    starts[item + 1] = terms.length;
  }
  return { starts, terms: terms.values, termCount: numbers.size };
}

/** `texts` has one for each item. */
export function titleNeighbours(texts: string[]): TextNeighbours {
  const { starts, terms, termCount } = termsOf(texts);
  const itemOf = new Int32Array(terms.length);
  for (const item of texts.keys()) itemOf.fill(item, starts[item], starts[item + 1]);
  const postings = groupRows(terms, termCount);
  postings.rows = postings.rows.map((entry) => itemOf[entry]);
  const itemsWith = (term: number): number => postings.starts[term + 1] - postings.starts[term];
  const squares = new Float32Array(termCount).map((_, term) => Math.log(1 + texts.length / itemsWith(term)) ** 2);
  const own = (item: number): Int32Array => terms.subarray(starts[item], starts[item + 1]);
  const norms = Float32Array.from(texts, (_, item) =>
    Math.sqrt(own(item).reduce((sum, term) => sum + squares[term], 0)),
  );

  const items = sharedArray(Int32Array, texts.length * TEXT_WIDTH).fill(-1);
  const similarities = sharedArray(Float32Array, texts.length * TEXT_WIDTH);
  const [dots, held] = [new Float32Array(texts.length), new Float32Array(termCount)];
  const [rough, nearest] = [new TopK(RESCORED), new TopK(TEXT_WIDTH)];
  for (const item of texts.keys()) {
    const met: number[] = [];
    for (const term of own(item)) {
      held[term] = squares[term];
      if (itemsWith(term) > MOST_ITEMS) continue;
      for (const other of rowsOf(postings, term)) {
        if (dots[other] === 0) met.push(other);
        dots[other] += squares[term];
      }
    }
    for (const other of met) {
      if (other !== item) rough.offer(other, dots[other] / norms[other]);
      dots[other] = 0;
    }
    for (const other of rough.take().keys) {
      let dot = 0;
      for (let entry = starts[other]; entry < starts[other + 1]; entry++) dot += held[terms[entry]];
      nearest.offer(other, dot / norms[other] / norms[item]);
    }
    for (const term of own(item)) held[term] = 0;
    const { keys, scores } = nearest.take();
    items.set(keys, item * TEXT_WIDTH);
    similarities.set(scores, item * TEXT_WIDTH);
  }
  return { width: TEXT_WIDTH, items, similarities };
}

export const titleNeighboursTask = defineTask(import.meta.url, titleNeighbours);

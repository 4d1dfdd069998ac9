// Learns the weights of short queries without any request, from queries made of the shop's own text: a few words of a
// title, the most telling words of a review, or both. The answer is the item, scored as if that review were not there.

import { OWN_FIELDS, REVIEW, TITLE } from "../../../plugin/search/fields.js";
import type { Weights } from "../../../plugin/search/model.js";
import { withoutContacts } from "../../../plugin/text/masking.js";
import { termOf } from "../../../plugin/text/terms.js";
import { tokenize } from "../../../plugin/text/tokens.js";
import { textAt } from "../../corpus/text-column.js";
import { permutation, type Random, seededRandom } from "../../numeric/random.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import { locate } from "../domains/texts.js";
import { exampleOf, searchHoldout } from "./examples.js";
import { HoldoutIndex, type SearchHoldout } from "./holdout-index.js";
import { fitSoftmax, type SearchExample } from "./softmax.js";
import { boundsOf, FIXED_WEIGHTS, flatten, unflatten } from "./weights.js";

const QUERIES = 400;
/**
 * Such queries show how far the other fields can be trusted beside titles. They cannot show how people word a title,
 * and the vectors have seen their reviews, so those weights stay as they are.
 */
const PENALTIES = { match: 3, prior: 10, lengthNorm: 10, title: 1e6, dense: 1e6, encoder: 1e6 };

function titleWords({ input }: SearchHoldout, item: number, count: number, random: Random): string[] {
  const words = tokenize(textAt(input.collection.own, OWN_FIELDS.length * item + TITLE));
  const start = Math.floor(random() * Math.max(1, words.length - count + 1));
  return words.slice(start, start + count);
}

function reviewWords(
  { input, termNumbers, textModel }: SearchHoldout,
  text: number,
  count: number,
  random: Random,
): string[] {
  const { columns, row } = locate(input.collection, text);
  const words = new Set(columns.flatMap((column) => tokenize(withoutContacts(textAt(column, row).slice(0, 2_000)))));
  const { weights, itemCounts } = textModel.statistics;
  const drawn = [...words].flatMap((word) => {
    const term = termNumbers.get(termOf(word, input.collection.language)) ?? -1;
    return itemCounts[term] > 1 ? { word, merit: weights[term] * (0.5 + random()) } : [];
  });
  return drawn
    .sort((a, b) => b.merit - a.merit)
    .slice(0, count)
    .map(({ word }) => word);
}

export async function learnFromOwnText(holdout: SearchHoldout): Promise<{ weights: Weights; examples: number }> {
  const { collection, seed } = holdout.input;
  const { links } = collection;
  const random = seededRandom(seed);
  // Each title and each review is as likely, so an item with many reviews is asked for more often.
  const usable = new GrowableArray(Int32Array);
  for (let link = 0; link < links.item.length; link++) {
    const field = links.field[link];
    if ((field === TITLE || field === REVIEW) && holdout.listable[links.item[link]]) usable.push(link);
  }
  const index = new HoldoutIndex(holdout, FIXED_WEIGHTS);
  const examples: SearchExample[] = [];
  for (const [at, drawn] of permutation(usable.length, random).subarray(0, QUERIES).entries()) {
    const link = usable.values[drawn];
    const item = links.item[link];
    const length = 2 + (at % 2);
    const fromReview = links.field[link] === REVIEW ? [0, 1, length][at % 3] : 0;
    const words = [
      ...reviewWords(holdout, links.text[link], fromReview, random),
      ...titleWords(holdout, item, length - fromReview, random),
    ];
    if (words.length === 0) continue;
    const found = await searchHoldout(index, `${words.join(" ")} `);
    examples.push(await exampleOf(index, { ...found, answers: [item], withoutReview: fromReview > 0 }, random));
  }
  const start = FIXED_WEIGHTS.short;
  if (examples.length === 0) return { weights: start, examples: 0 };
  const { match, prior, lengthNorm } = unflatten(
    fitSoftmax(examples, flatten(start), boundsOf("short", start, PENALTIES)),
  );
  return { weights: { ...start, match, prior, lengthNorm }, examples: examples.length };
}

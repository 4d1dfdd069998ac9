// How much a quote has in common with the review that the user then wrote, by TF-IDF cosine over plain words.
import type { Engine } from "../../plugin/engine.js";
import { LONGEST_QUOTE } from "../../plugin/explain/presentable.js";
import { shownText } from "../../plugin/explain/sentences.js";
import { groupRows, rowsOf } from "../../plugin/numeric/groups.js";
import { tokenize } from "../../plugin/text/tokens.js";
import type { Reviews } from "../corpus/corpus.js";
import { textAt } from "../corpus/text-column.js";
import type { Random } from "../numeric/random.js";
import { evenlySpaced } from "../train/explain/terms.js";
import { type Comparison, estimate } from "./measures.js";
import type { RatingSplit } from "./ratings.js";

const MOST_CASES = 3_000;
/** Words are counted in at most so many reviews. One in more than `COMMON` of them, or in only one, has no weight. */
const SAMPLE = 50_000;
const COMMON = 0.15;
/** With fewer reviews of an item, there is little to choose from. */
const FEWEST_REVIEWS = 3;

function wordsOf(text: string): string[] {
  return tokenize(shownText(text)).filter((word) => Buffer.byteLength(word) >= 3 && !/\d/.test(word));
}

function cosineIn({ count, title, text }: Reviews): (a: string, b: string) => number {
  const sample = evenlySpaced(count, SAMPLE);
  const frequencies = new Map<string, number>();
  for (const row of sample) {
    for (const word of new Set(wordsOf(`${textAt(title, row)} ${textAt(text, row)}`))) {
      frequencies.set(word, (frequencies.get(word) ?? 0) + 1);
    }
  }
  const vectorOf = (written: string): Map<string, number> => {
    const vector = new Map<string, number>();
    for (const word of wordsOf(written)) vector.set(word, (vector.get(word) ?? 0) + 1);
    for (const [word, times] of vector) {
      const reviews = frequencies.get(word) ?? 0;
      const counts = reviews > 1 && reviews <= COMMON * sample.length;
      vector.set(word, counts ? (1 + Math.log(times)) * Math.log(sample.length / reviews) : 0);
    }
    return vector;
  };
  return (a, b) => {
    const [first, second] = [vectorOf(a), vectorOf(b)];
    const dot = [...first].reduce((sum, [word, weight]) => sum + weight * (second.get(word) ?? 0), 0);
    return dot && dot / Math.hypot(...first.values()) / Math.hypot(...second.values());
  };
}

/** Beside the quote chosen without the user, and the opening of a random review of the item. No quote scores 0. */
export async function compareQuotes(
  engine: Engine,
  { training, cases }: RatingSplit,
  random: Random,
): Promise<Omit<Comparison, "test">> {
  const { reviews } = training;
  const byItem = groupRows(reviews.item, training.items.length);
  const cosine = cosineIn(reviews);
  const usable = cases.filter(({ text, numbers }) => text && rowsOf(byItem, numbers[1]).length >= FEWEST_REVIEWS);
  const cosines: number[][] = [];
  for (const { user, item, text, numbers } of usable.slice(0, MOST_CASES)) {
    const quoteFor = async (reader?: string): Promise<string> =>
      (await engine.rerank({ user: reader, items: [{ id: item }] })).items[0]?.reason?.quote?.text ?? "";
    const rows = rowsOf(byItem, numbers[1]);
    const drawn = textAt(reviews.text, rows[Math.floor(random() * rows.length)]).slice(0, LONGEST_QUOTE);
    cosines.push([await quoteFor(user), await quoteFor(), drawn].map((quote) => cosine(quote, text)));
  }
  return {
    cases: cosines.length,
    methods: ["Revector", "without the user", "random review"].map((method, index) => ({
      method,
      metrics: {
        cosine: estimate(
          cosines.map((each) => each[index]),
          1,
        ),
      },
    })),
  };
}

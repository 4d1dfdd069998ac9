import { languageDetector } from "../../plugin/text/language.js";
import type { Corpus } from "./corpus.js";
import { textAt } from "./text-column.js";

const SAMPLED_TEXTS = 300;
/** A title alone is too short to tell, so texts are joined into passages of about this length. */
const PASSAGE_LENGTH = 300;

function sample(count: number, read: (row: number) => string): string[] {
  const taken = Math.min(count, SAMPLED_TEXTS);
  return Array.from({ length: taken }, (_, index) => read(Math.floor((index * count) / taken)));
}

/** The language of most of an even sample of the catalogue, the reviews and the documents. English if there is no text. */
export async function corpusLanguage({
  items,
  reviews,
  documents,
}: Pick<Corpus, "items" | "reviews" | "documents">): Promise<string> {
  const texts = [
    ...sample(items.length, (item) => `${items[item].title ?? ""} ${items[item].description ?? ""}`),
    ...sample(reviews.count, (row) => textAt(reviews.text, row)),
    ...sample(documents.count, (row) => textAt(documents.text, row)),
  ].filter((text) => text.trim());
  if (texts.length === 0) return "en";

  const languageOf = await languageDetector();
  const votes = new Map([["en", 0]]);
  let passage = "";
  for (const [index, text] of texts.entries()) {
    passage += ` ${text.slice(0, PASSAGE_LENGTH)}`;
    if (passage.length < PASSAGE_LENGTH && index < texts.length - 1) continue;
    const language = languageOf(passage);
    if (language) votes.set(language, (votes.get(language) ?? 0) + Math.min(passage.length, PASSAGE_LENGTH));
    passage = "";
  }
  return [...votes].reduce((best, each) => (each[1] > best[1] ? each : best))[0];
}

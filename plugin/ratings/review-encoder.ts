import type { Generation } from "../generation/generation.js";
import { tokenize } from "../text/tokens.js";
import type { RatingModel } from "./model.js";
import type { EncodedText, RatedText } from "./rater.js";
import { keepSurprise, writeMarks } from "./review-features.js";
import { onScale, standardise } from "./scaler.js";
import { readsAs, sentimentOf, type Verdict } from "./sentiment.js";
import { type Regressor, writeSignals } from "./transrev/regressor.js";
import { ngrams, WORDS } from "./transrev/words.js";

/** Bounds the terms that are in memory at once, however long a history is. */
const TEXTS_PER_READ = 1_000;

export interface ReviewEncoder {
  generation: Generation;
  model: Omit<RatingModel, "items">;
  regressor: Regressor;
}
type Text = Pick<RatedText, "title" | "text">;

/** TransRev reads the title, or the body where the title has no word. The sentiment model reads each of the two. */
function termsOf({ title, text }: Text, model: ReviewEncoder["model"]): { lead: string[]; parts: string[][] } {
  const words = [tokenize(title), tokenize(text)];
  return {
    lead: ngrams(words[words[0].length > 0 ? 0 : 1], model.cutting),
    parts: words.map((part) => [...new Set(ngrams(part, model.sentimentCutting))]),
  };
}

/** Puts the h of each text into the regressor, and calls `use` while it is there. */
async function readEach(
  { generation, model, regressor }: ReviewEncoder,
  texts: readonly Text[],
  use: (index: number, read: { transrev: Verdict; linear: Verdict; written: boolean }) => void,
): Promise<void> {
  for (let first = 0; first < texts.length; first += TEXTS_PER_READ) {
    const terms = texts.slice(first, first + TEXTS_PER_READ).map((text) => termsOf(text, model));
    const distinct = [...new Set(terms.flatMap(({ lead, parts }) => lead.concat(...parts)))];
    const [indexes, weights] = [new Map<string, number>(), new Map<string, number>()];
    const vectors: Float32Array[] = [];
    for (const [index, row] of (await generation.read(WORDS, distinct)).entries()) {
      if (row?.embedded) indexes.set(distinct[index], vectors.push(row.embedded.vector) - 1);
      if (row?.weight !== undefined) weights.set(distinct[index], row.weight);
    }
    regressor.setWords(vectors, 2 * model.cutting.maxWords);
    for (const [index, { lead, parts }] of terms.entries()) {
      const tokens = lead.flatMap((term) => indexes.get(term) ?? []);
      regressor.embed(tokens);
      use(first + index, {
        transrev: { value: regressor.g(), terms: tokens.length },
        linear: sentimentOf(parts.map((part) => part.flatMap((term) => weights.get(term) ?? []))),
        written: lead.length > 0,
      });
    }
  }
}

export async function readTexts(reader: ReviewEncoder, texts: readonly Text[]): Promise<EncodedText[]> {
  const { regressor, model } = reader;
  const readings: EncodedText[] = [];
  await readEach(reader, texts, (_, { transrev, linear }) => {
    readings.push({ vector: regressor.h.slice(), rating: onScale(model.standard, readsAs(transrev, linear)) });
  });
  return readings;
}

/** The signals that training would have taken from these reviews. */
export async function reviewTargets(reader: ReviewEncoder, opinions: readonly RatedText[]): Promise<Float32Array> {
  const { regressor, model } = reader;
  const width = model.shrinkage.user.length;
  const signals = new Float32Array(opinions.length * width);
  await readEach(reader, opinions, (row, { linear, written }) => {
    const { rating, title, text } = opinions[row];
    const marks = row * width + regressor.h.length + 1;
    writeSignals(regressor, standardise(model.standard, rating), signals, row * width);
    writeMarks(model.standard, rating, written ? Buffer.byteLength(title + text) : 0, linear.value, signals, marks);
    keepSurprise(model.expectations, signals, marks);
  });
  return signals;
}

import type { Generation } from "../generation/generation.js";
import type { Regressor } from "../transrev/regressor.js";
import { writeSignals } from "../transrev/signals.js";
import { termsOf, WORDS } from "../transrev/terms.js";
import { keepSurprise, writeMarks } from "./marks.js";
import type { RatingModel } from "./model.js";
import type { Opinion, Reading } from "./rater.js";
import { onScale, standardise } from "./standard.js";

/** Bounds the terms that are in memory at once, however long a history is. */
const TEXTS_PER_READ = 1_000;

interface Reader {
  generation: Generation;
  model: RatingModel;
  regressor: Regressor;
}
type Text = Pick<Opinion, "title" | "text">;

/** Puts the h of each text into the regressor, and calls `use` while it is there. */
async function embedEach(
  { generation, model, regressor }: Reader,
  texts: readonly Text[],
  use: (place: number, written: boolean) => void,
): Promise<void> {
  for (let first = 0; first < texts.length; first += TEXTS_PER_READ) {
    const terms = texts.slice(first, first + TEXTS_PER_READ).map((text) => termsOf(text, model.cutting));
    const distinct = [...new Set(terms.flat())];
    const places = new Map<string, number>();
    const vectors: Float32Array[] = [];
    for (const [place, row] of (await generation.read(WORDS, distinct)).entries()) {
      if (row) places.set(distinct[place], vectors.push(row.vector) - 1);
    }
    regressor.setWords(vectors, 2 * model.cutting.maxWords);
    for (const [place, own] of terms.entries()) {
      regressor.embed(own.flatMap((term) => places.get(term) ?? []));
      use(first + place, own.length > 0);
    }
  }
}

export async function readTexts(reader: Reader, texts: readonly Text[]): Promise<Reading[]> {
  const { regressor, model } = reader;
  const readings: Reading[] = [];
  await embedEach(reader, texts, () => {
    readings.push({ vector: regressor.h.slice(), rating: onScale(model.standard, regressor.g()) });
  });
  return readings;
}

/** The signals that training would have taken from these reviews. */
export async function signalsOf(reader: Reader, opinions: readonly Opinion[]): Promise<Float32Array> {
  const { regressor, model } = reader;
  const width = model.shrinkage.user.length;
  const signals = new Float32Array(opinions.length * width);
  await embedEach(reader, opinions, (row, written) => {
    const { rating, title, text } = opinions[row];
    const marks = row * width + regressor.h.length + 1;
    writeSignals(regressor, standardise(model.standard, rating), signals, row * width);
    writeMarks(model.standard, rating, written ? Buffer.byteLength(title + text) : 0, signals, marks);
    keepSurprise(model.expectation, signals, marks);
  });
  return signals;
}

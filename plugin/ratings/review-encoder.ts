import type { Generation } from "../generation/generation.js";
import { tokenize } from "../text/tokens.js";
import type { RatingModel } from "./model.js";
import { residualise, writeReviewFeatures } from "./review-features.js";
import { onScale, standardise } from "./scaler.js";
import { mixReadings, type Reading, sentimentOf } from "./sentiment.js";
import { Regressor } from "./transrev/regressor.js";
import { ngrams, WORDS } from "./transrev/words.js";

/** Bounds the terms that are in memory at once, however long a history is. */
const TEXTS_PER_READ = 1_000;

/** Both are empty for a bare rating. */
export interface ReviewText {
  title: string;
  text: string;
}

export interface RatedText extends ReviewText {
  item: number;
  rating: number;
}

export interface EncodedText {
  /** h, in the space of the review vectors. */
  vector: Float32Array;
  /** The rating that the text reads as. */
  rating: number;
}

/** Reads new reviews with the stored word vectors and sentiment weights, as training read the others. */
export class ReviewEncoder {
  private readonly regressor: Regressor;

  constructor(
    private readonly generation: Generation,
    readonly model: Omit<RatingModel, "items">,
  ) {
    this.regressor = new Regressor(model.regression);
  }

  async encode(texts: readonly ReviewText[]): Promise<EncodedText[]> {
    const encoded: EncodedText[] = [];
    await this.readEach(texts, (_, { transrev, linear }) => {
      const rating = onScale(this.model.scaler, mixReadings(transrev, linear));
      encoded.push({ vector: this.regressor.h.slice(), rating });
    });
    return encoded;
  }

  /** By review: h, rating − g(h), then its review features. */
  async targets(reviews: readonly RatedText[]): Promise<Float32Array> {
    const { scaler, shrinkage, lines } = this.model;
    const width = shrinkage.user.length;
    const targets = new Float32Array(reviews.length * width);
    await this.readEach(reviews, (row, { linear, hasWords }) => {
      const { rating, title, text } = reviews[row];
      const start = row * width + this.regressor.h.length + 1;
      this.regressor.writeTargets(standardise(scaler, rating), targets, row * width);
      writeReviewFeatures(scaler, rating, hasWords ? Buffer.byteLength(title + text) : 0, linear.value, targets, start);
      residualise(lines, targets, start);
    });
    return targets;
  }

  /** TransRev reads the title, or the body where the title has no word. The sentiment model reads each of the two. */
  private termsOf({ title, text }: ReviewText): { lead: string[]; parts: string[][] } {
    const words = [tokenize(title), tokenize(text)];
    return {
      lead: ngrams(words[words[0].length > 0 ? 0 : 1], this.model.ngramOptions),
      parts: words.map((part) => [...new Set(ngrams(part, this.model.sentimentNgramOptions))]),
    };
  }

  /** Puts the h of each text into the regressor, and calls `use` while it is there. */
  private async readEach(
    texts: readonly ReviewText[],
    use: (index: number, read: { transrev: Reading; linear: Reading; hasWords: boolean }) => void,
  ): Promise<void> {
    const { generation, model, regressor } = this;
    for (let first = 0; first < texts.length; first += TEXTS_PER_READ) {
      const terms = texts.slice(first, first + TEXTS_PER_READ).map((text) => this.termsOf(text));
      const distinct = [...new Set(terms.flatMap(({ lead, parts }) => lead.concat(...parts)))];
      const [indexes, weights] = [new Map<string, number>(), new Map<string, number>()];
      const vectors: Float32Array[] = [];
      for (const [index, row] of (await generation.read(WORDS, distinct)).entries()) {
        if (row?.embedded) indexes.set(distinct[index], vectors.push(row.embedded.vector) - 1);
        if (row?.weight !== undefined) weights.set(distinct[index], row.weight);
      }
      regressor.setWords(vectors, 2 * model.ngramOptions.maxWords);
      for (const [index, { lead, parts }] of terms.entries()) {
        const tokens = lead.flatMap((term) => indexes.get(term) ?? []);
        regressor.embed(tokens);
        use(first + index, {
          transrev: { value: regressor.g(), terms: tokens.length },
          linear: sentimentOf(parts.map((part) => part.flatMap((term) => weights.get(term) ?? []))),
          hasWords: lead.length > 0,
        });
      }
    }
  }
}

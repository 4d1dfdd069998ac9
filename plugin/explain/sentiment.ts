import type { Call, Result } from "../api/operations.js";
import type { View } from "../live/view.js";
import { raterOf } from "../ratings/rater.js";
import { sigmoid } from "./polarity.js";
import { loadPassageReader } from "./reader.js";
import { shownText } from "./sentences.js";

/** The rating that a text reads as, and how much of it was understood. A text of unknown words is in mid-scale. */
export async function sentiment(view: View, { text }: Call<"sentiment">): Promise<Result<"sentiment">> {
  const { min, max } = raterOf(view).scale;
  const reader = await view.generation.once(loadPassageReader);
  const features = reader.featuresIn(shownText(text));
  const known = features.filter(({ word }) => word.term >= 0 || word.valence !== 0);
  return {
    rating: min + (max - min) * sigmoid(reader.polarityOf(features)),
    coverage: known.length / features.length || 0,
  };
}

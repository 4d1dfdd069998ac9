import type { Corpus } from "../corpus.js";
import { FEWEST_TO_VALIDATE } from "./splits.js";

/** What these reviews could not teach the rating models. */
export function notesOn({ reviews, users }: Corpus, learned: { terms: number; blend: boolean }): string[] {
  const few = reviews.count < FEWEST_TO_VALIDATE;
  const equal = reviews.rating.every((rating) => rating === reviews.rating[0]);
  const notes: [applies: boolean, note: string][] = [
    [
      few,
      `Fewer than ${FEWEST_TO_VALIDATE} reviews are too few to validate on, so the rating model has default settings.`,
    ],
    [equal, `All ratings are equal, so every prediction is ${reviews.rating[0]}.`],
    [users.length === 0, "No review has a user, so an item's predicted rating is the same for everybody."],
    [learned.terms === 0, "The reviews have no text to learn words from, so every text reads as the same rating."],
    [
      !few && !equal && !learned.blend,
      "No other signal helped on held-out ratings, so the default model is TransRev alone.",
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}

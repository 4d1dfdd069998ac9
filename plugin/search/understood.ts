import type { Result } from "../api/operations.js";
import type { Query } from "./query.js";

/** How a query was read. It tells only what the lexicon knows, so a word that only requests have counts as ignored. */
export function understood({ keywords, words }: Query, isCode: boolean): Result<"search">["understood"] {
  if (isCode) return { words, corrected: [], ignored: [] };
  const result: Result<"search">["understood"] = { words: [], corrected: [], ignored: [] };
  keywords.forEach(({ word, typed, isKnown, correction }, at) => {
    const before: Query["keywords"][number] | undefined = keywords[at - 1];
    const last = result.corrected.at(-1);
    if (typed !== undefined) {
      if (last && before?.typed === typed) last.to += ` ${word}`;
      else result.corrected.push({ from: typed, to: word });
    }
    if (!correction) {
      result[isKnown ? "words" : "ignored"].push(word);
    } else if (last && before?.correction === correction) {
      last.from += ` ${word}`;
    } else {
      const meant = correction.words.map(({ written }) => written);
      result.words.push(...meant);
      result.corrected.push({ from: word, to: meant.join(" ") });
    }
  });
  return result;
}

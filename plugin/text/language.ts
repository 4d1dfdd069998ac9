// A language is named by its ISO 639-1 code, such as "de".

import { RevectorError } from "../common/errors.js";

/** The languages that are stemmed by @orama/stemmers, with their names there. */
export const STEMMED_LANGUAGES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ar: "arabic",
    bg: "bulgarian",
    da: "danish",
    de: "german",
    el: "greek",
    es: "spanish",
    fi: "finnish",
    fr: "french",
    hu: "hungarian",
    id: "indonesian",
    it: "italian",
    lt: "lithuanian",
    nl: "dutch",
    no: "norwegian",
    pt: "portuguese",
    ro: "romanian",
    ru: "russian",
    sr: "serbian",
    sv: "swedish",
    tr: "turkish",
    uk: "ukrainian",
  }),
);

/** The code of a language that was given as a code, a locale ("pt-BR") or an English name. */
export function parseLanguage(given: string): string {
  const [name] = given.trim().toLowerCase().split(/[-_]/);
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  if (/^[a-z]{2}$/.test(name) && names.of(name)) return name === "nb" || name === "nn" ? "no" : name;
  const code = ["en", "ko", ...STEMMED_LANGUAGES.keys()].find((each) => names.of(each)?.toLowerCase() === name);
  if (code) return code;
  const shown = JSON.stringify(given.slice(0, 40));
  throw new RevectorError("invalid", `${shown} is not a language. Give its two-letter code, such as de or fr.`);
}

/** Brand names and codes read a little like any language, so another must beat English by this much of a score of 1. */
const MARGIN_OVER_ENGLISH = 0.03;
const FEWEST_BYTES = 20;

/**
 * Gives the function that tells a text's language from its first 350 bytes, or undefined if the text is too short.
 * The detector is large, so it is loaded only here.
 */
export async function languageDetector(): Promise<(text: string) => string | undefined> {
  const { eld } = await import("eld/extrasmall");
  return (text) => {
    const result = eld.detect(text);
    if (!result.language || Buffer.byteLength(text) < FEWEST_BYTES) return undefined;
    const scores = result.getScores();
    return scores[result.language] - (scores.en ?? 0) < MARGIN_OVER_ENGLISH ? "en" : result.language;
  };
}

import { createRequire } from "node:module";
import type JSON5 from "json5";

const BLANK = /^(?:|-|null|none|nan|nat|#?n\/a|\\N|undefined)$/i;
const FLAGS = new Map<string, boolean>([
  ...["true", "t", "yes", "y", "1", "1.0"].map((word) => [word, true] as const),
  ...["false", "f", "no", "n", "0", "0.0"].map((word) => [word, false] as const),
]);

/** A name without its case, spacing and punctuation: "Review Score" and "review_score" are both "reviewscore". */
export function plainName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Whether this is how a database, a spreadsheet or pandas writes a missing value. */
export function isBlank(text: string): boolean {
  return text.length <= "undefined".length && BLANK.test(text);
}

/** A yes or a no in any usual spelling, or undefined for anything else. */
export function toFlag(value: unknown): boolean | undefined {
  return typeof value === "object" ? undefined : FLAGS.get(String(value).trim().toLowerCase());
}

/** A value as a message shows it: short, and with no character that a terminal would act on. */
export function quoted(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  const text = String(value);
  return `"${text.slice(0, 60).replace(/\p{C}/gu, "?")}${text.length > 60 ? "…" : ""}"`;
}

const PYTHON_WORDS: Record<string, string> = { True: "true", False: "false", None: "null", nan: "null" };
const STRING_OR_WORD = /u?('(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?)|\b(True|False|None|nan)\b/g;

let json5: typeof JSON5 | undefined;

/**
 * The value that a text spells as JSON or as Python prints it, else the text. Amazon's 2014 catalogues, Yelp's
 * attributes and lists that pandas saved are all Python, which is JSON5 but for a few words.
 */
export function fromLiteral(text: string): unknown {
  json5 ??= createRequire(import.meta.url)("json5") as typeof JSON5;
  try {
    return json5.parse(text.replace(STRING_OR_WORD, (_, string, word) => string ?? PYTHON_WORDS[word]));
  } catch {
    return text;
  }
}

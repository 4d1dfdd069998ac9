import { createRequire } from "node:module";
import type JSON5 from "json5";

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

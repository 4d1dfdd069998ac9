const WORD = /[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*/gu;

/** The lower-case words of a text, in order. */
export function tokenize(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(WORD) ?? [];
}

/** An apostrophe belongs to a word only between letters or digits. */
const WORD = /[\p{L}\p{N}](?:['’]?[\p{L}\p{N}\p{M}]){0,63}/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const ASCII = /^[\0-\x7f]*$/;

let segmenter: Intl.Segmenter | undefined;

/**
 * The lower-case words of a text, in order. Accents stay, "don’t" is "don't", and scripts written without spaces are
 * split by ICU's dictionaries. A word has at most 64 letters: a longer run becomes several.
 */
export function tokenize(text: string): string[] {
  if (ASCII.test(text)) return text.toLowerCase().match(WORD) ?? [];
  const words: string[] = [];
  // NFKC would turn the acute accent, often typed for an apostrophe, into a space and a mark, and ™ into letters.
  const normal = text.replaceAll("´", "'").replaceAll("™", " ").normalize("NFKC");
  for (const run of normal.match(WORD) ?? []) {
    const word = run.toLowerCase().replaceAll("’", "'");
    if (UNSPACED.test(word)) {
      segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
      for (const { segment } of segmenter.segment(word)) if (segment !== "'") words.push(segment);
    } else {
      words.push(word);
    }
  }
  return words;
}

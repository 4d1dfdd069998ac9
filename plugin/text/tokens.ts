/** An apostrophe belongs to a word only between letters or digits. "c++" and "f#" are words too. */
const WORD = /[a-zA-Z](?:\+\+|#)|[\p{L}\p{N}](?:['’]?[\p{L}\p{N}\p{M}]){0,63}/gu;
/** The scripts that are written without spaces. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const ASCII = /^[\0-\x7f]*$/;
/** A character with those that normalisation can merge into it: marks, Hangul vowels and finals, voicing signs. */
const CLUSTER = /.[\p{M}\u1160-\u11ff\uff9e\uff9f]*/gsu;

let segmenter: Intl.Segmenter | undefined;

/** NFKC alone would turn the acute accent, often typed for an apostrophe, into a space and a mark, and ™ into letters. */
function normalised(text: string): string {
  return text.replaceAll("´", "'").replaceAll("™", " ").normalize("NFKC");
}

function eachWord(normal: string, visit: (word: string, start: number, end: number) => void): void {
  for (const { 0: run, index: start } of normal.matchAll(WORD)) {
    const add = (word: string, offset: number): void =>
      visit(word.toLowerCase().replaceAll("’", "'"), start + offset, start + offset + word.length);
    if (UNSPACED.test(run)) {
      segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
      for (const { segment, index } of segmenter.segment(run)) if (!"'’".includes(segment)) add(segment, index);
    } else {
      add(run, 0);
    }
  }
}

/**
 * The lower-case words of a text, in order. Accents stay, "don’t" is "don't", and scripts written without spaces are
 * split by ICU's dictionaries. A word has at most 64 letters: a longer run becomes several.
 */
export function tokenize(text: string): string[] {
  if (ASCII.test(text)) return text.toLowerCase().match(WORD) ?? [];
  const words: string[] = [];
  eachWord(normalised(text), (word) => words.push(word));
  return words;
}

export interface WordSpan {
  word: string;
  start: number;
  end: number;
}

/** The words that `tokenize` gives, each with its offsets in the text as it was given. */
export function wordSpans(text: string): WordSpan[] {
  if (ASCII.test(text)) {
    const lower = text.toLowerCase();
    let end = 0;
    return (lower.match(WORD) ?? []).map((word) => {
      const start = lower.indexOf(word, end);
      end = start + word.length;
      return { word, start, end };
    });
  }
  let normal = normalised(text);
  // Where normalisation changes the text, these map each of its offsets back.
  const [starts, ends]: number[][] = [[], []];
  if (normal !== text) {
    normal = text.replace(CLUSTER, (cluster, offset: number) => {
      const replacement = normalised(cluster);
      for (let unit = 0; unit < replacement.length; unit++) {
        starts.push(offset);
        ends.push(offset + cluster.length);
      }
      return replacement;
    });
  }
  const spans: WordSpan[] = [];
  eachWord(normal, (word, start, end) =>
    spans.push({ word, start: starts[start] ?? start, end: ends[end - 1] ?? end }),
  );
  return spans;
}

import { plainText } from "../rows/markup.js";
import { mask } from "../text/masking.js";

/** No answer shows more of a review, in characters. */
const LONGEST_TEXT = 5_000;
/** Two quotes that open with so many of the same characters are one. */
const SAME_OPENING = 40;

/** A text of at most `length` characters: a longer one is cut after a word, and ends with an ellipsis. */
export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(" ", length - 1);
  return `${text.slice(0, space > length / 2 ? space : length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A user's text as answers show it: without markup, e-mail addresses and phone numbers. */
export function shownText(text: string): string {
  // The first cut bounds the work. The second removes what the first may have left of a contact.
  const masked = mask(plainText(text.slice(0, 2 * LONGEST_TEXT)));
  return shortened(masked, text.length > 2 * LONGEST_TEXT ? Math.min(LONGEST_TEXT, masked.length - 1) : LONGEST_TEXT);
}

/** Characters `start` up to `end` of a text. */
export interface Span {
  start: number;
  end: number;
}

const ABBREVIATION = String.raw`(?:^|[\s(.])(?:[A-Za-z]|[Vv]s|Mrs?|Dr|St|ft|oz|lbs?|[Aa]pprox|ca|bzw)\.`;
/** Reviews often lack the space after a full stop, or the capital. `Intl.Segmenter` needs both, and is ten times slower. */
const SENTENCE_END = new RegExp(
  String.raw`[.!?](?<!${ABBREVIATION})(?:(?<!\.\.)["')”’]?(?=\s)|(?<=[\p{Ll})!]{2}.)(?=\p{Lu}[\p{Ll} ']))|[。！？\n]`,
  "gu",
);

export interface TextSpan extends Span {
  text: string;
}

/** The sentences of a text, without the space around them. */
export function sentencesOf(whole: string): TextSpan[] {
  const sentences: TextSpan[] = [];
  SENTENCE_END.lastIndex = 0;
  for (let from = 0; from < whole.length; ) {
    const to = SENTENCE_END.test(whole) ? SENTENCE_END.lastIndex : whole.length;
    const rest = whole.slice(from, to).trimStart();
    const text = rest.trimEnd();
    if (text) sentences.push({ start: to - rest.length, end: to - rest.length + text.length, text });
    from = to;
  }
  return sentences;
}

/** The sentences of a text as answers show it. One that is longer than `length` comes in parts, cut after a word. */
export function excerptsOf(written: string, length: number): string[] {
  return sentencesOf(shownText(written)).flatMap(({ text }) => {
    const parts: string[] = [];
    let rest = text;
    while (rest.length > length) {
      const part = shortened(rest, length);
      parts.push(part);
      rest = `…${rest.slice(part.length - 1).trimStart()}`;
    }
    return [...parts, rest];
  });
}

export interface Written {
  title: string;
  text: string;
}

const shown = new WeakMap<Written, Written>();

/** Kept for as long as the review is. */
export function shownReview(review: Written): Written {
  let texts = shown.get(review);
  if (!texts) {
    texts = { title: shownText(review.title), text: shownText(review.text) };
    shown.set(review, texts);
  }
  return texts;
}

/** The title, and the body on the next line. */
export function joined({ title, text }: Written): string {
  return `${title}\n${text}`;
}

/** The text that a review's passages are spans of. */
export function quotedText(review: Written): string {
  return joined(shownReview(review));
}

/** What two quotes share if they count as the same. */
export function openingOf(quote: string): string {
  return quote.slice(0, SAME_OPENING).toLowerCase();
}

/** Two reviews with the same wording are never in one answer. Empty for a review with nothing to show. */
export function wording({ title, text }: Written): string {
  return (text.trim() || title.trim()).toLowerCase();
}

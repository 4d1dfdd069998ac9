import { plainText } from "../rows/markup.js";
import { mask } from "../text/masking.js";

/** No answer shows more of a review, in characters. */
const LONGEST_TEXT = 5_000;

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

/** Reviews often lack the space after a full stop, or the capital. `Intl.Segmenter` needs both, and is ten times slower. */
const SENTENCE_END = /[.!?](?<!\.\.)["')”’]?(?=\s)|[.!?](?<=[\p{Ll})!]{2}.)(?=\p{Lu}[\p{Ll} '])|[。！？]|\n/gu;
const ABBREVIATION = /(?:^|[\s(.])(?:[a-z]|vs|mrs?|dr|st|ft|oz|lbs?|approx|ca|bzw)\.$/i;

/** The sentences of a text, without the space around them. */
export function sentencesOf(text: string): Span[] {
  const sentences: Span[] = [];
  let start = 0;
  const endAt = (end: number): void => {
    const sentence = text.slice(start, end).trimStart();
    if (sentence)
      sentences.push({ start: end - sentence.length, end: end - sentence.length + sentence.trimEnd().length });
    start = end;
  };
  for (const { index, 0: mark } of text.matchAll(SENTENCE_END)) {
    if (!ABBREVIATION.test(text.slice(Math.max(0, index - 7), index + 1))) endAt(index + mark.length);
  }
  endAt(text.length);
  return sentences;
}

/** The sentences of a text as answers show it. One that is longer than `length` comes in parts, cut after a word. */
export function excerptsOf(written: string, length: number): string[] {
  const text = shownText(written);
  return sentencesOf(text).flatMap(({ start, end }) => {
    const parts: string[] = [];
    let rest = text.slice(start, end);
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

/** The text that a review's passages are spans of: its title, and its body on the next line. */
export function quotedText(review: Written): string {
  const { title, text } = shownReview(review);
  return `${title}\n${text}`;
}

/** Two reviews with the same wording are never in one answer. Empty for a review with nothing to show. */
export function wording({ title, text }: Written): string {
  return (text.trim() || title.trim()).toLowerCase();
}

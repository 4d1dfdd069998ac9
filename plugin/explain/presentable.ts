// Which sentences of a review can be shown apart from it, and how well they read.

import type { Feature } from "./polarity.js";
import type { Span, TextSpan } from "./sentences.js";
import type { Word } from "./vocabulary.js";
import { CONTINUATIONS, OFF_TOPIC, PERSONAL } from "./word-lists.js";

export const LONGEST_QUOTE = 280;
export const MOST_BLEMISHES = 1;
/** A longer sentence is most often several that lack their full stops. */
const MOST_WORDS = 40;
/** A longer one is a blemish, and so is one of half that with no full stop. */
const EASY_WORDS = 28;

const UNFIT = new RegExp(
  [
    // A question, or a sentence that trails off.
    /\?|\b[Ww]hat (?:else|more|do|can)\b|(?:\.\.|[…:,;]| (?:an?|and|any|because|I|I can|my|of|or|the))$/,
    // A link, a masked contact, markup, or a list item.
    /https?:|www\.|\.com\b|[<>[\]{}*_|=]|:-|^[^\p{L}"“'¡]/u,
    // Shouting, or sentences that run together where line ends were lost.
    /(?:\p{Lu}{2,20}[ ,']{1,2}){4}|[a-z]{2}(?:I |[A-Z]{2} |;\S|["')]?[.!:]\)?[A-Z])| ;/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "u",
);
const ADDITION =
  /^(?:In addition|On (?:top of|a \w+ note)|If (?:that|so)|As (?:for|I said)|For (?:example|instance))|\btoo\W{0,3}$/;

export interface Sentence extends TextSpan {
  words: Word[];
  features: Feature[];
}

function isBalanced(text: string): boolean {
  if (!/[()"“”]/.test(text)) return true;
  return text.split("(").length === text.split(")").length && text.split(/["“”]/).length % 2 === 1;
}

/** Whether a sentence is fit to show, and about the product. It may still be a complaint. */
export function isPresentable({ text, words }: Sentence): boolean {
  return (
    text.length <= LONGEST_QUOTE &&
    words.length <= MOST_WORDS &&
    !words.some((word) => word.isService) &&
    !OFF_TOPIC.test(text) &&
    !UNFIT.test(text) &&
    isBalanced(text)
  );
}

/** Whether a passage can start with this sentence. */
export function standsAlone({ text, words }: Sentence): boolean {
  return words.length > 0 && !words[0].isReservation && !CONTINUATIONS.has(words[0].text) && !ADDITION.test(text);
}

/** Whether a sentence tells of the product, as "The lid locks with a twist" does, and not of its buyer. */
export function describes({ words }: Sentence): boolean {
  return !words.some(({ text, isHypothetical }) => isHypothetical || PERSONAL.has(text));
}

/** Whether only spaces part two sentences. A title, or a line of a list, does not run on into the next. */
export function followsOn(whole: string, first: Span, second: Span): boolean {
  const gap = whole.slice(first.end, second.start);
  return gap ? /^[^\S\n]+$/.test(gap) : "。！".includes(whole[first.end - 1]);
}

/** Counts a small first letter, a row of dots, a missing full stop (which a title may lack), and great length. */
export function blemishesOf({ text, words }: Sentence, isInTitle: boolean): number {
  const isOpen = !isInTitle && /[\p{sc=Latin}\d]$/u.test(text);
  const isLong = words.length > (isOpen ? EASY_WORDS / 2 : EASY_WORDS);
  return Number(/^\p{Ll}/u.test(text)) + Number(/\.\.|!!/.test(text)) + Number(isOpen) + Number(isLong);
}

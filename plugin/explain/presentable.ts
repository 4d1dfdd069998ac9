// Which sentences of a review can be shown apart from it.

import type { Feature, PolarityWord } from "./polarity.js";
import type { Span } from "./sentences.js";
import { CONTINUATIONS, RESERVATIONS, SERVICE, SERVICE_PHRASE } from "./word-lists.js";

export const LONGEST_QUOTE = 280;

/** A question, a sentence that trails off, a link, a masked contact, markup, a list item, or shouting. */
const UNFIT =
  /\?|\b[Ww]hat (?:else|more|do|can)\b|(?:\.\.|[…:,;])$|https?:|www\.|\.com\b|\[(?:e-mail|phone)\]|[<>[\]{}*_|=]|^[^\p{L}"“'¡$]|(?:\p{Lu}{2,20}[ ,']{1,2}){4}/u;

export interface Sentence extends Span {
  text: string;
  words: PolarityWord[];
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
    !words.some((word) => SERVICE.has(word.text)) &&
    !SERVICE_PHRASE.test(text) &&
    !UNFIT.test(text) &&
    isBalanced(text)
  );
}

/** Whether a passage can start with this sentence. */
export function standsAlone({ words }: Sentence): boolean {
  return words.length > 0 && !CONTINUATIONS.has(words[0].text) && !RESERVATIONS.has(words[0].text);
}

/** Whether two sentences stand on one line. A title, or a line of a list, does not run on into the next. */
export function followsOn(text: string, first: Span, second: Span): boolean {
  return !text.slice(first.end, second.start).includes("\n");
}

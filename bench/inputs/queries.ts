import type { Random } from "#built/indexer/numeric/random.js";
import type { Query } from "./cases.js";

const REQUEST_WORDS = 8;
const TITLE_WORDS = 4;

export function requestFor(item: string, text: string): Query {
  return { text: text.trim().split(/\s+/, REQUEST_WORDS).join(" "), gains: { [item]: 1 } };
}

/** Asks for an item by the first words of its title. */
export function lookupOf(item: string, title: string): Query {
  return { text: title.toLowerCase().split(/\s+/, TITLE_WORDS).join(" "), gains: { [item]: 1 } };
}

/** In one word of five letters or more, a letter is left out, doubled or swapped with the next. */
export function withTypo({ text, gains }: Query, random: Random): Query {
  const pick = (count: number): number => Math.floor(random() * count);
  const words = text.match(/\p{L}{5,}/gu);
  if (!words) return { text, gains };
  const word = words[pick(words.length)];
  const place = 1 + pick(word.length - 2);
  const [one, two] = word.slice(place);
  const typo = word.slice(0, place) + [two, one + one + two, two + one][pick(3)] + word.slice(place + 2);
  return { text: text.replace(word, typo), gains };
}

/** The query with half of its last word, if that has four letters or more. */
export function prefixesOf({ text }: Query): Query[] {
  const [, head, word] = /^(.* |)(\p{L}{4,})$/u.exec(text.toLowerCase()) ?? [];
  return word ? [{ text: head + word.slice(0, Math.ceil(word.length / 2)), gains: { [word]: 1 } }] : [];
}

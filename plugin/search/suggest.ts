// Completes what a shopper is typing, from the titles of the items that pass the rules.

import type { Call, Result } from "../api/operations.js";
import type { View } from "../live/view.js";
import { foldAccents } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import { StoredIndex } from "./look-up.js";
import { SHORT_WORDS } from "./query.js";
import { ItemSet } from "./words/item-set.js";
import { readKeywords, SURE } from "./words/keywords.js";
import type { Lexicon, Word } from "./words/lexicon.js";
import { corrections } from "./words/variants.js";

const MOST_COMPLETIONS = 200;
/** The titles that are read for the words that follow a phrase. */
const MOST_TITLES = 2_000;

/** Words as the shop writes them, and the items that have them all in their title. */
interface Phrase {
  words: string[];
  /** The numbers of the last word's forms. */
  last: number[];
  items: ItemSet;
}

/** The finished words, corrected. Undefined where no title could have one of them. */
function readPhrase(lexicon: Lexicon, words: string[], allowed: Uint8Array): Phrase | undefined {
  const phrase: Phrase = {
    words: [],
    last: [],
    items: new ItemSet(allowed.length).addBits(ItemSet.ofMask(allowed).bits),
  };
  for (const { variants, correction } of readKeywords(lexicon, words, false)) {
    const sure = variants.filter(({ confidence }) => confidence >= SURE);
    const meant = correction ?? sure[0];
    if (!meant) return undefined;
    const having = new ItemSet(allowed.length);
    for (const { items } of sure) having.add(items);
    phrase.items.intersect(having);
    phrase.words.push(...meant.words.map(({ written }) => written));
    phrase.last = sure.map((variant) => variant.words[variant.words.length - 1].number);
  }
  return phrase;
}

/** Those of the words that the phrase's titles have, the commonest among them first. */
function inTitles({ items: among }: Phrase, words: Word[]): Word[] {
  const counts = new Map(words.map((word) => [word, word.items.reduce((sum, item) => sum + +among.has(item), 0)]));
  return words.filter((word) => counts.get(word)).sort((a, b) => (counts.get(b) as number) - (counts.get(a) as number));
}

/** The words that come right after the phrase's last one in its titles, the commonest first. */
function followers(lexicon: Lexicon, { words, last, items }: Phrase): string[] {
  const counts = new Map<number, number>();
  for (const item of items.items().subarray(0, MOST_TITLES)) {
    const title = lexicon.titles.wordsOf(item);
    for (let at = 1; at < title.length; at++)
      if (last.includes(title[at - 1])) counts.set(title[at], (counts.get(title[at]) ?? 0) + 1);
  }
  // A word that a tenth of all titles have, such as "with", makes no suggestion.
  const isTelling = (number: number): boolean =>
    lexicon.titles.itemsWith(number).length <= Math.max(20, lexicon.listed.length / 10);
  return [...counts]
    .filter(([number]) => isTelling(number))
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([number]) => lexicon.titleWord(number))
    .filter((word) => !words.includes(word) && /\D\D/.test(word));
}

function suggestions(lexicon: Lexicon, text: string, allowed: Uint8Array): string[][] {
  const words = tokenize(text);
  if (words.length === 0 || words.length > SHORT_WORDS) return [];
  const unfinished = /\s/.test(text.slice(-1)) ? undefined : words.pop();
  const phrase = readPhrase(lexicon, words, allowed);
  if (!phrase) return [];
  const continued = (start: Phrase): string[][] => followers(lexicon, start).map((word) => [...start.words, word]);
  if (unfinished === undefined) return continued(phrase);

  const starting = lexicon.startingWith(foldAccents(unfinished), MOST_COMPLETIONS);
  const guesses =
    starting.length > 0 ? starting : corrections(lexicon, unfinished, false, 1).map(({ words }) => words[0]);
  const endings = [
    ...new Map(
      inTitles(phrase, guesses)
        .reverse()
        .map((word) => [word.term, word]),
    ).values(),
  ];
  const best = inTitles(phrase, endings);
  const found = best.map(({ written }) => [...phrase.words, written]);
  // The words of descriptions and reviews have no list of items here, so they serve only where there are no rules.
  if (words.length === 0 && allowed === lexicon.listed)
    found.push(
      ...guesses.filter(({ term }) => !best.some((word) => word.term === term)).map(({ written }) => [written]),
    );
  if (best.length === 0) return found;
  const items = new ItemSet(allowed.length).add(best[0].items).intersect(phrase.items);
  const longer = continued({ words: found[0], last: [best[0].number], items });
  return [...found.slice(0, best.length), ...longer, ...found.slice(best.length)];
}

export async function suggest(view: View, call: Call<"suggest">): Promise<Result<"suggest">> {
  const [{ lexicon }, allowed] = await Promise.all([StoredIndex.of(view), view.catalogue.allowed(call)]);
  const texts = new Set(suggestions(lexicon, call.query, allowed).map((words) => words.join(" ")));
  return { suggestions: [...texts].slice(0, call.limit).map((text) => ({ text })) };
}

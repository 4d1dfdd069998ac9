// Completes what a shopper is typing, from the titles of the items that pass the rules.

import type { Call, Result } from "../api/operations.js";
import type { View } from "../live/view.js";
import { ItemSet } from "../numeric/item-set.js";
import { foldAccents } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import { SHORT_WORDS } from "./query.js";
import { StoredIndex } from "./stored-index.js";
import { readKeywords } from "./words/keywords.js";
import type { Lexicon, Word } from "./words/lexicon.js";
import { addTitled } from "./words/titles.js";
import { corrections, SURE } from "./words/variants.js";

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
function readPhrase(lexicon: Lexicon, words: string[], allowed: ItemSet): Phrase | undefined {
  const phrase: Phrase = { words: [], last: [], items: allowed.copy() };
  for (const { variants, correction } of readKeywords(lexicon, words, false)) {
    const sure = variants.filter(({ confidence }) => confidence >= SURE);
    const meant = correction ?? sure[0];
    if (!meant) return undefined;
    const having = new ItemSet(allowed.itemCount);
    for (const { items } of sure) addTitled(having, items);
    phrase.items.intersect(having);
    phrase.words.push(...meant.words.map(({ written }) => written));
    phrase.last = sure.map((variant) => variant.words[variant.words.length - 1].number);
  }
  return phrase;
}

/** By word number: how often a word comes right after the phrase's last one in its titles. */
function followers(lexicon: Lexicon, { last, items }: Phrase): Map<number, number> {
  const counts = new Map<number, number>();
  const titled = last.length > 0 ? items.items() : [];
  for (let index = 0; index < Math.min(titled.length, MOST_TITLES); index++) {
    const title = lexicon.titles.wordsOf(titled[index]);
    for (let at = 1; at < title.length; at++)
      if (last.includes(title[at - 1])) counts.set(title[at], (counts.get(title[at]) ?? 0) + 1);
  }
  return counts;
}

/** The phrase with each word that follows it in a title, the commonest first. */
function continued(lexicon: Lexicon, phrase: Phrase): string[][] {
  // A word that a tenth of all titles have, such as "with", makes no suggestion.
  const most = Math.max(20, lexicon.listed.itemCount / 10);
  return [...followers(lexicon, phrase)]
    .filter(([number]) => lexicon.titles.itemsWith(number).length <= most)
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([number]) => lexicon.titleWord(number))
    .filter((word) => !phrase.words.includes(word) && /\D\D/.test(word))
    .map((word) => [...phrase.words, word]);
}

/** Those of the words that the phrase's titles have, one for each term: first those that follow it, then the commonest. */
function endings(lexicon: Lexicon, phrase: Phrase, words: readonly Word[]): Word[] {
  const next = followers(lexicon, phrase);
  return words
    .map((word) => ({ word, following: next.get(word.number) ?? 0, having: phrase.items.countAmong(word.items) }))
    .filter(({ having }) => having > 0)
    .sort((a, b) => b.following - a.following || b.having - a.having)
    .map(({ word }) => word)
    .filter(({ term }, at, all) => all.findIndex((other) => other.term === term) === at);
}

function suggestions(lexicon: Lexicon, text: string, allowed: ItemSet): string[][] {
  const words = tokenize(text);
  if (words.length === 0 || words.length > SHORT_WORDS) return [];
  const unfinished = /\s/.test(text.slice(-1)) ? undefined : words.pop();
  const phrase = readPhrase(lexicon, words, allowed);
  if (!phrase) return [];
  if (unfinished === undefined) return continued(lexicon, phrase);

  const starting = lexicon.startingWith(foldAccents(unfinished));
  const guesses =
    starting.length > 0 ? starting : corrections(lexicon, unfinished, false, 1).map(({ words }) => words[0]);
  const best = endings(lexicon, phrase, guesses);
  const found = best.map(({ written }) => [...phrase.words, written]);
  // The words of descriptions and reviews have no list of items here, so they serve only where there are no rules.
  if (words.length === 0 && allowed === lexicon.listed)
    found.push(
      ...guesses.filter(({ term }) => !best.some((word) => word.term === term)).map(({ written }) => [written]),
    );
  if (best.length === 0) return found;
  const items = addTitled(new ItemSet(allowed.itemCount), best[0].items).intersect(phrase.items);
  const longer = continued(lexicon, { words: found[0], last: [best[0].number], items });
  // Once the word is typed out, what can follow it is likelier than a longer word.
  const first = best[0].folded === foldAccents(unfinished) ? 1 : best.length;
  return [...found.slice(0, first), ...longer, ...found.slice(first)];
}

export async function suggest(view: View, call: Call<"suggest">): Promise<Result<"suggest">> {
  const [{ lexicon }, allowed] = await Promise.all([StoredIndex.of(view), view.catalogue.passing(call)]);
  const texts = new Set(suggestions(lexicon, call.query, allowed).map((words) => words.join(" ")));
  return { suggestions: [...texts].slice(0, call.limit).map((text) => ({ text })) };
}

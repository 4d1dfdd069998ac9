// Uses a query's other words to choose among guesses: the likeliest is the one that a title has beside most of them.

import { TitleCoverage } from "./coverage.js";
import type { Lexicon } from "./lexicon.js";
import { completions, corrections, type Keyword, SURE, splits, type Variant } from "./variants.js";

/** What the guesses that were not chosen keep of their confidence. */
const RUNNER_UP = 0.9;
/** The shortest word that may have two typos, or one that makes another word, where that completes a title. */
const MIN_DOUBTED = 5;

/** Wilder guesses at each keyword. They count only where they complete a title, and nothing else does. */
function wilderGuesses(
  lexicon: Lexicon,
  keywords: Keyword[],
  isUnfinished: boolean,
  coverage: TitleCoverage,
): Variant[][] {
  const lacking = keywords.length < 2 ? 0 : coverage.onlyLacking();
  return keywords.map(({ word, isKnown, isUnshown, variants }, at) => {
    if (!(lacking & (1 << at))) return [];
    const [isLong, isCode] = [word.length >= MIN_DOUBTED, /\d/.test(word)];
    const mayBeTypo = !isKnown || (!isCode && (isLong || keywords.length > 2));
    const guesses = mayBeTypo ? corrections(lexicon, word, isKnown, 1) : [];
    if (!isKnown && isLong && !isCode) guesses.push(...corrections(lexicon, word, isKnown, 2));
    // "Size 1" is not the start of "size 12".
    if (isUnfinished && at === keywords.length - 1) guesses.push(...completions(lexicon, word, isKnown && isCode));
    if (isUnshown && variants.some(({ kind }) => kind === "split")) guesses.push(...splits(lexicon, word, false));
    return guesses.filter((guess) => coverage.support(guess, at) === keywords.length);
  });
}

/** The guess with most support, then the most confident, then the commonest. */
function bestGuess(guesses: Variant[], supportOf: (guess: Variant) => number): Variant {
  const merits = guesses.map((guess) => {
    const commonness = Math.log1p(guess.items.length + guess.words[0].count / 100);
    return supportOf(guess) + guess.confidence + commonness / 100;
  });
  const best = guesses[merits.indexOf(Math.max(...merits))];
  // Of a word's inflections, the one that is nearest to what was typed.
  const isNearer = ({ kind, words, confidence }: Variant): boolean =>
    kind === best.kind && words[0].term === best.words[0].term && confidence > best.confidence;
  return guesses.find(isNearer) ?? best;
}

/** Adds the wilder guesses to the keywords, and sets each one's `correction`. */
export function chooseByContext(lexicon: Lexicon, keywords: Keyword[], isUnfinished: boolean): void {
  const coverage = new TitleCoverage(lexicon, keywords);
  const wilder = wilderGuesses(lexicon, keywords, isUnfinished, coverage);
  // One wrong word is enough to explain why no title has them all.
  const doubted = wilder.findLastIndex(({ length }) => length > 0);
  keywords.forEach((keyword, at) => {
    const { isKnown, isUnshown, variants } = keyword;
    variants.push(...wilder[at]);
    if (keyword.correction || (isKnown && at !== doubted)) return;
    const guesses = isKnown ? wilder[at] : variants.filter(({ confidence }) => !isUnshown || confidence >= SURE);
    if (guesses.length === 0) return;
    const best = bestGuess(guesses, (guess) => coverage.support(guess, at));
    for (const other of keywords) if (other.variants.includes(best)) other.correction = best;
    for (const guess of guesses) {
      const isGuess = guess.kind === "typo" || guess.kind === "completion";
      if (isGuess && guess.words[0].term !== best.words[0].term) guess.confidence *= RUNNER_UP;
    }
  });
}

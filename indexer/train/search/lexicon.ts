// Builds the lexicon while the texts are counted: the words that may be shown, who holds each, and the titles' words.

import { groupRows } from "../../../plugin/numeric/groups.js";
import { DESCRIPTION, OWN_FIELDS, TITLE, UNSHOWN_TEXT } from "../../../plugin/search/fields.js";
import type { StoredLexicon } from "../../../plugin/search/words/dictionary.js";
import { MIN_REVIEWERS } from "../../../plugin/search/words/lexicon.js";
import { HOLDERS, storeWords, type WordEntry } from "../../../plugin/search/words/word-list.js";
import { foldAccents } from "../../../plugin/text/terms.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import type { TextCollection } from "../domains/texts.js";
import type { WordObserver } from "../domains/vocabulary.js";

/** By word: how often it was seen, and its first few holders. */
class Sightings {
  private counts = new Int32Array();
  private holderCounts = new Uint8Array();
  private holders = new Int32Array();

  /** `ownerOf` tells holders apart: a word keeps no two with the same owner. A holder of −1 is not kept. */
  constructor(private readonly ownerOf: (holder: number) => number) {}

  add(words: Int32Array, holder: number): void {
    const owner = this.ownerOf(holder);
    for (let index = 0; index < words.length; index++) {
      const word = words[index];
      if (word >= this.counts.length) this.grow(2 * (word + 1));
      this.counts[word]++;
      if (holder < 0 || this.holderCounts[word] === HOLDERS) continue;
      const end = HOLDERS * word + this.holderCounts[word];
      let at = HOLDERS * word;
      while (at < end && this.ownerOf(this.holders[at]) !== owner) at++;
      if (at < end) continue;
      this.holders[end] = holder;
      this.holderCounts[word]++;
    }
  }

  countOf(word: number): number {
    return this.counts[word] ?? 0;
  }

  holdersOf(word: number): number[] {
    return [...this.holders.subarray(HOLDERS * word, HOLDERS * word + (this.holderCounts[word] ?? 0))];
  }

  private grow(size: number): void {
    const [counts, holderCounts, holders] = [
      new Int32Array(size),
      new Uint8Array(size),
      new Int32Array(HOLDERS * size),
    ];
    counts.set(this.counts);
    holderCounts.set(this.holderCounts);
    holders.set(this.holders);
    [this.counts, this.holderCounts, this.holders] = [counts, holderCounts, holders];
  }
}

export class LexiconBuilder implements WordObserver {
  private readonly inCatalogue = new Sightings((item) => item);
  /** All guests count as one customer, since they may be. */
  private readonly inReviews = new Sightings((review) => this.collection.reviews.user[review]);
  private readonly titleItems = new GrowableArray(Int32Array);
  private readonly titleWords = new GrowableArray(Int32Array);
  /** For each document that is a description, a listed item that it describes. */
  private readonly described = new Map<number, number>();
  private readonly firstOwnText: number;

  constructor(
    private readonly collection: TextCollection,
    private readonly listed: Uint8Array,
  ) {
    const { reviews, documents, links } = collection;
    this.firstOwnText = reviews.count + documents.spans.length / 3;
    links.text.forEach((text, link) => {
      if (links.field[link] === DESCRIPTION && text < this.firstOwnText && listed[links.item[link]])
        this.described.set(text, links.item[link]);
    });
  }

  observe(text: number, words: Int32Array): void {
    const { listed, collection } = this;
    const own = text - this.firstOwnText;
    if (text < collection.reviews.count) {
      if (listed[collection.reviews.item[text]] && !collection.reviews.unquoted?.[text])
        this.inReviews.add(words, text);
    } else if (own < 0) {
      const item = this.described.get(text);
      if (item !== undefined) this.inCatalogue.add(words, item);
    } else {
      const [item, part] = [Math.floor(own / OWN_FIELDS.length), own % OWN_FIELDS.length];
      // A hidden item can be shown again at any time, so its title is kept.
      if (part === TITLE || (listed[item] && part !== UNSHOWN_TEXT))
        this.inCatalogue.add(words, listed[item] ? item : -1);
      for (let index = 0; part === TITLE && index < words.length; index++) {
        this.titleItems.push(item);
        this.titleWords.push(words[index]);
      }
    }
  }

  /** `words` are those that were observed, by number. */
  build(words: readonly string[], synonyms: string): StoredLexicon {
    const { inCatalogue, inReviews, collection } = this;
    const { language } = collection;
    const [own, reviewed]: WordEntry[][] = [[], []];
    words.forEach((written, word) => {
      const count = inCatalogue.countOf(word) + inReviews.countOf(word);
      const [items, reviews] = [inCatalogue.holdersOf(word), inReviews.holdersOf(word)];
      if (inCatalogue.countOf(word) > 0) own.push({ written, count, holders: items });
      if (items.length === 0 && reviews.length >= MIN_REVIEWERS) reviewed.push({ written, count, holders: reviews });
    });
    const [catalogue, reviews] = [storeWords(own, language), storeWords(reviewed, language)];
    const indexes = new Map(catalogue.folded.map((word, index) => [word, index]));
    const numbers = Int32Array.from(words, (word) => indexes.get(foldAccents(word)) ?? -1);
    const { starts, rows } = groupRows(this.titleItems.values, collection.itemCount);
    const titleWords = this.titleWords.values;
    return {
      language,
      catalogue,
      reviews,
      reviewedItems: reviews.holders.map((review) => collection.reviews.item[review] ?? -1),
      titles: { starts, rows: rows.map((at) => numbers[titleWords[at]]) },
      synonyms,
    };
  }
}

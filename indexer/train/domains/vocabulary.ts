import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import { REQUEST, REVIEW } from "../../../plugin/search/fields.js";
import { lengthFactor } from "../../../plugin/search/match-signals.js";
import { termOf } from "../../../plugin/text/terms.js";
import { WordEncoder } from "../../corpus/word-encoder.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import { countTerms, type TermCounts, type TermSource } from "./counts.js";
import { eachText, locate, selectLinks, type TextCollection, type TextLinks } from "./texts.js";

/** Is shown each text's words while they are counted. A review comes in two parts, its title and its text. */
export interface WordObserver {
  observe(text: number, words: Int32Array): void;
}

/** Reads texts as numbered terms. */
class Vocabulary implements TermSource {
  readonly terms = new Map<string, number>();
  readonly encoder = new WordEncoder();
  private readonly termOfWord: number[] = [];
  private out = new Int32Array();

  /** Customers write reviews and requests. */
  private readonly isPersonal: Uint8Array;

  constructor(
    private readonly collection: TextCollection,
    private readonly observer: WordObserver,
  ) {
    const { text, field } = collection.links;
    this.isPersonal = new Uint8Array(text.reduce((most, each) => Math.max(most, each + 1), 0));
    for (let link = 0; link < text.length; link++) {
      this.isPersonal[text[link]] = +(field[link] === REVIEW || field[link] === REQUEST);
    }
  }

  termCount(): number {
    return this.terms.size;
  }

  termsOf(text: number): Int32Array {
    const { encoder, termOfWord, terms } = this;
    const { columns, row } = locate(this.collection, text);
    let count = 0;
    for (const column of columns) {
      const words = this.isPersonal[text] ? encoder.encodeMasked(column, row) : encoder.encode(column, row);
      this.observer.observe(text, words);
      while (termOfWord.length < encoder.words.length) {
        const key = termOf(encoder.words[termOfWord.length], this.collection.language);
        if (!terms.has(key)) terms.set(key, terms.size);
        termOfWord.push(terms.get(key) as number);
      }
      if (this.out.length < count + words.length) {
        const larger = new Int32Array(2 * (count + words.length));
        larger.set(this.out);
        this.out = larger;
      }
      const { out } = this;
      for (let index = 0; index < words.length; index++) out[count++] = termOfWord[words[index]];
    }
    return this.out.subarray(0, count);
  }
}

/** Requests are kept word by word, since they are counted again each time that some are held out. */
export interface Requests {
  links: TextLinks;
  /** Their numbers among the texts, ascending. */
  texts: Int32Array;
  starts: Int32Array;
  terms: Int32Array;
}

export function termsOfRequest({ texts, starts, terms }: Requests, text: number): Int32Array {
  const index = sortedIndexOf(texts, text);
  return terms.subarray(starts[index], starts[index + 1]);
}

/** The collection with its words counted. */
export interface Counted {
  collection: TextCollection;
  /** By number. */
  terms: string[];
  /** Of all text but requests. */
  catalogue: TermCounts;
  requests: Requests;
}

/** `words` are those that the observer was shown, by number. */
export function countCollection(collection: TextCollection, observer: WordObserver): Counted & { words: string[] } {
  const vocabulary = new Vocabulary(collection, observer);
  const { field } = collection.links;
  const links = selectLinks(collection.links, (link) => field[link] === REQUEST);
  const [texts, starts, terms] = [0, 0, 0].map(() => new GrowableArray(Int32Array));
  starts.push(0);
  eachText(links, (text) => {
    for (const term of vocabulary.termsOf(text)) terms.push(term);
    texts.push(text);
    starts.push(terms.length);
  });
  const others = selectLinks(collection.links, (link) => field[link] !== REQUEST);
  const catalogue = countTerms(collection, others, vocabulary);
  const requests = { links, texts: texts.values, starts: starts.values, terms: terms.values };
  return { collection, terms: [...vocabulary.terms.keys()], catalogue, requests, words: vocabulary.encoder.words };
}

/** Counts these requests. With `evenly`, each is normalised by its own length. */
export function countRequests(
  { collection, catalogue, requests }: Omit<Counted, "terms">,
  links: TextLinks,
  evenly: boolean,
): TermCounts {
  const source = {
    termsOf: (text: number) => termsOfRequest(requests, text),
    termCount: () => catalogue.starts.length - 1,
  };
  return countTerms(collection, links, source, evenly ? (words) => requestFactor(words, requests) : undefined);
}

/** What one occurrence counts for in a request of so many words. */
export function requestFactor(words: number, { terms, texts }: Requests): number {
  return lengthFactor(words / (terms.length / texts.length), 0.9);
}

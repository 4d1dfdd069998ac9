// Finds the items that a query names by their whole title, their id, a SKU or a barcode.

import { lowerBound } from "../numeric/binary-search.js";
import { foldAccents } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";
import type { Names } from "./model.js";
import type { Query } from "./query.js";

/** A longer title is found as a whole query, but not inside one. */
const MAX_MENTION_WORDS = 8;
const MAX_MENTIONS = 16;
/** A title with up to so many words beside it is a search for that item, and no mention of it. */
const SEARCHED_BESIDE = 2;

/** A 52-bit hash that grows a word at a time. Titles are kept as hashes so that they cost 8 bytes in memory. */
class Hash {
  private high = 0x811c9dc5;
  private low = 0;

  add(word: string): this {
    for (let index = 0; index <= word.length; index++) {
      const code = index < word.length ? word.charCodeAt(index) : 32;
      this.high = Math.imul(this.high ^ code, 0x01000193);
      this.low = Math.imul(this.low + code, 0x5bd1e995);
      this.low ^= this.low >>> 15;
    }
    return this;
  }

  get value(): number {
    return (this.high >>> 0) * 2 ** 20 + (this.low >>> 12);
  }
}

/** The hashes under which a title stands: to the letter, which tells "C++" from "C", and word for word. */
export function titleHashes(title: string, words = tokenize(title)): number[] {
  const literal = title.trim().toLowerCase();
  if (!literal) return [];
  const hashes = [new Hash().add("\0").add(literal).value];
  if (words.length > 0) hashes.push(words.reduce((hash, word) => hash.add(foldAccents(word)), new Hash()).value);
  return hashes;
}

/** The hashes under which an id, SKU or barcode stands: to the letter, and without punctuation if enough is left. */
export function codeHashes(code: string, words = tokenize(code)): number[] {
  const [literal, bare] = [code.trim().toLowerCase(), words.join("")];
  // "3/4" is not item 34.
  const isDistinct = bare !== literal && bare.length >= (/\D/.test(bare) ? 3 : 6);
  return (isDistinct ? [literal, bare] : [literal]).map((form) => new Hash().add("\u0001").add(form).value);
}

export function itemsNamed({ hashes, items }: Names, hash: number): number[] {
  const found: number[] = [];
  for (let at = lowerBound(hashes, hash); hashes[at] === hash; at++) found.push(items[at]);
  return found;
}

export interface Mention {
  item: number;
  /** How sure it is that the item is named, and as an example rather than as what is wanted. */
  strength: number;
}

/** The items that a query names among other words, as in "something like Heat". The longest title wins. */
export function mentionsIn({ words }: Query, { hashes, items, certainties }: Names): Mention[] {
  const mentions: Mention[] = [];
  if (words.length <= SEARCHED_BESIDE + 1) return mentions;
  const folded = words.map(foldAccents);
  for (let start = 0; start < folded.length && mentions.length < MAX_MENTIONS; start++) {
    const hash = new Hash();
    let found = -1;
    let length = 0;
    for (let end = start; end < Math.min(folded.length, start + MAX_MENTION_WORDS); end++) {
      const { value } = hash.add(folded[end]);
      const index = lowerBound(hashes, value);
      if (hashes[index] === value) [found, length] = [index, end + 1 - start];
    }
    if (found < 0) continue;
    const context = Math.min(1, Math.max(0, folded.length - length - SEARCHED_BESIDE) / 4);
    for (let index = found; hashes[index] === hashes[found] && mentions.length < MAX_MENTIONS; index++) {
      const strength = context * certainties[items[index]];
      if (strength > 0) mentions.push({ item: items[index], strength });
    }
    start += length - 1;
  }
  return mentions;
}

import { mask } from "../text/masking.js";
import { foldAccents, termOf } from "../text/terms.js";
import { tokenize } from "../text/tokens.js";

const MAX_LENGTH = 200;
/** A sentence, or as much of a long one as ends at a space. */
const PIECE = new RegExp(
  String.raw`\S.{0,${MAX_LENGTH - 2}}?(?:[.!?]+(?=\s)|[。！？]|$)|\S.{0,${MAX_LENGTH - 1}}(?=\s)|\S.{0,${MAX_LENGTH - 1}}`,
  "gmu",
);

/** Marks a long piece that stops short of its sentence's end. */
function finished(piece: string): string {
  return piece.length > 0.8 * MAX_LENGTH && !/[.!?。！？]$/.test(piece) ? `${piece.trim()}…` : piece.trim();
}

/** What a word with this term starts with, at the least: a stem can end in letters that its word lacks. */
function stubOf(key: string): string {
  return key.length > 3 ? key.slice(0, Math.max(3, key.length - 2)) : key.slice(0, 2);
}

/** The sentence of a text that holds the most weight of the terms, masked. Undefined if none holds any. */
export function quotation(text: string, terms: readonly { key: string; share: number }[]): string | undefined {
  const stubs = terms.map(({ key }) => stubOf(key));
  const all = terms.reduce((sum, { share }) => sum + share, 0);
  let best: string | undefined;
  let most = 0;
  for (const piece of mask(text).match(PIECE) ?? []) {
    // Stemming is the slow part, so it is spent only where a cheap look finds a chance.
    const plain = foldAccents(piece.toLowerCase());
    const possible = terms.reduce((sum, { share }, index) => sum + (plain.includes(stubs[index]) ? share : 0), 0);
    if (possible <= most) continue;
    const near = tokenize(piece).filter((word) => stubs.some((start) => foldAccents(word).startsWith(start)));
    const keys = near.map(termOf);
    const held = terms.reduce((sum, { key, share }) => sum + (keys.includes(key) ? share : 0), 0);
    if (held > most) [best, most] = [finished(piece), held];
    if (most === all) break;
  }
  return best;
}

/** The first sentence of a text, masked. */
export function opening(text: string): string | undefined {
  const [first] = mask(text).matchAll(PIECE);
  return first && finished(first[0]);
}

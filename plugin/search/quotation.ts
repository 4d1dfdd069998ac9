import { mask } from "../text/masking.js";
import { termsOf } from "../text/terms.js";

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

/** The sentence of a text that holds the most weight of the terms, masked. Undefined if none holds any. */
export function quotation(text: string, terms: readonly { key: string; share: number }[]): string | undefined {
  const all = terms.reduce((sum, { share }) => sum + share, 0);
  let best: string | undefined;
  let most = 0;
  for (const piece of mask(text).match(PIECE) ?? []) {
    const keys = termsOf(piece);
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

// Finds the words that hold a given run of letters, without reading them all: it knows where each pair of letters
// stands, and looks only at the places of the run's rarest pair.

import { groupRows, type RowGroups, rowsOf } from "../../numeric/groups.js";

const PAIR_HASHES = 2 ** 12;

/** Hashes the two letters at `at`. No two pairs of a to z collide. */
function pairAt(text: string, at: number): number {
  return (61 * text.charCodeAt(at) + text.charCodeAt(at + 1)) & (PAIR_HASHES - 1);
}

export class WordParts {
  /** The words, each between line breaks. */
  private readonly lines: string;
  /** By the hash of a pair: where it stands in `lines`. */
  private readonly places: RowGroups;

  constructor(words: readonly string[]) {
    const lines = `\n${words.join("\n")}\n`;
    const hashes = new Uint16Array(lines.length - 1);
    for (let at = 0; at < hashes.length; at++) hashes[at] = pairAt(lines, at);
    this.lines = lines;
    this.places = groupRows(hashes, PAIR_HASHES);
  }

  /** Each word that holds `part`, cut in two where the part starts. The part has at least two letters. */
  cutAt(part: string): [before: string, after: string][] {
    const { lines, places } = this;
    const countAt = (at: number): number => places.starts[pairAt(part, at) + 1] - places.starts[pairAt(part, at)];
    let rarest = 0;
    for (let at = 1; at + 1 < part.length; at++) if (countAt(at) < countAt(rarest)) rarest = at;
    const found: [string, string][] = [];
    for (const place of rowsOf(places, pairAt(part, rarest))) {
      const at = place - rarest;
      if (lines.startsWith(part, at))
        found.push([lines.slice(lines.lastIndexOf("\n", at) + 1, at), lines.slice(at, lines.indexOf("\n", at))]);
    }
    return found;
  }
}

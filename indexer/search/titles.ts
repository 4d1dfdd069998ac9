import { TITLE } from "../../plugin/search/fields.js";
import { rarity } from "../../plugin/search/matching.js";
import type { Titles } from "../../plugin/search/model.js";
import { titleHashes } from "../../plugin/search/titles.js";
import type { Counts } from "../domains/counts.js";
import type { Library } from "../domains/texts.js";
import { textAt } from "../text/column.js";

/** The summed rarity of a title's words at which it starts to read as a name, and at which it surely does. */
const [ORDINARY, DISTINCT] = [3, 9];

export function titlesOf({ itemCount, own }: Library, { cells, starts, cell }: Counts, holders: Int32Array): Titles {
  const rarities = new Float32Array(itemCount);
  holders.forEach((count, term) => {
    for (let at = starts[term]; at < starts[term + 1]; at++) {
      if (cells.field[cell[at]] === TITLE) rarities[cells.item[cell[at]]] += rarity(count, itemCount);
    }
  });
  const entries = [...rarities.keys()]
    .flatMap((item) => titleHashes(textAt(own, 3 * item + TITLE)).map((hash) => ({ hash, item })))
    .sort((a, b) => a.hash - b.hash);
  const certainty = (item: number): number => (rarities[item] - ORDINARY) / (DISTINCT - ORDINARY);
  return {
    hashes: Float64Array.from(entries, ({ hash }) => hash),
    items: Int32Array.from(entries, ({ item }) => item),
    certainties: Float32Array.from(entries, ({ item }) => Math.max(0, Math.min(1, certainty(item)))),
  };
}

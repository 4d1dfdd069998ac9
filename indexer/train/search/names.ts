import { OWN_FIELDS, TITLE } from "../../../plugin/search/fields.js";
import { idf } from "../../../plugin/search/match-signals.js";
import type { Names } from "../../../plugin/search/model.js";
import { codeHashes, titleHashes } from "../../../plugin/search/names.js";
import { textAt } from "../../corpus/text-column.js";
import { GrowableArray } from "../../numeric/shared-arrays.js";
import type { Counted } from "../domains/vocabulary.js";

/** The summed idf of a title's words at which it starts to read as a name, and at which it surely does. */
const [ORDINARY, DISTINCT] = [3, 9];

function certaintiesOf({ collection: { itemCount }, catalogue }: Counted): Float32Array {
  const { fieldTexts, starts, fieldText } = catalogue;
  const sums = new Float32Array(itemCount);
  for (let term = 0; term + 1 < starts.length; term++) {
    const titled: number[] = [];
    let having = 0;
    for (let at = starts[term], last = -1; at < starts[term + 1]; at++) {
      const item = fieldTexts.item[fieldText[at]];
      if (fieldTexts.field[fieldText[at]] === TITLE) titled.push(item);
      if (item !== last) having++;
      last = item;
    }
    for (const item of titled) sums[item] += idf(having, itemCount);
  }
  return sums.map((sum) => Math.max(0, Math.min(1, (sum - ORDINARY) / (DISTINCT - ORDINARY))));
}

/** `codes` holds each item's id, SKUs and barcodes. */
export function namesOf(counted: Counted, codes: readonly string[][]): Names {
  const [hashes, items] = [new GrowableArray(Float64Array), new GrowableArray(Int32Array)];
  codes.forEach((own, item) => {
    const title = textAt(counted.collection.own, OWN_FIELDS.length * item + TITLE);
    for (const hash of [...titleHashes(title), ...own.flatMap((code) => codeHashes(code))]) {
      hashes.push(hash);
      items.push(item);
    }
  });
  const [allHashes, allItems] = [hashes.values, items.values];
  const order = Int32Array.from(allItems.keys()).sort((a, b) => allHashes[a] - allHashes[b] || a - b);
  return {
    hashes: Float64Array.from(order, (at) => allHashes[at]),
    items: order.map((at) => allItems[at]),
    certainties: certaintiesOf(counted),
  };
}

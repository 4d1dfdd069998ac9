import { lowerBound } from "../../../plugin/numeric/binary-search.js";
import { shownAttributes } from "../../../plugin/search/fields.js";
import { ATTRIBUTE_DIMENSIONS, CATEGORY_DIMENSIONS, QUANTISATION_STEPS } from "../../../plugin/search/model.js";
import type { Corpus } from "../../corpus/corpus.js";
import { sharedArray } from "../../numeric/shared-arrays.js";

/** A numeric attribute is spread over this many quantiles, so that near values share dimensions. */
const KNOTS = 12;
const MIN_ITEMS = 3;

/**
 * Each item's public attributes as a vector: the commonest values, then the two commonest numeric attributes.
 * From these, requests teach that "scary" means a genre and "90s" a span of years.
 */
export function attributeVectors({ items, publicAttributes }: Corpus): Int8Array {
  const categories = new Map<string, number[]>();
  const numbers = new Map<string, Map<number, number>>();
  items.forEach((row, item) => {
    for (const [name, value] of shownAttributes(row, publicAttributes)) {
      if (typeof value === "number") numbers.set(name, (numbers.get(name) ?? new Map()).set(item, value));
      else if (!categories.get(`${name}\0${value}`)?.push(item)) categories.set(`${name}\0${value}`, [item]);
    }
  });
  const attributes = sharedArray(Int8Array, items.length * ATTRIBUTE_DIMENSIONS);

  const common = [...categories.values()].filter(({ length }) => length >= MIN_ITEMS && length < items.length);
  common.sort((a, b) => b.length - a.length);
  common.slice(0, CATEGORY_DIMENSIONS).forEach((having, dimension) => {
    for (const item of having) attributes[item * ATTRIBUTE_DIMENSIONS + dimension] = QUANTISATION_STEPS;
  });

  const scales = [...numbers.values()].sort((a, b) => b.size - a.size);
  scales.slice(0, (ATTRIBUTE_DIMENSIONS - CATEGORY_DIMENSIONS) / KNOTS).forEach((values, scale) => {
    const sorted = Float64Array.from(values.values()).sort();
    for (const [item, value] of values) {
      const position = ((KNOTS - 1) * lowerBound(sorted, value)) / sorted.length;
      const at = item * ATTRIBUTE_DIMENSIONS + CATEGORY_DIMENSIONS + scale * KNOTS + Math.floor(position);
      attributes[at + 1] = Math.round((position % 1) * QUANTISATION_STEPS);
      attributes[at] = QUANTISATION_STEPS - attributes[at + 1];
    }
  });
  return attributes;
}

import { HOP_WIDTH, MOST_LINKS, TEXT_WIDTH } from "../../../plugin/recommend/kernel-constants.js";
import type { ItemModel } from "../../../plugin/recommend/model.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { agesOf, fading, type Interactions } from "./interactions.js";
import { emptyRows, keepRow, type LinkRows, tallyFor } from "./link-rows.js";
import { regressOrders } from "./regression.js";

/** In days, for the channel `lastWeeks`. That of `lastDays` is a quarter. */
const HALF_LIFE = 30;
/** The most that a purchase counts for in the channel `bought`. */
const MOST_BUYING = 5;
/** Unrelated items reach cosines of about this by chance. */
const CHANCE_COSINE = { text: 0.3, title: 0.05 };

/** Each item's nearest by the meaning of all its text, and by the words of its title and attributes. */
export interface Alike {
  text: TextNeighbours;
  title: TextNeighbours;
}

interface LinksKernel {
  findNearest(item: number): void;
  link(item: number, width: number, prefers: boolean): number;
}

/** The first `TEXT_WIDTH` neighbours of each item, each weighted by its cosine and its rank. */
function weighted(
  { width, items, similarities }: TextNeighbours,
  least: number,
  power: number,
): [Int32Array, Float32Array] {
  const itemCount = items.length / width;
  const [nearest, weights] = [new Int32Array(itemCount * TEXT_WIDTH), new Float32Array(itemCount * TEXT_WIDTH)];
  for (let item = 0; item < itemCount; item++) {
    for (
      let rank = 0, at = item * width;
      rank < Math.min(width, TEXT_WIDTH) && similarities[at] > least;
      rank++, at++
    ) {
      nearest[item * TEXT_WIDTH + rank] = items[at];
      weights[item * TEXT_WIDTH + rank] = similarities[at] ** power / (rank + 3);
    }
  }
  return [nearest, weights];
}

/**
 * Works out which other items go with each item. Links to items with a 1 in `listed` come first, or discontinued ones
 * would crowd them out.
 */
export function findLinks(interactions: Interactions, model: ItemModel, alike: Alike, listed?: Uint8Array): LinkRows {
  const { itemCount, byItem, user, type, visit } = interactions;
  const orders = visit.map((first, row) => (type[row] === INTERACTION.purchase ? first : -1));
  const [textItems, textWeights] = weighted(alike.text, CHANCE_COSINE.text, 2);
  const [titleItems, titleWeights] = weighted(alike.title, CHANCE_COSINE.title, 1);
  // The rarer purchases are among the rows, the more each counts, or views would crowd their links out.
  const purchase = Math.min(
    MOST_BUYING,
    Math.sqrt(type.length / type.filter((kind) => kind === INTERACTION.purchase).length),
  );
  const buying = model.typeOf.map(
    (kind) => ({ [INTERACTION.cart]: purchase / 2, [INTERACTION.purchase]: purchase })[kind] ?? 0,
  );
  const { run, arrays } = loadKernelWith<LinksKernel>("links")({
    ...tallyFor(itemCount),
    ...{ textItems, textWeights, titleItems, titleWeights },
    users: user,
    items: interactions.item,
    days: interactions.day,
    userStarts: interactions.starts,
    itemStarts: byItem.starts,
    itemRows: byItem.rows,
    weights: interactions.weight,
    visits: interactions.visit,
    visitSizes: interactions.visitSize,
    moments: interactions.moment,
    orders,
    buying: new Float32Array(type.length).map((_, row) => buying[type[row]]),
    recency: fading(agesOf(interactions), HALF_LIFE),
    counts: model.features.count,
    damping: model.features.count.map((count) => (10 / (5 + count)) ** 0.2),
    preferred: listed ?? new Uint8Array(),
    nearest: [Int32Array, itemCount * (1 + 2 * HOP_WIDTH)],
  });
  for (let item = 0; item < itemCount; item++) run.findNearest(item);
  const rows = emptyRows(itemCount, Math.min(itemCount, MOST_LINKS));
  for (let item = 0; item < itemCount; item++) keepRow(rows, item, run.link(item, rows.width, !!listed), arrays);
  regressOrders(rows, interactions);
  return rows;
}

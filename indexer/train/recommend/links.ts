import { HOP_WIDTH, MOST_LINKS, TEXT_WIDTH } from "../../../plugin/recommend/kernel-constants.js";
import type { ItemLinks, ItemModel } from "../../../plugin/recommend/model.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { agesOf, fading } from "./ages.js";
import type { Interactions } from "./interactions.js";
import { emptyRows, keepRow, type LinkRows, rowAt, tallyFor } from "./link-rows.js";
import { ordersOf, regressOrders } from "./regression.js";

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

/** For each type of row, how much it counts as the target of a `bought` link. */
function buyingOf(type: Uint8Array, { typeOf }: ItemModel): Float32Array {
  let purchases = 0;
  for (let row = 0; row < type.length; row++) if (type[row] === INTERACTION.purchase) purchases++;
  // The rarer purchases are among the rows, the more each counts, or views would crowd their links out.
  const purchase = Math.min(MOST_BUYING, Math.sqrt(type.length / purchases));
  const byType: Record<number, number> = { [INTERACTION.cart]: purchase / 2, [INTERACTION.purchase]: purchase };
  return Float32Array.from(typeOf, (kind) => byType[kind] ?? 0);
}

function loadLinks(interactions: Interactions, model: ItemModel, alike: Alike, listed?: Uint8Array) {
  const { itemCount, byItem, user, type } = interactions;
  const [textItems, textWeights] = weighted(alike.text, CHANCE_COSINE.text, 2);
  const [titleItems, titleWeights] = weighted(alike.title, CHANCE_COSINE.title, 1);
  return loadKernelWith<LinksKernel>("links")({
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
    types: type,
    purchases: Uint8Array.from(model.typeOf.keys(), (kind) => Number(kind === INTERACTION.purchase)),
    buying: buyingOf(type, model),
    recency: fading(agesOf(interactions), HALF_LIFE),
    counts: model.features.count,
    damping: model.features.count.map((count) => (10 / (5 + count)) ** 0.2),
    preferred: listed ?? new Uint8Array(),
    nearest: [Int32Array, itemCount * (1 + 2 * HOP_WIDTH)],
  });
}

/** Works out which other items go with an item, when that is first asked: a holdout's cases need only some of the rows. */
export class Links {
  private readonly rows: LinkRows;
  private readonly isFound: Uint8Array;
  private readonly kernel: ReturnType<typeof loadLinks>;

  /** Links to items with a 1 in `listed` come first, or discontinued ones would crowd them out. */
  constructor(
    interactions: Interactions,
    model: ItemModel,
    alike: Alike,
    private readonly listed?: Uint8Array,
  ) {
    const { itemCount } = interactions;
    this.kernel = loadLinks(interactions, model, alike, listed);
    this.rows = emptyRows(itemCount, Math.min(itemCount, MOST_LINKS));
    this.isFound = new Uint8Array(itemCount);
    const orders = ordersOf(interactions);
    for (let line = 0; line < orders.items.length; line++) this.find(orders.items[line]);
    regressOrders(this.rows, orders);
  }

  of(item: number): ItemLinks {
    this.find(item);
    return rowAt(this.rows, item);
  }

  all(): LinkRows {
    for (let item = 0; item < this.isFound.length; item++) this.find(item);
    return this.rows;
  }

  private find(item: number): void {
    if (this.isFound[item]) return;
    this.isFound[item] = 1;
    const { run, arrays } = this.kernel;
    keepRow(this.rows, item, run.link(item, this.rows.width, this.listed !== undefined), arrays);
  }
}

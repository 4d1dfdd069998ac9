import { HOP_WIDTH, MOST_LINKS } from "../../../plugin/recommend/kernel-constants.js";
import type { ItemLinks } from "../../../plugin/recommend/model.js";
import { loadKernelWith } from "../../../plugin/wasm/load.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { type Interactions, reviewCount } from "./interactions.js";
import { emptyRows, keepRow, type LinkRows, rowAt, tallyFor } from "./link-rows.js";

/** The exports of links.kernel.ts. */
interface LinksKernel {
  findNearest(item: number): void;
  link(item: number, width: number, textWidth: number, prefers: boolean): number;
}

/** Works out, item by item, which other items go with it. */
export class Linker {
  private readonly rows: LinkRows;
  private readonly linked: (ItemLinks | undefined)[];
  private readonly link: (item: number) => void;

  /** Links to items with a 1 in `listed` come first, or discontinued ones would crowd them out. */
  constructor(interactions: Interactions, text: TextNeighbours, listed?: Uint8Array) {
    const { itemCount, byItem } = interactions;
    const { run, arrays } = loadKernelWith<LinksKernel>("links")({
      ...tallyFor(itemCount),
      users: interactions.user,
      items: interactions.item,
      days: interactions.day,
      visits: interactions.visit,
      userStarts: interactions.starts,
      itemStarts: byItem.starts,
      itemRows: byItem.rows,
      alike: text.items,
      similarities: text.similarities,
      damping: new Float32Array(itemCount).map((_, item) => (10 / (5 + reviewCount(interactions, item))) ** 0.2),
      preferred: listed ?? new Uint8Array(),
      nearest: [Int32Array, itemCount * (1 + 2 * HOP_WIDTH)],
    });
    for (let item = 0; item < itemCount; item++) run.findNearest(item);
    const rows = emptyRows(itemCount, Math.min(itemCount, MOST_LINKS));
    this.rows = rows;
    this.linked = new Array(itemCount);
    this.link = (item) => keepRow(rows, item, run.link(item, rows.width, text.width, listed !== undefined), arrays);
  }

  /** One item's links, worked out when they are first asked for. */
  linksOf(item: number): ItemLinks {
    if (!this.linked[item]) {
      this.link(item);
      this.linked[item] = rowAt(this.rows, item);
    }
    return this.linked[item];
  }

  all(): LinkRows {
    for (let item = 0; item < this.linked.length; item++) this.link(item);
    return this.rows;
  }
}

import { groupRows, type RowGroups } from "../../../../plugin/numeric/groups.js";
import { FULL_STRENGTH, NEIGHBOURS } from "../../../../plugin/ratings/kernel-constants.js";
import type { CoReviewed } from "../../../../plugin/ratings/model.js";
import { DAY_MS } from "../../../../plugin/rows/time.js";
import { loadKernelWith } from "../../../../plugin/wasm/load.js";

/** Links of this total weight move an item's neighbour bias halfway from zero to their mean. */
const NEIGHBOUR_SHRINKAGE = 0.3;

/** Users' reviews back to back, oldest first: user u has the rows from `starts[u]` up to `starts[u + 1]`. */
export interface Timelines {
  starts: Int32Array;
  user: Int32Array;
  item: Int32Array;
  time: Float64Array;
  /** On the shop's scale. */
  rating: Float64Array;
}

type Columns = Omit<Timelines, "starts">;

/** Lays out the histories, less the reviews with a 1 in `hidden`. */
export function timelinesOf(reviews: Columns, histories: RowGroups, hidden: Uint8Array): Timelines {
  const { length } = histories.rows;
  const starts = new Int32Array(histories.starts.length);
  const [user, item] = [new Int32Array(length), new Int32Array(length).fill(-1)];
  const [time, rating] = [new Float64Array(length), new Float64Array(length)];
  let next = 0;
  for (let author = 0; author + 1 < starts.length; author++) {
    for (let index = histories.starts[author]; index < histories.starts[author + 1]; index++) {
      const row = histories.rows[index];
      if (hidden[row]) continue;
      user[next] = author;
      item[next] = reviews.item[row];
      time[next] = reviews.time[row];
      rating[next++] = reviews.rating[row];
    }
    starts[author + 1] = next;
  }
  return { starts, user, item, time, rating };
}

/** Each item's nearest by shared reviewers. co-reviews.kernel.ts has the measure. */
export function coReviewed({ starts, user, item, time }: Timelines, itemCount: number): CoReviewed {
  const byItem = groupRows(item, itemCount);
  const { run, arrays } = loadKernelWith<{ link(item: number, next: number): number }>("co-reviews")({
    userStarts: starts,
    users: user,
    items: item,
    days: [Float32Array, time.length],
    itemStarts: byItem.starts,
    itemRows: byItem.rows,
    norms: new Float32Array(itemCount).map((_, own) => 1 / Math.sqrt(byItem.starts[own + 1] - byItem.starts[own])),
    sums: [Float32Array, itemCount],
    met: [Int32Array, itemCount],
    cosines: [Float32Array, itemCount],
    chosen: [Int32Array, itemCount],
    tallies: [Int32Array, 256],
    linkItems: [Int32Array, NEIGHBOURS * itemCount],
    linkStrengths: [Uint16Array, NEIGHBOURS * itemCount],
  });
  const { days } = arrays;
  for (let index = 0; index < time.length; index++) days[index] = time[index] / DAY_MS;
  const linkStarts = new Int32Array(itemCount + 1);
  for (let own = 0; own < itemCount; own++) linkStarts[own + 1] = run.link(own, linkStarts[own]);
  const end = linkStarts[itemCount];
  return { starts: linkStarts, items: arrays.linkItems.slice(0, end), strengths: arrays.linkStrengths.slice(0, end) };
}

/** For each item, the shrunk mean bias of the items that are reviewed with it. */
export function neighbourBiasOf(
  { starts, items, strengths }: CoReviewed,
  biasOf: (item: number) => number,
): Float32Array {
  return new Float32Array(starts.length - 1).map((_, own) => {
    let sum = 0;
    let weight = NEIGHBOUR_SHRINKAGE * FULL_STRENGTH;
    for (let link = starts[own]; link < starts[own + 1]; link++) {
      sum += strengths[link] * biasOf(items[link]);
      weight += strengths[link];
    }
    return sum / weight;
  });
}

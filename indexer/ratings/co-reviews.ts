import { DAY_MS } from "../../plugin/days.js";
import { FULL_STRENGTH, NEIGHBOURS } from "../../plugin/kernels/shapes/ratings.js";
import type { CoReviewed } from "../../plugin/ratings/model.js";
import { Top } from "../../plugin/top.js";
import { type Groups, groupRows, rowsOf } from "../groups.js";

/** Two reviews are linked when at most this many places apart in their author's history. */
const WINDOW = 12;
/** Reviews that are this many milliseconds apart have lost half of their closeness. */
const HALF_CLOSE = 10 * DAY_MS;
/** The weight of a link between reviews that are far apart in time, or undated. */
const DISTANT = 0.25;
/** Links of this total weight move an item's company halfway from zero to their mean. */
const COMPANY_SHRINKAGE = 0.3;

/** Users' reviews back to back, oldest first: user u has the places from `starts[u]` up to `starts[u + 1]`. */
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
export function timelinesOf(reviews: Columns, histories: Groups, hidden: Uint8Array): Timelines {
  const { length } = histories.rows;
  const starts = new Int32Array(histories.starts.length);
  const [user, item] = [new Int32Array(length), new Int32Array(length).fill(-1)];
  const [time, rating] = [new Float64Array(length), new Float64Array(length)];
  let next = 0;
  for (let author = 0; author + 1 < starts.length; author++) {
    for (let place = histories.starts[author]; place < histories.starts[author + 1]; place++) {
      const row = histories.rows[place];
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

/** Each item's nearest by cosine over shared reviewers, who count more when close in time and less when prolific. */
export function coReviewed({ starts, user, item, time }: Timelines, itemCount: number): CoReviewed {
  const byItem = groupRows(item, itemCount);
  const norms = new Float32Array(itemCount).map((_, own) => 1 / Math.sqrt(rowsOf(byItem, own).length));
  const room = Math.min(NEIGHBOURS * itemCount, 2 * WINDOW * item.length);
  const links = {
    starts: new Int32Array(itemCount + 1),
    items: new Int32Array(room),
    strengths: new Uint16Array(room),
  };
  const sums = new Float32Array(itemCount);
  const touched = new Int32Array(itemCount);
  const top = new Top(NEIGHBOURS);
  let next = 0;
  for (let own = 0; own < itemCount; own++) {
    let count = 0;
    for (let at = byItem.starts[own]; at < byItem.starts[own + 1]; at++) {
      const place = byItem.rows[at];
      const first = starts[user[place]];
      const end = starts[user[place] + 1];
      const share = 1 / Math.sqrt(end - first);
      for (let other = Math.max(first, place - WINDOW); other < Math.min(end, place + WINDOW + 1); other++) {
        if (other === place) continue;
        const closeness = HALF_CLOSE / (HALF_CLOSE + Math.abs(time[other] - time[place])) || 0;
        if (sums[item[other]] === 0) touched[count++] = item[other];
        sums[item[other]] += share * (DISTANT + closeness);
      }
    }
    for (let at = 0; at < count; at++) {
      const other = touched[at];
      top.offer(other, sums[other] * norms[other] * norms[own]);
      sums[other] = 0;
    }
    const { keys, scores } = top.take();
    for (let at = 0; at < keys.length; at++, next++) {
      links.items[next] = keys[at];
      links.strengths[next] = Math.ceil(Math.min(1, scores[at]) * FULL_STRENGTH);
    }
    links.starts[own + 1] = next;
  }
  return { starts: links.starts, items: links.items.slice(0, next), strengths: links.strengths.slice(0, next) };
}

/** For each item, the shrunk mean bias of the items that are reviewed with it. */
export function companyOf({ starts, items, strengths }: CoReviewed, biasOf: (item: number) => number): Float32Array {
  return new Float32Array(starts.length - 1).map((_, own) => {
    let sum = 0;
    let weight = COMPANY_SHRINKAGE * FULL_STRENGTH;
    for (let link = starts[own]; link < starts[own + 1]; link++) {
      sum += strengths[link] * biasOf(items[link]);
      weight += strengths[link];
    }
    return sum / weight;
  });
}

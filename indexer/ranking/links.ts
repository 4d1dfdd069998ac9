import { CHANNELS, type Links, MOST_LINKS, STRENGTHS } from "../../plugin/ranking/model.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { type Activity, reviewCount } from "./activity.js";
import { emptyRows, type LinkRows, rowAt, Tally } from "./rows.js";

// The channels of a link from item a to item b. Channel 0 is their blend.
/** One user reviewed both on one day. */
const SAME_DAY = 1;
/** One user reviewed b on a later or an earlier day than a. The closer, the stronger. */
const AFTER = 2;
const BEFORE = 3;
/** One user reviewed both. */
const EVER = 4;
/** b is often reviewed with an item that is often reviewed with a. */
const SECOND_HOP = 5;
/** Their texts are alike. */
const TEXT = 6;
/** b is often reviewed with an item whose text is like a's. */
const TEXT_HOP = 7;

/** Reviews further apart in one history are not paired, which keeps the work linear. */
const WINDOW = 25;
/** How many of an item's strongest co-reviews a hop follows. */
const HOP_WIDTH = 20;
const TEXT_HOPS = 8;
/** Unrelated texts reach cosines of about this by chance. */
const LEAST_SIMILARITY = 0.3;

/** Works out, item by item, which other items go with it. */
export class Linker {
  private readonly rows: LinkRows;
  private readonly nearest: LinkRows;
  private readonly linked: (Links | undefined)[] = [];
  private readonly tally: Tally;
  /** Keeps bestsellers, which are reviewed with everything, from filling every row. */
  private readonly damping: Float32Array;

  constructor(
    private readonly activity: Activity,
    private readonly text: TextNeighbours,
  ) {
    const { itemCount } = activity;
    this.rows = emptyRows(itemCount, Math.min(itemCount, MOST_LINKS));
    this.nearest = emptyRows(itemCount, HOP_WIDTH);
    this.tally = new Tally(itemCount);
    this.damping = new Float32Array(itemCount).map((_, item) => (10 / (5 + reviewCount(activity, item))) ** 0.2);
    for (let item = 0; item < itemCount; item++) {
      this.addCoReviews(item);
      this.blend(item);
      this.tally.store(this.nearest, item);
    }
  }

  /** One item's links, worked out when they are first asked for. */
  linksOf(item: number): Links {
    let links = this.linked[item];
    if (!links) {
      this.link(item);
      links = rowAt(this.rows, item);
      this.linked[item] = links;
    }
    return links;
  }

  /** Links to items that can be listed come first, or discontinued ones would crowd them out. */
  all(listed: Uint8Array): LinkRows {
    for (let item = 0; item < this.activity.itemCount; item++) this.link(item, listed);
    return this.rows;
  }

  private link(item: number, listed?: Uint8Array): void {
    const { tally, text, nearest } = this;
    this.addCoReviews(item);
    for (let link = 0, at = item * HOP_WIDTH; link < nearest.sizes[item]; link++, at++) {
      this.hop(nearest.items[at], SECOND_HOP, STRENGTHS[nearest.strengths[at * CHANNELS]] / 100);
    }
    for (
      let rank = 0, at = item * text.width;
      rank < text.width && text.similarities[at] > LEAST_SIMILARITY;
      rank++, at++
    ) {
      const weight = text.similarities[at] ** 2 / (3 + rank);
      tally.sums[tally.at(text.items[at]) + TEXT] += 100 * weight;
      if (rank < TEXT_HOPS) this.hop(text.items[at], TEXT_HOP, weight);
    }
    this.blend(item);
    tally.store(this.rows, item, listed);
  }

  private addCoReviews(item: number): void {
    const { tally } = this;
    const { sums } = tally;
    const { user, starts, day, visit, byItem, item: items } = this.activity;
    const scale = 50 / Math.sqrt(3 + reviewCount(this.activity, item));
    for (let review = byItem.starts[item]; review < byItem.starts[item + 1]; review++) {
      const own = byItem.rows[review];
      if (user[own] < 0) continue;
      const [start, end] = [starts[user[own]], starts[user[own] + 1]];
      const sameDay = scale / Math.sqrt(visit[own]);
      const ever = scale / Math.sqrt(end - start);
      for (let other = Math.max(start, own - WINDOW); other < end && other <= own + WINDOW; other++) {
        const at = tally.at(items[other]);
        const days = Math.abs(day[other] - day[own]);
        sums[at + EVER] += ever;
        if (days === 0) {
          sums[at + SAME_DAY] += sameDay;
        } else {
          const distance = (1 + Math.abs(other - own) / 2) * Math.sqrt(1 + (days || 0) / 30);
          sums[at + (other > own ? AFTER : BEFORE)] += scale / distance;
        }
      }
    }
  }

  private hop(via: number, channel: number, weight: number): void {
    const { tally } = this;
    const { items, strengths, sizes } = this.nearest;
    for (let at = via * HOP_WIDTH, end = at + sizes[via]; at < end; at++) {
      tally.sums[tally.at(items[at]) + channel] += weight * STRENGTHS[strengths[at * CHANNELS]];
    }
  }

  /** A fixed mix is enough to pick candidates. The network weighs the channels themselves. */
  private blend(item: number): void {
    const { sums, items, size } = this.tally;
    for (let place = 0, at = 0; place < size; place++, at += CHANNELS) {
      const together = sums[at + SAME_DAY] + sums[at + AFTER] + 0.6 * sums[at + BEFORE] + sums[at + EVER];
      const around = sums[at + SECOND_HOP] + sums[at + TEXT] + sums[at + TEXT_HOP];
      sums[at] = items[place] === item ? 0 : 0.5 * (together + around) * this.damping[items[place]];
    }
  }
}

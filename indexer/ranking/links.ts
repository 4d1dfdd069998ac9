import { CHANNELS, type Links, STRENGTHS } from "../../plugin/ranking/model.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { type Groups, groupRows } from "../groups.js";
import type { Activity } from "./activity.js";
import { Tally } from "./tally.js";

// The channels of a link from item a to item b. Channel 0 is their blend.
const SAME_DAY = 1;
const AFTER = 2;
const BEFORE = 3;
const EVER = 4;
const SECOND_HOP = 5;
const TEXT = 6;
const TEXT_HOP = 7;

/** Reviews further apart in one history are not paired, which keeps the work linear. */
const WINDOW = 25;
const WIDTH = 96;
const HOP_WIDTH = 24;

/** Works out, item by item, which other items go with it. */
export class Linker {
  private readonly byItem: Groups;
  private readonly tally: Tally;
  private readonly damping: Float32Array;
  private readonly nearest: (Links | undefined)[];

  constructor(
    private readonly activity: Activity,
    private readonly text: TextNeighbours,
  ) {
    this.byItem = groupRows(activity.item, activity.itemCount);
    const { starts } = this.byItem;
    this.tally = new Tally(activity.itemCount);
    this.damping = new Float32Array(activity.itemCount).map(
      (_, item) => (10 / (5 + starts[item + 1] - starts[item])) ** 0.2,
    );
    this.nearest = Array.from({ length: activity.itemCount }, (_, item) => {
      this.coReviews(item);
      this.blend(item);
      return this.tally.take(HOP_WIDTH);
    });
  }

  linksOf(item: number): Links {
    const { tally, text } = this;
    this.coReviews(item);
    const nearest = this.nearest[item] as Links;
    for (let link = 0; link < nearest.items.length; link++) {
      this.hop(nearest.items[link], SECOND_HOP, STRENGTHS[nearest.strengths[link * CHANNELS]] / 100);
    }
    for (let rank = 0, at = item * text.width; rank < text.width && text.items[at] >= 0; rank++, at++) {
      const similarity = Math.max(0, text.similarities[at]) ** 2;
      tally.sums[tally.at(text.items[at]) + TEXT] += (100 * similarity) / (3 + rank);
      if (rank < 10) this.hop(text.items[at], TEXT_HOP, similarity / (3 + rank));
    }
    this.blend(item);
    return tally.take(WIDTH);
  }

  private coReviews(item: number): void {
    const { tally, byItem } = this;
    const { sums } = tally;
    const { user, starts, day, item: items } = this.activity;
    const scale = 200 / (5 + byItem.starts[item + 1] - byItem.starts[item]);
    for (let review = byItem.starts[item]; review < byItem.starts[item + 1]; review++) {
      const own = byItem.rows[review];
      if (user[own] < 0) continue;
      const first = Math.max(starts[user[own]], own - WINDOW);
      const end = Math.min(starts[user[own] + 1], own + WINDOW + 1);
      let visit = 0;
      for (let other = first; other < end; other++) if (day[other] === day[own]) visit++;
      const [sameDay, ever] = [scale / Math.sqrt(visit), scale / Math.sqrt(end - first)];
      for (let other = first; other < end; other++) {
        if (other === own) continue;
        const at = tally.at(items[other]);
        const days = Math.abs(day[other] - day[own]);
        sums[at + EVER] += ever;
        if (days === 0) sums[at + SAME_DAY] += sameDay;
        else
          sums[at + (other > own ? AFTER : BEFORE)] +=
            scale / ((1 + Math.abs(other - own) / 2) * Math.sqrt(1 + (days || 0) / 30));
      }
    }
  }

  private hop(via: number, channel: number, weight: number): void {
    const { tally } = this;
    const { items, strengths } = this.nearest[via] as Links;
    for (let link = 0; link < items.length; link++) {
      tally.sums[tally.at(items[link]) + channel] += weight * STRENGTHS[strengths[link * CHANNELS]];
    }
  }

  private blend(item: number): void {
    const { sums, items, size } = this.tally;
    for (let place = 0, at = 0; place < size; place++, at += CHANNELS) {
      const together =
        0.5 * sums[at + SAME_DAY] + 0.5 * sums[at + AFTER] + 0.3 * sums[at + BEFORE] + 0.5 * sums[at + EVER];
      const around = 0.5 * sums[at + SECOND_HOP] + 0.5 * sums[at + TEXT] + 0.5 * sums[at + TEXT_HOP];
      sums[at] = items[place] === item ? 0 : (together + around) * this.damping[items[place]];
    }
  }
}

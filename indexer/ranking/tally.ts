import { CHANNELS, type Links, packStrength } from "../../plugin/ranking/model.js";
import { Top } from "../../plugin/top.js";

/** Sums strengths by item and channel, for one row of links at a time. */
export class Tally {
  /** `CHANNELS` for each item met so far. */
  readonly sums: Float32Array;
  readonly items: Int32Array;
  size = 0;
  private readonly startOf: Int32Array;

  constructor(itemCount: number) {
    this.sums = new Float32Array(itemCount * CHANNELS);
    this.items = new Int32Array(itemCount);
    this.startOf = new Int32Array(itemCount).fill(-1);
  }

  /** Where the item's sums start. */
  at(item: number): number {
    if (this.startOf[item] < 0) {
      this.startOf[item] = this.size * CHANNELS;
      this.items[this.size++] = item;
    }
    return this.startOf[item];
  }

  /** The items that are strongest in the first channel, strongest first. The tally is then empty. */
  take(width: number): Links {
    const top = new Top(Math.min(width, this.size));
    for (let place = 0; place < this.size; place++) {
      const strength = this.sums[place * CHANNELS];
      if (strength >= top.floor && strength > 0) top.offer(this.items[place], strength);
    }
    const items = top.take().keys;
    const strengths = new Uint8Array(items.length * CHANNELS);
    for (let link = 0; link < items.length; link++) {
      const start = this.startOf[items[link]];
      for (let channel = 0; channel < CHANNELS; channel++) {
        strengths[link * CHANNELS + channel] = packStrength(this.sums[start + channel]);
      }
    }
    for (let place = 0; place < this.size; place++) this.startOf[this.items[place]] = -1;
    this.sums.fill(0, 0, this.size * CHANNELS);
    this.size = 0;
    return { items, strengths };
  }
}

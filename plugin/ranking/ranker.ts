import { Top } from "../top.js";
import { type Evidence, WEIGHTINGS } from "./evidence.js";
import { CHANNELS, type Links, type RankingModel, STRENGTHS, TRAITS } from "./model.js";
import { openNetwork, UNITS } from "./network.js";
import { ASKER, LATELY, LINKED, OWN, SIGNALS, TRENDING } from "./signals.js";

/** How many candidates the network scores for a list. */
export const POOL = 100;
/** No row of links is longer. */
export const MOST_LINKS = 128;
/** Of the bestsellers, how many compete for the pool. */
const BESTSELLERS = 24;

/** Picks and scores candidates. Training and serving both go through it. It keeps nothing between calls. */
export class Ranker {
  readonly itemCount: number;
  private readonly network;
  /** For each item, the address of its row of signals, or 0. */
  private readonly rowOf: Int32Array;
  private readonly linkItems: Int32Array;
  private readonly linkStrengths: Uint8Array;
  private readonly sums: Float32Array;
  private readonly touched: Int32Array;

  constructor(readonly model: RankingModel) {
    this.itemCount = model.bestsellers.length;
    this.network = openNetwork({
      weights: model.weights.length,
      rows: POOL * SIGNALS,
      hidden: POOL * UNITS,
      scores: POOL,
      anchor: WEIGHTINGS,
      items: MOST_LINKS,
      strengths: (MOST_LINKS * CHANNELS) / 4,
      rowOf: this.itemCount,
    });
    const { weights, items, strengths, rowOf } = this.network.areas;
    weights.set(model.weights);
    this.rowOf = new Int32Array(rowOf.buffer, rowOf.byteOffset, rowOf.length);
    this.linkItems = new Int32Array(items.buffer, items.byteOffset, items.length);
    this.linkStrengths = new Uint8Array(strengths.buffer, strengths.byteOffset, strengths.byteLength);
    this.sums = new Float32Array(this.itemCount);
    this.touched = new Int32Array(this.itemCount);
  }

  /** Up to `count` items that pass, the most promising first, by a rough score. Fewer only if no more pass. */
  candidates(evidence: Evidence, passes: (item: number) => boolean, count: number): Int32Array {
    const { sums, touched, model } = this;
    let size = 0;
    const follow = (links: Links | undefined, weight: number): void => {
      if (!links) return;
      const { items, strengths } = links;
      for (let link = 0; link < items.length; link++) {
        const item = items[link];
        if (sums[item] === 0) touched[size++] = item;
        sums[item] += weight * STRENGTHS[strengths[link * CHANNELS]];
      }
    };
    evidence.anchors.forEach(({ pull }, place) => {
      follow(evidence.links[place], pull);
    });
    follow(evidence.trend, 1);
    for (let place = 0, found = 0; place < this.itemCount && found < count; place++) {
      const item = model.bestsellers[place];
      if (!passes(item)) continue;
      if (sums[item] === 0) touched[size++] = item;
      sums[item] += (found++ < BESTSELLERS ? 10 : 1e-3) / (4 + found);
    }
    const top = new Top(Math.min(count, size));
    for (let place = 0; place < size; place++) {
      const item = touched[place];
      if (sums[item] >= top.floor && passes(item)) top.offer(item, sums[item]);
      sums[item] = 0;
    }
    return top.take().keys;
  }

  /** A row of signals for each of up to `POOL` distinct items. The next call overwrites them. */
  signals(evidence: Evidence, items: ArrayLike<number>): Float32Array {
    const { kernel, areas } = this.network;
    const { rows } = areas;
    const { traits, days, dayStarts } = this.model;
    const { day } = evidence;
    const asker = [Math.log1p(evidence.idleDays), Math.log1p(evidence.length), Math.log1p(evidence.visit), 1];
    rows.fill(0, 0, items.length * SIGNALS);
    for (let place = 0, row = 0; place < items.length; place++, row += SIGNALS) {
      const item = items[place];
      this.rowOf[item] = rows.byteOffset + 4 * row;
      for (let trait = 0; trait < TRAITS; trait++) rows[row + OWN + trait] = traits[item * TRAITS + trait];
      let [week, month, ever] = [0, 0, 0];
      const [start, end] = [dayStarts[item], dayStarts[item + 1]];
      for (let at = start; at < end && days[at] <= day; at++) {
        const age = day - days[at];
        week += 1 / (1 + (age * age) / 100);
        month += 1 / (1 + (age * age) / 3600);
        ever++;
      }
      const each = traits[item * TRAITS] / Math.max(1, end - start);
      rows[row + LATELY] = 4 * each * week;
      rows[row + LATELY + 1] = 2 * each * month;
      rows[row + LATELY + 2] = each * ever;
      rows[row + LATELY + 3] = ever ? (day - days[start]) / 10 : 0;
      for (let signal = 0; signal < asker.length; signal++) rows[row + ASKER + signal] = asker[signal];
    }
    evidence.anchors.forEach(({ weights }, place) => {
      this.gather(evidence.links[place], LINKED, weights);
    });
    this.gather(evidence.trend, TRENDING, [1]);
    for (let place = 0; place < items.length; place++) this.rowOf[items[place]] = 0;
    kernel.compress(rows.byteOffset, items.length, SIGNALS, ASKER);
    return rows;
  }

  /** The log-odds, up to a constant, that each of these distinct items is the asker's next. */
  score(evidence: Evidence, items: Int32Array): Float32Array {
    const { kernel, areas } = this.network;
    const { weights, hidden, scores } = areas;
    const all = new Float32Array(items.length);
    for (let start = 0; start < items.length; start += POOL) {
      const batch = items.subarray(start, start + POOL);
      const rows = this.signals(evidence, batch);
      kernel.forward(
        rows.byteOffset,
        batch.length,
        SIGNALS,
        weights.byteOffset,
        UNITS,
        hidden.byteOffset,
        scores.byteOffset,
      );
      all.set(scores.subarray(0, batch.length), start);
    }
    return all;
  }

  private gather(links: Links | undefined, column: number, weights: number[]): void {
    if (!links) return;
    const { kernel, areas } = this.network;
    this.linkItems.set(links.items);
    this.linkStrengths.set(links.strengths);
    areas.anchor.set(weights);
    kernel.gather(
      areas.items.byteOffset,
      areas.strengths.byteOffset,
      links.items.length,
      areas.rowOf.byteOffset,
      4 * column,
      areas.anchor.byteOffset,
      weights.length,
    );
  }
}

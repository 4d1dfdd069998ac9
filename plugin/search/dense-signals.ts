// How near an item's vectors are to a query: to its words, to what such requests were answered with, and to the items
// that it names. The vectors of the latest candidates stay in the kernel's memory, so that scoring copies nothing.

import { type Hit, OVERALL } from "../domains/spaces.js";
import { addQuantised } from "../numeric/quantised.js";
import { loadKernelWith } from "../wasm/load.js";
import { ATTRIBUTE_DIMENSIONS, DENSE_WIDTH, DIMENSIONS, QUANTISATION_STEPS } from "./kernel-constants.js";
import type { DenseFeatures } from "./model.js";
import type { Mention } from "./names.js";
import { projectQuery, type Query, writeExpectedAnswer } from "./query.js";

/** Only the first two depend on an item's requests. Each is a maximum over them, so a further one cannot lower it. */
export const DENSE_SIGNALS = [
  "query, best of the item's vectors",
  "expected answer, best of the item's vectors",
  "query, item without requests",
  "expected answer, item without requests",
  "named items, item without requests",
  "expected categories",
  "expected numbers",
  "categories of named items",
  "numbers of named items",
  "is named",
];

/** The signals that are 0 unless requests have taught one of the query's words. */
const FROM_REQUESTS = DENSE_SIGNALS.map((name) => name.startsWith("expected"));

/** Whether these weights could give the query any dense score. If not, no vector needs to be read. */
export function needsVectors({ clauses }: Query, weights: readonly number[]): boolean {
  const isTaught = clauses.some(({ term }) => term.answers);
  return weights.some((weight, signal) => weight !== 0 && (isTaught || !FROM_REQUESTS[signal]));
}

const OF_MENTIONS = DENSE_SIGNALS.map((name) => name.includes("named"));

/** Whether it matters under these weights which items a query names. */
export function weighsMentions(weights: readonly number[]): boolean {
  return weights.some((weight, signal) => weight !== 0 && OF_MENTIONS[signal]);
}

/** When the rows fill this, they are all dropped. It holds those of any one call many times over. */
const ROW_BYTES = 32 * 2 ** 20;
/** The bytes at the start of a row that count its vectors. */
const HEADER = 4;
/** More than a call's candidates, or a training example's items. */
const MOST_ITEMS = 256;
const BLANK: DenseFeatures = { vectors: new Int8Array(DIMENSIONS), attributes: new Int8Array(ATTRIBUTE_DIMENSIONS) };

export class DenseScorer {
  private readonly kernel;
  private readonly rows: Int8Array;
  /** No row is at 0, which marks an item whose row is not held. */
  private used = HEADER;

  /** `read` gives the features of items below `itemCount`. Later ones came after the reindex, and have none. */
  constructor(
    private readonly itemCount: number,
    private readonly read: (items: number[]) => Promise<(DenseFeatures | undefined)[]>,
  ) {
    this.kernel = loadKernelWith<{ prepare(): void; writeSignals(item: number, index: number): void }>("dense")({
      rows: [Int32Array, ROW_BYTES / 4],
      offsets: [Int32Array, itemCount],
      asked: [Float32Array, DIMENSIONS],
      expected: [Float32Array, DIMENSIONS + ATTRIBUTE_DIMENSIONS],
      named: [Float32Array, DIMENSIONS + ATTRIBUTE_DIMENSIONS],
      signals: [Float32Array, MOST_ITEMS * DENSE_WIDTH],
      halves: [Float32Array, 4 * ATTRIBUTE_DIMENSIONS],
      steps: [Float32Array, 3 + 4],
    });
    const { buffer, byteOffset } = this.kernel.arrays.rows;
    this.rows = new Int8Array(buffer, byteOffset, ROW_BYTES);
  }

  /** Calls `use` with the items' signals, item after item. They are overwritten afterwards. */
  async withSignals<Value>(
    query: Query,
    mentions: readonly Mention[],
    items: readonly number[],
    use: (signals: Float32Array) => Value,
  ): Promise<Value> {
    const needed = items.concat(mentions.map(({ item }) => item));
    // Another call may drop the rows while these are being read.
    for (let missing = this.missing(needed); missing.length > 0; missing = this.missing(needed))
      this.keep(missing, await this.read(missing));
    const { run, arrays } = this.kernel;
    projectQuery(query, OVERALL, arrays.asked);
    writeExpectedAnswer(query, arrays.expected);
    this.writeNamed(mentions);
    run.prepare();
    const signals = arrays.signals.fill(0, 0, items.length * DENSE_WIDTH);
    for (let index = 0; index < items.length; index++) {
      if (items[index] < this.itemCount) run.writeSignals(items[index], index);
      for (const { item, strength } of mentions)
        if (item === items[index]) signals[(index + 1) * DENSE_WIDTH - 1] = strength;
    }
    return use(signals);
  }

  /** Adds the weighted signals to each hit's score. An item that no model knows gets the mean of the others. */
  addScores(query: Query, mentions: readonly Mention[], hits: Hit[], weights: readonly number[]): Promise<void> {
    const items = hits.map(({ item }) => item);
    return this.withSignals(query, mentions, items, (signals) => {
      let total = 0;
      for (let index = 0; index < hits.length; index++) {
        let sum = 0;
        for (let signal = 0; signal < DENSE_WIDTH; signal++)
          sum += weights[signal] * signals[index * DENSE_WIDTH + signal];
        hits[index].score += sum;
        total += sum;
      }
      const unknown = hits.filter(({ item }) => item >= this.itemCount);
      for (const hit of unknown) hit.score += total / (hits.length - unknown.length || 1);
    });
  }

  private missing(items: readonly number[]): number[] {
    const { offsets } = this.kernel.arrays;
    return items.filter((item) => item < this.itemCount && offsets[item] === 0);
  }

  private keep(items: readonly number[], features: readonly (DenseFeatures | undefined)[]): void {
    const { rows, offsets } = this.kernel.arrays;
    items.forEach((item, at) => {
      const { vectors, attributes } = features[at] ?? BLANK;
      const size = HEADER + ATTRIBUTE_DIMENSIONS + vectors.length;
      if (this.used + size > ROW_BYTES) {
        offsets.fill(0);
        this.used = HEADER;
      }
      offsets[item] = this.used;
      rows[this.used / 4] = vectors.length / DIMENSIONS;
      this.rows.set(attributes, this.used + HEADER);
      this.rows.set(vectors, this.used + HEADER + ATTRIBUTE_DIMENSIONS);
      this.used += size;
    });
  }

  /** The mean of the named items, laid out like an expected answer. */
  private writeNamed(mentions: readonly Mention[]): void {
    const { named, offsets } = this.kernel.arrays;
    const total = mentions.reduce((all, { strength }) => all + strength, 0);
    const scale = 1 / QUANTISATION_STEPS / Math.max(1, total);
    named.fill(0);
    for (const { item, strength } of mentions) {
      const own = offsets[item] + HEADER + ATTRIBUTE_DIMENSIONS;
      addQuantised(named, strength, { scale, bytes: this.rows.subarray(own, own + DIMENSIONS) });
      addQuantised(named.subarray(DIMENSIONS), strength, {
        scale,
        bytes: this.rows.subarray(own - ATTRIBUTE_DIMENSIONS, own),
      });
    }
  }
}

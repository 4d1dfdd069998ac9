import type { Profile } from "../users/history.js";
import { loadKernelWith } from "../wasm/load.js";
import { MARKS, NEIGHBOURS } from "./kernel-constants.js";
import { blendArrays, type Predictive } from "./model.js";
import { standardise } from "./scaler.js";
import { padded } from "./transrev/regressor.js";

/** Only this many of the latest items of a history are compared with an item. */
const RECENT = 200;
/** What the rating model reads of a user. Entries without a rating are passed over. */
export type RatedHistory = Pick<Profile, "taste" | "items" | "ratings">;

/** The most pairs in a batch. */
export const BATCH = 1_000;

/** The exports of `assembly/predictor.ts`, which says what a seat holds. */
interface PredictorKernel {
  setUp(dimensions: number, factors: number, head: number, b0: number): void;
  transrev(seat: number, item: number): number;
  leaning(seat: number, item: number): number;
  describe(seat: number, item: number): void;
  blended(seat: number, item: number): number;
  rateAll(count: number, blends: boolean): void;
}

/**
 * Predicts in standard units. Training and serving share it, so the blend is fitted on the features that it gets.
 * The kernel knows a user by a seat, and an item by `rowOf`.
 */
export class Predictor {
  readonly run: PredictorKernel;
  readonly effects: Float32Array;
  /** As `describe` left them. */
  readonly features: Float32Array;
  readonly batch: { seats: Int32Array; items: Int32Array; ratings: Float32Array };
  /** Of an item's row, and of a taste without its factors. */
  readonly stride: number;
  /** The seats that are the caller's to fill. There is room for a batch more after them. */
  readonly free: { start: number; bytes: number };
  /** No seat is longer, in bytes. */
  private readonly longestSeat: number;
  private readonly standard: Predictive["standard"];
  private readonly trained: Uint8Array;
  private readonly head: number;
  private readonly floats: Float32Array;
  private readonly integers: Int32Array;
  private seated?: RatedHistory;

  constructor({ standard, regression, items, blend }: Predictive, freeBytes = 0) {
    const { coReviewed, factors } = items;
    const [count, dimensions] = [items.company.length, regression.w.length];
    const stride = dimensions + MARKS + 2;
    this.head = 2 * Math.ceil((1 + stride + factors.length) / 2);
    this.longestSeat = 4 * (this.head + 2 * RECENT);
    // Two rows follow the items': one of zeros, and one for an item that is new.
    const { run, arrays } = loadKernelWith<PredictorKernel>("predictor")({
      ...blendArrays(blend),
      effects: [Float32Array, (count + 2) * stride],
      company: [Float32Array, count + 2],
      leanings: [Float32Array, (count + 2) * factors.length],
      linkStarts: [Int32Array, count + 3],
      linkItems: coReviewed.items,
      linkStrengths: coReviewed.strengths,
      w: [Float32Array, padded(dimensions)],
      scratch: [Float32Array, 2 * padded(dimensions)],
      tags: [Uint16Array, (count + 2) * NEIGHBOURS],
      pairSeats: [Int32Array, BATCH],
      pairItems: [Int32Array, BATCH],
      pairRatings: [Float32Array, BATCH],
      seats: [Uint8Array, this.longestSeat + (freeBytes && freeBytes + BATCH * this.longestSeat)],
    });
    run.setUp(dimensions, factors.length, this.head, regression.b0);
    arrays.w.set(regression.w);
    arrays.effects.set(items.effects);
    arrays.company.set(items.company);
    arrays.linkStarts.fill(coReviewed.items.length).set(coReviewed.starts);
    for (let item = 0; item < count; item++) {
      arrays.tags.set(
        coReviewed.items.subarray(coReviewed.starts[item], coReviewed.starts[item + 1]),
        item * NEIGHBOURS,
      );
    }
    for (const [at, factor] of factors.entries()) {
      for (let item = 0; item < count; item++) arrays.leanings[item * factors.length + at] = factor.items[item];
    }
    this.run = run;
    this.effects = arrays.effects;
    this.features = arrays.features;
    this.stride = stride;
    this.standard = standard;
    this.batch = { seats: arrays.pairSeats, items: arrays.pairItems, ratings: arrays.pairRatings };
    this.trained = new Uint8Array(count).map((_, item) => Number(items.effects[(item + 1) * stride - 1] > 0));
    this.floats = new Float32Array(arrays.seats.buffer);
    this.integers = new Int32Array(arrays.seats.buffer);
    const start = arrays.seats.byteOffset + this.longestSeat;
    this.free = { start, bytes: freeBytes };
  }

  wasTrainedOn(item: number): boolean {
    return item >= 0 && item < this.trained.length && this.trained[item] === 1;
  }

  /** The row of an item. `learned` stands in for one that training never saw, until the next call. */
  rowOf(item: number, learned?: Float32Array): number {
    if (!learned) return this.wasTrainedOn(item) ? item : this.trained.length;
    this.effects.set(learned, (this.trained.length + 1) * this.stride);
    return this.trained.length + 1;
  }

  /** The profile's seat, until the next call with another. */
  seatOf(profile: RatedHistory): number {
    const seat = this.free.start - this.longestSeat;
    if (profile !== this.seated) this.write(profile, seat);
    this.seated = profile;
    return seat;
  }

  /** Writes a seat, and returns its end. */
  write({ taste, items, ratings }: RatedHistory, seat: number): number {
    const { floats, integers } = this;
    const first = seat / 4 + this.head;
    if (taste) floats.set(taste, seat / 4 + 1);
    else floats.fill(0, seat / 4, first);
    let next = first;
    for (let index = Math.max(0, items.length - RECENT); index < items.length; index++) {
      if (!this.wasTrainedOn(items[index]) || Number.isNaN(ratings[index])) continue;
      integers[next++] = items[index];
      floats[next++] = standardise(this.standard, ratings[index]);
    }
    integers[seat / 4] = (next - first) / 2;
    return 4 * next;
  }
}

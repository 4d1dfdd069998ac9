import { inSlices } from "../common/async.js";
import type { LiveReview } from "../journal/changes.js";
import { squaredDistances } from "../numeric/distances.js";
import type { Rater } from "../ratings/rater.js";
import { saysSomething, wording } from "./item-reviews.js";

/** How many texts are read before other requests get a turn. */
const READ_AT_ONCE = 32;

interface Placed {
  review: LiveReview;
  vector: Float32Array;
  /** Whether it `saysSomething`. */
  telling: boolean;
}

/** Places live reviews in one generation's space, each when it is first needed. */
export class LiveVectors {
  private readonly placed = new WeakMap<LiveReview, Placed>();
  private readonly lists = new WeakMap<readonly LiveReview[], Promise<{ placed: Placed[]; vectors: Float32Array }>>();

  /** Calls `visit` for each of the reviews that has text. They are one of the lists that `LiveReviews` gives. */
  async measure(
    rater: Rater,
    reviews: readonly LiveReview[],
    target: Float32Array,
    visit: (review: LiveReview, distance: number, telling: boolean) => void,
  ): Promise<void> {
    let list = this.lists.get(reviews);
    if (!list) {
      list = this.index(rater, reviews);
      this.lists.set(reviews, list);
      list.catch(() => this.lists.delete(reviews));
    }
    const { placed, vectors } = await list;
    const squares = squaredDistances(target, vectors);
    for (let at = 0; at < placed.length; at++) visit(placed[at].review, Math.sqrt(squares[at]), placed[at].telling);
  }

  private async index(
    rater: Rater,
    reviews: readonly LiveReview[],
  ): Promise<{ placed: Placed[]; vectors: Float32Array }> {
    const unread = reviews.filter((review) => !this.placed.has(review) && wording(review));
    const read = await inSlices(unread.length, READ_AT_ONCE, (start, end) => rater.read(unread.slice(start, end)));
    for (const [at, review] of unread.entries()) {
      this.placed.set(review, { review, vector: read[at].vector, telling: saysSomething(review) });
    }
    const placed = reviews.flatMap((review) => this.placed.get(review) ?? []);
    const vectors = new Float32Array(placed.length * rater.dimensions);
    for (const [at, { vector }] of placed.entries()) vectors.set(vector, at * rater.dimensions);
    return { placed, vectors };
  }
}

/** For `generation.once`. */
export async function loadLiveVectors(): Promise<LiveVectors> {
  return new LiveVectors();
}

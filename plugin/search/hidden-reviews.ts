// Finds the stored reviews that have been deleted, replaced or erased since the reindex, and the terms that went with
// them. Fingerprints name the candidates, so only their records are read.

import { mapYielding, yieldToEventLoop } from "../common/async.js";
import type { Generation } from "../generation/generation.js";
import { ModelTable } from "../generation/model-table.js";
import type { Erased } from "../generation/table.js";
import type { View } from "../live/view.js";
import { groupRows, rowsOf } from "../numeric/groups.js";
import { withoutContacts } from "../text/masking.js";
import { termsOf } from "../text/terms.js";

const READ_AT_ONCE = 200;

/** By review number: the fingerprints of its id and of its author's hash, or 0. */
interface Fingerprints {
  ids: Int32Array;
  authors: Int32Array;
}

function withoutErased({ ids, authors }: Fingerprints, _key: string, { reviews }: Erased): Fingerprints {
  const blanked = (column: Int32Array): Int32Array => column.map((value, review) => (reviews.has(review) ? 0 : value));
  return { ids: blanked(ids), authors: blanked(authors) };
}

export const REVIEW_FINGERPRINTS = new ModelTable<Fingerprints>("review-fingerprints", withoutErased);

/** Gives the reviews that have a fingerprint, by a hash table of about eight reviews a bucket. */
function finderOf(column: Int32Array): (fingerprint: number) => Int32Array {
  const buckets = 1 + (column.length >> 3);
  const keys = new Int32Array(column.length);
  for (let review = 0; review < keys.length; review++) keys[review] = (column[review] >>> 0) % buckets;
  const groups = groupRows(keys, buckets);
  return (fingerprint) =>
    rowsOf(groups, (fingerprint >>> 0) % buckets).filter((review) => column[review] === fingerprint);
}

async function loadFinder(generation: Generation): Promise<(fingerprint: number) => number[]> {
  const { ids, authors } = await generation.whole(REVIEW_FINGERPRINTS);
  const byId = finderOf(ids);
  await yieldToEventLoop();
  const byAuthor = finderOf(authors);
  return (fingerprint) => [...byId(fingerprint), ...byAuthor(fingerprint)];
}

const termsOfReviews = new WeakMap<object, Set<string>>();

export function termsOfReview(review: { title: string; text: string }, language: string): Set<string> {
  const terms =
    termsOfReviews.get(review) ??
    new Set([review.title, review.text].flatMap((part) => termsOf(withoutContacts(part), language)));
  termsOfReviews.set(review, terms);
  return terms;
}

/** It only grows, as long as its generation is served. */
export class HiddenReviews {
  readonly numbers = new Set<number>();
  /** The items that they were of. */
  readonly items = new Set<number>();
  /** By term, then by item: how many of them have the term. */
  readonly terms = new Map<string, Map<number, number>>();
  /** How much of `live.hiding` has been looked up. */
  private done = 0;

  async update({ generation, live, catalogue }: View, language: string): Promise<void> {
    const { length } = live.hiding;
    if (length === this.done) return;
    const reviewsWith = await generation.once(loadFinder);
    const found = await mapYielding([...new Set(live.hiding.slice(this.done, length))], reviewsWith);
    const candidates = found.flat().filter((review) => !this.numbers.has(review));
    for (let start = 0; start < candidates.length; start += READ_AT_ONCE) {
      const numbers = candidates.slice(start, start + READ_AT_ONCE);
      for (const [at, review] of (await generation.records("reviews", numbers)).entries()) {
        if (!review || !live.hides(review) || this.numbers.has(numbers[at])) continue;
        const item = catalogue.numberEvenIfDeleted(review.item);
        this.numbers.add(numbers[at]);
        this.items.add(item);
        for (const term of item < 0 ? [] : termsOfReview(review, language)) {
          const counts = this.terms.get(term) ?? new Map<number, number>();
          this.terms.set(term, counts.set(item, (counts.get(item) ?? 0) + 1));
        }
      }
      await yieldToEventLoop();
    }
    this.done = length;
  }
}

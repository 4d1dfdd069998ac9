import { inBatches } from "../../plugin/common/async.js";
import { OVERALL, spaceName } from "../../plugin/domains/spaces.js";
import { REVIEW_SPACE } from "../../plugin/explain/tables.js";
import { publicTerms } from "../../plugin/inspect/words.js";
import { userIds } from "../../plugin/live/profiles.js";
import type { View } from "../../plugin/live/view.js";
import { raterOf } from "../../plugin/ratings/rater.js";

const READ_AT_ONCE = 500;

export type VectorKind = "user" | "item" | "review" | "word";

/** `space` is "transrev", "text" for all of an item's text, or "domain:" and a domain's name. */
interface VectorRow {
  kind: VectorKind;
  space: string;
  id: string;
  vector: number[];
}

function row(kind: VectorKind, id: string, vector: Float32Array, space = "transrev"): VectorRow {
  // Nine digits give back the same 32-bit float.
  return { kind, space, id, vector: Array.from(vector, (value) => Number(value.toPrecision(9))) };
}

async function* entriesOf(view: View, name: string): AsyncIterable<[key: number, vector: Float32Array]> {
  const space = await view.generation.snapshot.space(name);
  if (!space) return;
  const { keys, vectors, dimensions } = space;
  for (const [index, key] of keys.entries())
    yield [key, vectors.subarray(index * dimensions, (index + 1) * dimensions)];
}

const SOURCES: Record<VectorKind, (view: View) => AsyncIterable<VectorRow>> = {
  async *user(view) {
    for await (const users of inBatches(userIds(view), READ_AT_ONCE)) {
      const profiles = await view.profiles(users);
      yield* profiles.flatMap((profile, index) =>
        profile ? row("user", users[index], raterOf(view).userVector(profile)) : [],
      );
    }
  },
  async *item(view) {
    const { catalogue, rater, generation } = view;
    for (let item = 0; item < catalogue.size; item++) {
      const vector = rater?.itemVector(item);
      if (vector && !catalogue.isDeleted(item)) yield row("item", catalogue.idOf(item), vector);
    }
    const domains = generation.manifest.domains.map(({ name }, index) => [index, `domain:${name}`] as const);
    for (const [index, space] of [[OVERALL, "text"] as const, ...domains]) {
      for await (const [item, vector] of entriesOf(view, spaceName(index))) {
        if (!catalogue.isDeleted(item)) yield row("item", catalogue.idOf(item), vector, space);
      }
    }
  },
  async *review(view) {
    for await (const entries of inBatches(entriesOf(view, REVIEW_SPACE), READ_AT_ONCE)) {
      const reviews = await view.reviews(entries.map(([number]) => number));
      yield* reviews.flatMap((review, index) => (review ? row("review", review.id, entries[index][1]) : []));
    }
  },
  async *word(view) {
    for await (const [term, { vector }] of publicTerms(view)) yield row("word", term, vector);
  },
};

/** Each row names its generation, since vectors of two reindexes cannot be compared. */
export async function* vectorRows(
  view: View,
  kinds: readonly VectorKind[],
): AsyncIterable<VectorRow & { generation: string }> {
  const generation = view.generation.manifest.id;
  for (const kind of kinds) for await (const entry of SOURCES[kind](view)) yield { ...entry, generation };
}

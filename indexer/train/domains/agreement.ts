import type { DomainComparison } from "../../../plugin/domains/spaces.js";
import { sortedIndexOf } from "../../../plugin/numeric/binary-search.js";
import { ResidentVectors } from "../../../plugin/numeric/distances.js";
import { TopK } from "../../../plugin/numeric/top-k.js";
import { rowOf } from "../../../plugin/numeric/vectors.js";
import { permutation, seededRandom } from "../../numeric/random.js";
import { defineTask } from "../../workers/task.js";
import type { Embedding } from "./embedding.js";

const NEAREST = 10;
/** Pairs grow with the square of the domains, so only the first of them are compared. */
export const MAX_COMPARED = 12;
/** Bounds the distances taken for one side of a pair. Where all would be more, items are sampled. */
const MAX_DISTANCES = 4e6;
const MIN_SAMPLE = 200;

/** Gives the items nearest to a vector, each scored by minus its squared distance. */
export type ExactSearch = (vector: Float32Array, without?: number) => { keys: Int32Array; scores: Float64Array };

export function exactSearch(
  { keys, vectors, dimensions }: Omit<Embedding, "space" | "words">,
  among: Int32Array,
  count = NEAREST,
): ExactSearch {
  const resident = new ResidentVectors(among.length, dimensions);
  for (const [row, item] of among.entries()) {
    resident.vectors.set(rowOf(vectors, dimensions, sortedIndexOf(keys, item)), row * dimensions);
  }
  const top = new TopK(count);
  return (vector, without) => {
    resident.aim(vector);
    const next = (from: number): number => resident.nextWithin(from, among.length, -top.floor);
    for (let row = next(0); row < among.length; row = next(row + 1)) {
      if (among[row] !== without) top.offer(among[row], -resident.squared);
    }
    return top.take();
  };
}

/** The mean of |a[x] ∩ b[x]| over x, and of |a[x] ∩ b[y]| over x ≠ y. */
function overlaps(a: Int32Array[], b: Int32Array[]): { same: number; different: number } {
  const listed = new Map<number, number>();
  for (const list of a) for (const item of list) listed.set(item, (listed.get(item) ?? 0) + 1);
  let [same, all] = [0, 0];
  b.forEach((list, index) => {
    for (const item of list) {
      all += listed.get(item) ?? 0;
      if (a[index].includes(item)) same++;
    }
  });
  return { same: same / a.length, different: (all - same) / (a.length * (a.length - 1)) };
}

/** The paper's Table 1, for each pair of domains that share at least two items. */
export function compareDomains(input: {
  embeddings: Embedding[];
  names: string[];
  seed: number;
}): DomainComparison["agreement"] {
  const embeddings = input.embeddings.slice(0, MAX_COMPARED);
  return embeddings.flatMap((first, index) =>
    embeddings.slice(index + 1).flatMap((second) => {
      const shared = first.keys.filter((item) => sortedIndexOf(second.keys, item) >= 0);
      if (shared.length < 2) return [];
      const size = Math.max(MIN_SAMPLE, MAX_DISTANCES / shared.length);
      const sample = permutation(shared.length, seededRandom(input.seed)).subarray(0, size);
      const [a, b] = [first, second].map((embedding) => {
        const { keys, vectors, dimensions } = embedding;
        const nearest = exactSearch(embedding, shared);
        return Array.from(
          sample,
          (at) => nearest(rowOf(vectors, dimensions, sortedIndexOf(keys, shared[at])), shared[at]).keys,
        );
      });
      return {
        a: input.names[first.space],
        b: input.names[second.space],
        items: shared.length,
        ...overlaps(a, b),
        differentWithinA: overlaps(a, a).different,
        differentWithinB: overlaps(b, b).different,
      };
    }),
  );
}

export const compareDomainsTask = defineTask(import.meta.url, compareDomains);

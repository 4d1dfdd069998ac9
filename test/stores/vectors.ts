import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { ItemSet } from "../../plugin/numeric/item-set.js";

export function keysWhere({ keys }, passes) {
  return new ItemSet(keys.at(-1) + 1).add(keys.filter(passes));
}

/** Draws vectors that vary along a few directions, with a little noise in the rest. */
export function vectorSource(dimensions, metric = "euclidean", spread = 5) {
  const generator = xoroshiro128plus(dimensions);
  const draw = () => uniformFloat64(generator) + uniformFloat64(generator) - 1;
  const directions = Array.from({ length: dimensions }, () => Array.from({ length: spread }, draw));
  return () => {
    const hidden = Array.from({ length: spread }, draw);
    const vector = directions.map((weights) =>
      weights.reduce((sum, weight, n) => sum + weight * hidden[n], 0.05 * draw()),
    );
    const length = metric === "cosine" ? Math.hypot(...vector) : 1;
    return Float32Array.from(vector.map((value) => value / length));
  };
}

export function spaceOf(vectors, { name = "reviews", metric = "euclidean", keys = vectors.map((_, n) => n) } = {}) {
  const dimensions = vectors[0].length;
  const flat = new Float32Array(vectors.length * dimensions);
  for (const [row, vector] of vectors.entries()) flat.set(vector, row * dimensions);
  return { name, metric, dimensions, keys: Int32Array.from(keys), vectors: flat };
}

export function exactNearest({ keys, vectors, dimensions, metric }, { vector, count, allowed = undefined }) {
  const best = [];
  for (let row = 0; row < keys.length; row++) {
    if (allowed && !allowed.has(keys[row])) continue;
    let sum = 0;
    for (let at = 0; at < dimensions; at++) {
      const value = vectors[row * dimensions + at];
      sum += metric === "cosine" ? value * vector[at] : (value - vector[at]) * (value - vector[at]);
    }
    const distance = metric === "cosine" ? 1 - sum : Math.sqrt(sum);
    if (best.length === count && distance > best[count - 1].distance) continue;
    best.push({ key: keys[row], distance });
    best.sort((a, b) => a.distance - b.distance || a.key - b.key).splice(count);
  }
  return best;
}

export async function recallAt10(snapshot, space, queries, allowed = undefined) {
  let hits = 0;
  for (const vector of queries) {
    const query = { space: space.name, vector, count: 10, allowed };
    const wanted = exactNearest(space, query).map(({ key }) => key);
    hits += (await snapshot.nearest(query)).filter(({ key }) => wanted.includes(key)).length;
  }
  return hits / (10 * queries.length);
}

import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";

/** Draws uniformly from [0, 1). */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // The first outputs still resemble the seed.
  generator.jump();
  return () => (generator.next() >>> 0) / 2 ** 32;
}

/** The numbers below `count` in a random order. */
export function permutation(count: number, random: Random): Int32Array {
  const order = new Int32Array(count);
  for (let index = 0; index < count; index++) {
    const other = Math.floor(random() * (index + 1));
    order[index] = order[other];
    order[other] = index;
  }
  return order;
}

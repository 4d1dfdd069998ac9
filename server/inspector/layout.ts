// A worker: word vectors in, points on a plane out.
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { UMAP } from "umap-js";

addEventListener("message", ({ data: vectors }: MessageEvent<number[][]>) => {
  // Seeded, so that a generation always gets the same map.
  const generator = xoroshiro128plus(1);
  generator.jump();
  const random = (): number => (generator.next() >>> 0) / 2 ** 32;
  const nNeighbors = Math.min(30, vectors.length - 1);
  postMessage(new UMAP({ nNeighbors, minDist: 0.8, nEpochs: 300, random }).fit(vectors));
});

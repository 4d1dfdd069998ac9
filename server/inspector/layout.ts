// A worker: word vectors in, points on a plane out.
import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { UMAP } from "umap-js";

/** Each vector's rank along the first principal component, from -10 to 10. */
function principalOrder(vectors: number[][]): number[] {
  const { leftSingularVectors } = new SingularValueDecomposition(new Matrix(vectors).center("column"), {
    autoTranspose: true,
  });
  const component = leftSingularVectors.getColumn(0);
  const sorted = component.toSorted((a, b) => a - b);
  return component.map((value) => (20 * sorted.indexOf(value)) / sorted.length - 10);
}

addEventListener("message", ({ data: vectors }: MessageEvent<number[][]>) => {
  // Seeded, so that a generation always gets the same map.
  const generator = xoroshiro128plus(1);
  generator.jump();
  const random = (): number => (generator.next() >>> 0) / 2 ** 32;
  const nNeighbors = Math.min(80, vectors.length - 1);
  const umap = new UMAP({ nNeighbors, minDist: 1, nEpochs: 200, random });
  const epochs = umap.initializeFit(vectors);
  // The vectors lie close to one line, from blame to praise, and the library's random start would fold that line over itself.
  const points = umap.getEmbedding();
  for (const [word, x] of principalOrder(vectors).entries()) points[word][0] = x;
  for (let epoch = 0; epoch < epochs; epoch++) umap.step();
  postMessage(points);
});

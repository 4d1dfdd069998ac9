import { statSync } from "node:fs";
import type { HierarchicalNSW } from "hnswlib-node";
import { ResidentVectors } from "../../kernels/scan.js";
import { Top } from "../../top.js";
import { emptyGraph } from "./addons.js";
import { createPrivately } from "./files.js";

const LINKS = 8;
const BUILD_CANDIDATES = 32;
const TRIAL_QUERIES = 100;
const TARGET_RECALL = 0.998;

export interface GraphTask {
  path: string;
  dimensions: number;
  vectors: Float32Array;
  /** Set to 1 to give up. Terminating a thread inside the addon would abort the process. */
  stop: Int32Array;
}

/** Runs in a worker. Writes the graph, and returns the `ef` that searches need, or nothing if no `ef` beats a scan. */
export function buildGraph({ path, dimensions, vectors, stop }: GraphTask): number | undefined {
  const count = vectors.length / dimensions;
  const graph = emptyGraph(dimensions);
  graph.initIndex(count, LINKS, BUILD_CANDIDATES);
  const point = new Array<number>(dimensions).fill(0.5);
  for (let row = 0; row < count; row++) {
    if (Atomics.load(stop, 0)) return undefined;
    for (let at = 0; at < dimensions; at++) point[at] = vectors[row * dimensions + at];
    graph.addPoint(point, row);
  }
  const ef = chooseEf(graph, vectors, dimensions);
  if (ef) save(graph, path, vectors);
  return ef;
}

function chooseEf(graph: HierarchicalNSW, vectors: Float32Array, dimensions: number): number | undefined {
  const count = vectors.length / dimensions;
  const resident = new ResidentVectors(count, dimensions);
  resident.vectors.set(vectors);
  const trials = Array.from({ length: TRIAL_QUERIES }, (_, trial) => {
    const [a, b, c] = [0, 1, 2].map((n) => (((3 * trial + n) * 2654435761) % count) * dimensions);
    const query = Float32Array.from(
      { length: dimensions },
      (_, at) => vectors[a + at] + vectors[b + at] - vectors[c + at],
    );
    const top = new Top(10);
    resident.scan(query, (row, squared) => {
      top.offer(row, -squared);
      return -top.floor;
    });
    return { query: Array.from(query), nearest: top.take().keys };
  });
  for (let ef = 32; ef < count / 20; ef = Math.round(1.5 * ef)) {
    graph.setEf(ef);
    const hits = trials.flatMap(({ query, nearest }) =>
      graph.searchKnn(query, 10).neighbors.filter((row) => nearest.includes(row)),
    );
    if (hits.length >= TARGET_RECALL * 10 * trials.length) return ef;
  }
  return undefined;
}

/** hnswlib reports success whatever the disk says, but refuses to load a file whose tail is missing. */
function save(graph: HierarchicalNSW, path: string, vectors: Float32Array): void {
  createPrivately(path);
  graph.writeIndexSync(path);
  release(graph);
  try {
    if (statSync(path).size < vectors.byteLength) throw new Error("The graph is shorter than its vectors.");
    const saved = emptyGraph(graph.getNumDimensions());
    saved.readIndexSync(path);
    release(saved);
  } catch (cause) {
    throw Object.assign(new Error(`${path} was cut short.`, { cause }), { code: "ENOSPC" });
  }
}

/** Frees a graph's memory now: the garbage collector does not know its size. */
export function release(graph: HierarchicalNSW): void {
  graph.initIndex(1);
}

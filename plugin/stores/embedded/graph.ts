import { statSync } from "node:fs";
import type { HierarchicalNSW } from "hnswlib-node";
import { builtModule } from "../../common/built.js";
import { TopK } from "../../numeric/top-k.js";
import { emptyGraph } from "./addons.js";
import type { SortedVectors } from "./axis.js";
import { createPrivately } from "./files.js";
import { MARGIN, probeQueries, TARGET_RECALL } from "./probes.js";

const LINKS = 16;
const BUILD_CANDIDATES = 48;
/** Larger than any space, and prime: steps of this size reach every row once. */
const STRIDE = 2654435761;

export interface GraphTask {
  path: string;
  dimensions: number;
  vectors: Float32Array;
  probes: ProbeQuery[];
  /** Set to 1 to give up, so that no thread is terminated inside the addon. */
  stop: Int32Array;
}

/** Nothing if no `ef` beats a scan. A full disk is no error here, because an error's code stays behind in the worker. */
export type GraphResult = { ef: number; saved: boolean } | undefined;

/** The file from which a worker loads `buildGraph`. */
export const GRAPH_WORKER = builtModule(import.meta.url);

/** Runs in a worker. */
export function buildGraph({ path, dimensions, vectors, probes, stop }: GraphTask): GraphResult {
  const count = vectors.length / dimensions;
  const graph = emptyGraph(dimensions);
  graph.initIndex(count, LINKS, BUILD_CANDIDATES);
  const point = new Array<number>(dimensions).fill(0.5);
  // The rows are sorted, and a graph that grows from one end lacks long links.
  for (let added = 0, row = 0; added < count; added++, row = (row + STRIDE) % count) {
    if (Atomics.load(stop, 0)) return undefined;
    for (let at = 0; at < dimensions; at++) point[at] = vectors[row * dimensions + at];
    graph.addPoint(point, row);
  }
  const ef = chooseEf(graph, probes);
  return ef === undefined ? undefined : { ef, saved: save(graph, path, vectors) };
}

/** How many rows a scan goes over in the time of a graph search. Fitted at 16 and 128 dimensions. */
export function costInRows(ef: number, dimensions: number): number {
  return ef * (40 + 2000 / dimensions);
}

function chooseEf(graph: HierarchicalNSW, probes: ProbeQuery[]): number | undefined {
  const dimensions = graph.getNumDimensions();
  for (let ef = 32; costInRows(MARGIN * ef, dimensions) < meanScanned(probes); ef = Math.round(MARGIN * ef)) {
    graph.setEf(ef);
    const hits = probes.flatMap(({ query, nearest }) =>
      graph.searchKnn(query, nearest.length).neighbors.filter((row) => nearest.includes(row)),
    );
    if (hits.length >= TARGET_RECALL * probes[0].nearest.length * probes.length) return Math.round(MARGIN * ef);
  }
  return undefined;
}

/** hnswlib reports success whatever the disk says, but refuses to load a file whose tail is missing. */
function save(graph: HierarchicalNSW, path: string, vectors: Float32Array): boolean {
  createPrivately(path);
  graph.writeIndexSync(path);
  release(graph);
  if (statSync(path).size < vectors.byteLength) return false;
  try {
    const saved = emptyGraph(graph.getNumDimensions());
    saved.readIndexSync(path);
    release(saved);
    return true;
  } catch {
    return false;
  }
}

/** Frees a graph's memory now: the garbage collector does not know its size. */
export function release(graph: HierarchicalNSW): void {
  graph.initIndex(1);
}

/** A query with its true ten nearest rows, and how many rows the scan went over to find them. */
interface ProbeQuery {
  query: number[];
  nearest: Int32Array;
  scanned: number;
}

/** A space of reviews is queried with a point among them: here a mix of three that keeps their mean and variance. */
export function runProbeQueries(sorted: SortedVectors): ProbeQuery[] {
  return probeQueries(sorted, [0.8, 0.5, -0.3]).map((query) => {
    const top = new TopK(10);
    const scanned = sorted.search(Float32Array.from(query), (row, squared) => {
      top.offer(row, -squared);
      return -top.floor;
    });
    return { query, nearest: top.take().keys, scanned };
  });
}

export function meanScanned(probes: ProbeQuery[]): number {
  return probes.reduce((sum, { scanned }) => sum + scanned, 0) / probes.length;
}

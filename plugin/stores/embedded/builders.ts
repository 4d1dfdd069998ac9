import { open, stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import type { Space } from "../contract/store.js";
import { emptyGraph } from "./addons.js";
import type { SortedVectors } from "./axis.js";
import type { StoreFile } from "./failures.js";
import { buildGraph, GRAPH_WORKER, type GraphResult, type GraphTask, meanScanned, runProbeQueries } from "./graph.js";
import type { GraphLayout } from "./layout.js";
import { MOST_SCANNED } from "./probes.js";
import { type Section, SectionReader } from "./sections.js";

/** A graph's costs grow with the whole space: minutes and a gigabyte for five million reviews. */
const GRAPH_FROM_SHARE = 0.2;

/** Builds the graph of a space of reviews where one pays, in other threads, while this one writes the rows. */
export class GraphBuilders {
  private readonly stop = new Int32Array(new SharedArrayBuffer(4));
  private pool?: Piscina;

  constructor(private readonly signal?: AbortSignal) {
    signal?.addEventListener("abort", this.giveUp);
  }

  readonly giveUp = (): void => void Atomics.store(this.stop, 0, 1);

  async build(
    { sorted, metric }: { sorted: SortedVectors; metric: Space["metric"] },
    file: string,
    source: StoreFile,
  ): Promise<GraphLayout | undefined> {
    if (metric !== "euclidean" || sorted.count < MOST_SCANNED) return undefined;
    const probes = runProbeQueries(sorted);
    if (meanScanned(probes) < Math.max(MOST_SCANNED, GRAPH_FROM_SHARE * sorted.count)) return undefined;
    const dimensions = sorted.axis.length;
    // An error about a missing addon would lose its class on the way out of a worker.
    emptyGraph(dimensions);
    const vectors = new Float32Array(new SharedArrayBuffer(sorted.vectors.byteLength));
    vectors.set(sorted.vectors);
    const task: GraphTask = { path: source.path, dimensions, vectors, probes, stop: this.stop };
    const { Piscina } = await import("piscina");
    const maxThreads = Math.min(4, availableParallelism());
    this.pool ??= new Piscina({ filename: GRAPH_WORKER, name: buildGraph.name, minThreads: 0, maxThreads });
    const built: GraphResult = await this.pool.run(task);
    if (!built) return undefined;
    if (!built.saved) throw Object.assign(new Error(`${source.path} was cut short.`), { code: "ENOSPC" });
    return { file, ef: built.ef, whole: await seal(source) };
  }

  async close(): Promise<void> {
    this.signal?.removeEventListener("abort", this.giveUp);
    await this.pool?.destroy();
  }
}

/** Flushes a file that hnswlib wrote, and takes its checksum. */
async function seal(source: StoreFile): Promise<Section> {
  const file = await open(source.path, "r+");
  await file.sync().finally(() => file.close());
  const whole = { start: 0, bytes: (await stat(source.path)).size };
  const reader = await SectionReader.open(source, whole.bytes);
  return { ...whole, checksum: await reader.checksum(whole).finally(() => reader.close()) };
}

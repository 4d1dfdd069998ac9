import { mkdir, open } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { builtFile } from "../../built.js";
import { type DistinctVectors, distinctVectors } from "../distinct.js";
import type { Draft, Space } from "../store.js";
import { emptyGraph } from "./addons.js";
import type { Source } from "./failures.js";
import { PRIVATE_DIRECTORY, syncDirectory, writeSealed } from "./files.js";
import { buildGraph, type GraphTask } from "./graph.js";
import { CONTENTS, type Contents, DATA, type DataDirectory, type GraphLayout, graphFile } from "./layout.js";
import { type Section, SectionReader, SectionWriter } from "./sections.js";
import { EmbeddedSnapshot } from "./snapshot.js";
import { writeTable } from "./table.js";

/** Below this many distinct vectors a scan is as quick as a graph. */
const GRAPH_FROM = 30_000;

type GroupedSpace = Omit<Space, "keys" | "vectors"> & DistinctVectors;

/** Writes a generation durably and reads it back. A failure leaves nothing behind. */
export async function stage(directory: DataDirectory, draft: Draft, signal?: AbortSignal): Promise<void> {
  const { id } = draft.manifest;
  const spaces = draft.spaces.map((space) => ({ ...space, ...distinctVectors(space) }));
  await mkdir(directory.folder(id), { mode: PRIVATE_DIRECTORY });
  const graphs = new GraphBuilders(signal);
  try {
    const building = spaces.map((space, n) => graphs.build(space, graphFile(n), directory.file(id, graphFile(n))));
    const [contents, ...built] = await allOrNone(
      [writeData(directory.file(id, DATA), draft, spaces, signal), ...building],
      graphs,
    );
    signal?.throwIfAborted();
    for (const [n, graph] of built.entries()) contents.spaces[n].graph = graph;
    await writeSealed(directory.file(id, CONTENTS).path, contents);
    await syncDirectory(directory.path);
    const snapshot = await EmbeddedSnapshot.open(directory, id);
    await snapshot.verify().finally(() => snapshot.close());
  } catch (error) {
    await directory.remove(id);
    throw error;
  } finally {
    await graphs.close();
  }
}

/** Like `Promise.all`, but nothing is still writing when it fails. */
async function allOrNone<Jobs extends [Promise<unknown>, ...Promise<unknown>[]]>(
  jobs: Jobs,
  graphs: GraphBuilders,
): Promise<{ [N in keyof Jobs]: Awaited<Jobs[N]> }> {
  try {
    return await Promise.all(jobs);
  } catch (error) {
    graphs.giveUp();
    await Promise.allSettled(jobs);
    throw error;
  }
}

async function writeData(file: Source, draft: Draft, spaces: GroupedSpace[], signal?: AbortSignal): Promise<Contents> {
  const out = await SectionWriter.create(file.path, signal);
  try {
    const records = {
      items: await writeTable(out, draft.records.items),
      reviews: await writeTable(out, draft.records.reviews),
    };
    const contents: Contents = { manifest: draft.manifest, data: out.whole, records, tables: [], spaces: [] };
    for (const [name, rows] of Object.entries(draft.tables))
      contents.tables.push({ name, ...(await writeTable(out, rows)) });
    for (const { name, metric, dimensions, vectors, starts, keys } of spaces) {
      contents.spaces.push({
        name,
        metric,
        dimensions,
        vectors: await out.section(vectors),
        starts: await out.section(starts),
        keys: await out.section(keys),
      });
    }
    await out.file.sync();
    return contents;
  } finally {
    await out.file.close();
  }
}

/** Builds graphs in other threads while this one writes the rows. */
class GraphBuilders {
  private readonly stop = new Int32Array(new SharedArrayBuffer(4));
  private readonly pool = new Piscina({
    filename: builtFile("plugin/stores/embedded/graph.js"),
    name: buildGraph.name,
    minThreads: 0,
    maxThreads: Math.min(4, availableParallelism()),
  });

  constructor(private readonly signal?: AbortSignal) {
    signal?.addEventListener("abort", this.giveUp);
  }

  readonly giveUp = (): void => void Atomics.store(this.stop, 0, 1);

  async build(
    { count, dimensions, vectors }: GroupedSpace,
    file: string,
    source: Source,
  ): Promise<GraphLayout | undefined> {
    if (count < GRAPH_FROM) return undefined;
    // An error about a missing addon would lose its class on the way out of a worker.
    emptyGraph(dimensions);
    const task: GraphTask = { path: source.path, dimensions, vectors, stop: this.stop };
    const ef: number | undefined = await this.pool.run(task);
    return ef === undefined ? undefined : { file, ef, whole: await seal(source) };
  }

  close(): Promise<void> {
    this.signal?.removeEventListener("abort", this.giveUp);
    return this.pool.destroy();
  }
}

async function seal(source: Source): Promise<Section> {
  const file = await open(source.path, "r+");
  const { size } = await file
    .sync()
    .then(() => file.stat())
    .finally(() => file.close());
  const reader = await SectionReader.open(source, size);
  const whole = { start: 0, bytes: size };
  return { ...whole, checksum: await reader.checksum(whole).finally(() => reader.close()) };
}

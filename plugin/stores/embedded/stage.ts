import { mkdir } from "node:fs/promises";
import { RevectorError } from "../../common/errors.js";
import { distinctVectors } from "../contract/distinct.js";
import type { GenerationDraft, Space } from "../contract/store.js";
import { type SortedSpace, sortAlongAxis } from "./axis.js";
import { GraphBuilders } from "./builders.js";
import { clusterSpace } from "./clustering.js";
import { codeOf, type StoreFile } from "./failures.js";
import { PRIVATE_DIRECTORY, syncDirectory, writeChecksummed } from "./files.js";
import { CONTENTS, type Contents, DATA, type DataDirectory, graphFile } from "./layout.js";
import { SectionWriter } from "./sections.js";
import { EmbeddedSnapshot } from "./snapshot.js";
import { writeTable } from "./table.js";

type GroupedSpace = Omit<Space, "keys" | "vectors"> & SortedSpace;

/** Writes a generation durably and reads it back. A failure leaves nothing behind. */
export async function stage(directory: DataDirectory, draft: GenerationDraft, signal?: AbortSignal): Promise<void> {
  const { id } = draft.manifest;
  const spaces = draft.spaces.map((space) => ({
    ...space,
    ...sortAlongAxis(distinctVectors(space), space.dimensions),
  }));
  await mkdir(directory.folder(id), { mode: PRIVATE_DIRECTORY }).catch((error) => {
    throw codeOf(error) === "EEXIST" ? new RevectorError("refused", `Generation ${id} exists already.`) : error;
  });
  const graphs = new GraphBuilders(signal);
  const writing = writeData(directory.file(id, DATA), draft, spaces, signal);
  const building = spaces.map((space, n) => graphs.build(space, graphFile(n), directory.file(id, graphFile(n))));
  try {
    const [contents, ...built] = await Promise.all([writing, ...building]);
    signal?.throwIfAborted();
    for (const [n, graph] of built.entries()) contents.spaces[n].graph = graph;
    await writeChecksummed(directory.file(id, CONTENTS).path, contents);
    await syncDirectory(directory.path);
    const snapshot = await EmbeddedSnapshot.open(directory, id);
    await snapshot.verify().finally(() => snapshot.close());
  } catch (error) {
    graphs.giveUp();
    await Promise.allSettled([writing, ...building]);
    await directory.remove(id);
    throw error;
  } finally {
    await graphs.close();
  }
}

async function writeData(
  file: StoreFile,
  draft: GenerationDraft,
  spaces: GroupedSpace[],
  signal?: AbortSignal,
): Promise<Contents> {
  const out = await SectionWriter.create(file.path, signal);
  try {
    const records = {
      items: await writeTable(out, draft.records.items),
      reviews: await writeTable(out, draft.records.reviews),
    };
    const contents: Contents = { manifest: draft.manifest, data: out.whole, records, tables: [], spaces: [] };
    for (const space of spaces) {
      const { name, metric, dimensions, sorted, starts, keys } = space;
      contents.spaces.push({
        name,
        metric,
        dimensions,
        axis: [...sorted.axis],
        vectors: await out.section(sorted.vectors),
        starts: await out.section(starts),
        keys: await out.section(keys),
        clusters: await clusterSpace(space)?.write(out),
      });
    }
    for (const [name, rows] of Object.entries(draft.tables))
      contents.tables.push({ name, ...(await writeTable(out, rows)) });
    await out.file.sync();
    return contents;
  } finally {
    await out.file.close();
  }
}

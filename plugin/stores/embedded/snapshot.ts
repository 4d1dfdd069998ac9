import type { HierarchicalNSW } from "hnswlib-node";
import { RevectorError } from "../../common/errors.js";
import type { Manifest } from "../contract/manifest.js";
import type {
  NearestQuery,
  Neighbour,
  Pointer,
  RecordKind,
  Records,
  Snapshot,
  Space,
  TableRow,
} from "../contract/store.js";
import { emptyGraph } from "./addons.js";
import { codeOf, damaged } from "./failures.js";
import { readChecksummed } from "./files.js";
import { release } from "./graph.js";
import { CONTENTS, type Contents, DATA, type DataDirectory, type Published, type SpaceLayout } from "./layout.js";
import { SectionReader } from "./sections.js";
import { SpaceReader } from "./space.js";
import { type TableLayout, TableReader } from "./table.js";

/** Every part is checked as it is loaded, so no answer depends on `verify` having finished. */
export class EmbeddedSnapshot implements Snapshot {
  readonly manifest: Manifest;
  readonly tableNames: string[];
  readonly spaceNames: string[];
  closed = false;
  private readonly readers = new Map<TableLayout | SpaceLayout, Promise<unknown>>();
  private readonly graphs: HierarchicalNSW[] = [];

  private constructor(
    readonly contents: Contents,
    private readonly data: SectionReader,
    private readonly files: Map<string, SectionReader>,
  ) {
    this.manifest = contents.manifest;
    this.tableNames = contents.tables.map(({ name }) => name);
    this.spaceNames = contents.spaces.map(({ name }) => name);
  }

  static async open(directory: DataDirectory, generation: string): Promise<EmbeddedSnapshot> {
    const contents = await readChecksummed<Contents>(directory.file(generation, CONTENTS));
    if (!contents) throw await missing(directory, generation, CONTENTS);
    const files = new Map<string, SectionReader>();
    for (const { file, whole } of filesOf(contents)) {
      try {
        files.set(file, await SectionReader.open(directory.file(generation, file), whole.bytes));
      } catch (error) {
        for (const opened of files.values()) await opened.close();
        throw codeOf(error) === "ENOENT" ? await missing(directory, generation, file) : error;
      }
    }
    return new EmbeddedSnapshot(contents, files.get(DATA) as SectionReader, files);
  }

  /** Checks every byte. After a failure, every read fails likewise. */
  async verify(): Promise<void> {
    try {
      for (const { file, whole } of filesOf(this.contents)) await this.files.get(file)?.verify(whole);
    } catch (error) {
      this.data.refuse(error);
      throw error;
    }
  }

  /** Loads now what the first calls would wait for. */
  async warm(): Promise<void> {
    for (const layout of [...this.contents.tables, ...Object.values(this.contents.records)]) await this.table(layout);
    for (const name of this.spaceNames) await this.spaceReader(name);
  }

  async rows(table: string, keys: readonly string[]): Promise<(Uint8Array | undefined)[]> {
    const layout = this.contents.tables[this.tableNames.indexOf(table)];
    return layout ? (await this.table(layout)).bytes(keys) : keys.map(() => undefined);
  }

  async records<Kind extends RecordKind>(
    kind: Kind,
    numbers: readonly number[],
  ): Promise<(Records[Kind] | undefined)[]> {
    return (await this.table(this.contents.records[kind])).objects(numbers);
  }

  async nearest(query: NearestQuery): Promise<Neighbour[]> {
    return (await this.spaceReader(query.space))?.nearest(query) ?? [];
  }

  async *scanRows(table: string): AsyncIterable<TableRow> {
    const layout = this.contents.tables[this.tableNames.indexOf(table)];
    if (layout) yield* (await this.table(layout)).scanBytes();
  }

  async *scanRecords<Kind extends RecordKind>(kind: Kind): AsyncIterable<readonly [number, Records[Kind]]> {
    yield* (await this.table(this.contents.records[kind])).scanObjects<Records[Kind]>();
  }

  async space(name: string): Promise<Space | undefined> {
    return (await this.spaceReader(name))?.whole();
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.files.values()].map((file) => file.close()));
    await Promise.allSettled(this.readers.values());
    for (const graph of this.graphs.splice(0)) release(graph);
    this.readers.clear();
  }

  private table(layout: TableLayout): Promise<TableReader> {
    return this.once(layout, () => TableReader.load(this.data, layout));
  }

  private spaceReader(name: string): Promise<SpaceReader> | undefined {
    const layout = this.contents.spaces[this.spaceNames.indexOf(name)];
    return layout && this.once(layout, async () => SpaceReader.load(this.data, layout, await this.graph(layout)));
  }

  private once<Reader>(layout: TableLayout | SpaceLayout, load: () => Promise<Reader>): Promise<Reader> {
    this.data.assertUsable();
    let reader = this.readers.get(layout) as Promise<Reader> | undefined;
    if (!reader) {
      reader = load();
      this.readers.set(layout, reader);
      reader.catch(() => this.readers.delete(layout));
    }
    return reader;
  }

  private async graph({ graph: layout, dimensions }: SpaceLayout): Promise<HierarchicalNSW | undefined> {
    const file = layout && this.files.get(layout.file);
    if (!file) return undefined;
    await file.verify(layout.whole);
    const graph = emptyGraph(dimensions);
    // hnswlib loads by name only. If the generation has been removed meanwhile, scans are used instead.
    if (!(await graph.readIndex(file.source.path).catch(() => false))) return undefined;
    this.graphs.push(graph);
    return graph;
  }
}

function filesOf({ data, spaces }: Contents): { file: string; whole: Contents["data"] }[] {
  return [{ file: DATA, whole: data }, ...spaces.flatMap(({ graph }) => graph ?? [])];
}

/** A generation is removed only after the pointer has left it, so a file that it lacks before then was lost. */
async function missing(directory: DataDirectory, generation: string, file: string): Promise<RevectorError> {
  const pointer: Partial<Pointer> = (await readChecksummed<Published>(directory.pointer))?.pointer ?? {};
  return generation === pointer.current || generation === pointer.previous
    ? damaged(directory.file(generation, file), "is missing")
    : new RevectorError("gone", `Generation ${generation} is no longer in ${directory.path}.`);
}

import { inBatches } from "../../common/async.js";
import { checkQuery, vectorsByKey } from "../contract/distinct.js";
import { type Manifest, requireKnownFormat } from "../contract/manifest.js";
import type { ReadableIndexes } from "../contract/readable.js";
import type { NearestQuery, Neighbour, RecordKind, Records, Snapshot, Space, TableRow } from "../contract/store.js";
import { type Indexes, type IndexPart, type ListedIndex, PARTS } from "./indexes.js";
import { nearest } from "./nearest.js";
import { ElasticsearchReadable } from "./readable.js";
import { type GenerationHeader, GenerationReader, gone, HEADER_ID, type HeaderSource, PAGE } from "./reader.js";
import { type RecordSource, recordId, recordOf } from "./records.js";
import { decodeBase64, laterPieces, PIECE_BYTES, type RowSource, rowId } from "./rows.js";
import { pointFields, pointOf } from "./vectors.js";

const PAGE_BYTES = 4 * 2 ** 20;
const PIECES_PER_CALL = 16;

class ElasticsearchSnapshot implements Snapshot {
  readonly manifest: Manifest;
  readonly tableNames: string[];
  readonly spaceNames: string[];

  constructor(
    private readonly reader: GenerationReader,
    private readonly header: GenerationHeader,
    /** Absent in format 1, whose readable indexes are its records. */
    readonly readable?: ReadableIndexes,
  ) {
    this.manifest = header.manifest;
    this.tableNames = header.tables.map(({ name }) => name);
    this.spaceNames = header.spaces.map(({ name }) => name);
  }

  async rows(table: string, keys: readonly string[]): Promise<(Uint8Array | undefined)[]> {
    if (!this.tableNames.includes(table)) return keys.map(() => undefined);
    const ids = keys.map((key) => rowId(table, key));
    const values: (Uint8Array | undefined)[] = [];
    for (const source of await this.reader.get<RowSource>("tables", ids)) {
      values.push(source?.pieces ? await this.valueOf(source) : source && decodeBase64([source.value]));
    }
    return values;
  }

  async records<Kind extends RecordKind>(
    kind: Kind,
    numbers: readonly number[],
  ): Promise<(Records[Kind] | undefined)[]> {
    const sources = await (this.readable
      ? this.reader.get<RecordSource>(
          "tables",
          numbers.map((number) => recordId(kind, number)),
        )
      : this.reader.get<RecordSource>(kind, numbers.map(String)));
    return sources.map((source) => source && recordOf<Kind>(source));
  }

  async nearest(query: NearestQuery): Promise<Neighbour[]> {
    const entry = this.header.spaces.find(({ name }) => name === query.space);
    if (!entry) return [];
    checkQuery(query.vector, entry);
    return nearest((request) => this.reader.search("vectors", request), entry, query);
  }

  async *scanRows(table: string): AsyncIterable<TableRow> {
    const { rows = 0, bytes = 0 } = this.header.tables.find(({ name }) => name === table) ?? {};
    const request = {
      query: { bool: { filter: [{ term: { table } }, { exists: { field: "position" } }] } },
      sort: "position",
      size: Math.min(PAGE, Math.ceil((PAGE_BYTES * rows) / bytes)),
    };
    for await (const hit of this.reader.scan<RowSource>("tables", request, rows)) {
      const source = hit._source as RowSource;
      yield [source.key, await this.valueOf(source)];
    }
  }

  async *scanRecords<Kind extends RecordKind>(kind: Kind): AsyncIterable<readonly [number, Records[Kind]]> {
    const [part, query] = this.readable ? (["tables", { term: { kind } }] as const) : [kind, undefined];
    for await (const hit of this.reader.scan<RecordSource>(
      part,
      { query, sort: "number" },
      this.header.records[kind],
    )) {
      const source = hit._source as RecordSource;
      yield [source.number, recordOf<Kind>(source)];
    }
  }

  async space(name: string): Promise<Space | undefined> {
    const entry = this.header.spaces.find((space) => space.name === name);
    if (!entry) return undefined;
    const { metric, dimensions, first, distinct } = entry;
    const request = { query: { range: { number: { gte: first, lt: first + distinct } } }, sort: "number" };
    const points = {
      vectors: new Float32Array(distinct * dimensions),
      starts: new Int32Array(distinct + 1),
      keys: new Int32Array(entry.keys),
    };
    for await (const hit of this.reader.scan("vectors", { ...request, ...pointFields(true) }, distinct)) {
      const { number, vector, keys } = pointOf(hit, dimensions);
      const index = number - first;
      points.vectors.set(vector, index * dimensions);
      points.keys.set(keys, points.starts[index]);
      points.starts[index + 1] = points.starts[index] + keys.length;
    }
    return { name, metric, dimensions, ...vectorsByKey(points, dimensions) };
  }

  /** A snapshot holds nothing open. */
  async close(): Promise<void> {}

  /** Each batch of pieces is decoded as it comes, so that a large model is never in memory as text. */
  private async valueOf(first: RowSource): Promise<Uint8Array> {
    if (!first.pieces) return decodeBase64([first.value]);
    const bytes = Buffer.alloc(first.pieces * PIECE_BYTES);
    let length = bytes.write(first.value, "base64");
    for await (const ids of inBatches(laterPieces(first), PIECES_PER_CALL)) {
      for (const piece of await this.reader.getAlone<RowSource>("tables", ids)) {
        if (!piece) throw this.reader.damaged("tables");
        length += bytes.write(piece.value, length, "base64");
      }
    }
    return new Uint8Array(bytes.buffer, 0, length);
  }
}

export async function openSnapshot(indexes: Indexes, generation: string): Promise<Snapshot> {
  const reader = new GenerationReader(indexes, generation);
  const listed = /^[a-z0-9-]+$/.test(generation)
    ? await indexes.list(indexes.names.of("*", generation), "quickly")
    : [];
  const markOf = (part: IndexPart): ListedIndex["mark"] =>
    listed.find(({ name }) => name === indexes.names.of(part, generation))?.mark;
  const mark = markOf("tables");
  if (!mark) throw gone(generation);
  requireKnownFormat(mark.format, `Generation ${generation}`);
  const [source] = await reader.get<HeaderSource>("tables", [HEADER_ID]);
  if (!source) throw gone(generation);
  const header: GenerationHeader = JSON.parse(source.header);
  requireKnownFormat(header.manifest.format, `Generation ${generation}`);
  for (const part of PARTS) if (!markOf(part)) throw reader.damaged(part);
  const readable = mark.format > 1 ? new ElasticsearchReadable(indexes, header) : undefined;
  return new ElasticsearchSnapshot(reader, header, readable);
}

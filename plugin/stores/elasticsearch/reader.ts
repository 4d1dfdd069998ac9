import type { estypes } from "@elastic/elasticsearch";
import DataLoader from "dataloader";
import pMap from "p-map";
import { RevectorError } from "../../common/errors.js";
import { slicesOf } from "../../numeric/groups.js";
import type { Manifest } from "../contract/manifest.js";
import type { RecordKind } from "../contract/store.js";
import type { ClusterCall } from "./cluster.js";
import { ClusterError, failedWith, NO_INDEX } from "./failure.js";
import type { Indexes, IndexPart } from "./indexes.js";
import type { TableSize } from "./rows.js";
import type { SpaceEntry } from "./vectors.js";

/** Documents in one answer. */
export const PAGE = 2_000;
const CALLS_IN_FLIGHT = 4;
/** How many reads may share a round trip, and how many documents each may have without delaying the others. */
const SHARED = { reads: 32, documents: 64 };

export function gone(generation: string): RevectorError {
  return new RevectorError("gone", `Generation ${generation} is no longer in the store.`);
}

/** Calls on the indexes of one generation, which fail with `gone` once those are deleted. */
export class GenerationReader {
  private readonly loaders: Partial<Record<IndexPart, DataLoader<string[], unknown[]>>> = {};

  constructor(
    private readonly indexes: Indexes,
    readonly generation: string,
  ) {}

  /**
   * A round trip costs as much as dozens of documents, so the reads of one turn of the event loop share one. If it
   * fails, they all do.
   */
  get<Source>(part: IndexPart, ids: string[]): Promise<(Source | undefined)[]> {
    if (ids.length === 0 || ids.length > SHARED.documents) return this.getAlone(part, ids);
    this.loaders[part] ??= new DataLoader(
      async (reads) => {
        const distinct = [...new Set(reads.flat())];
        const sources = new Map((await this.getAlone(part, distinct)).map((source, at) => [distinct[at], source]));
        return reads.map((read) => read.map((id) => sources.get(id)));
      },
      { cache: false, batchScheduleFn: setImmediate, maxBatchSize: SHARED.reads },
    );
    return this.loaders[part].load(ids) as Promise<(Source | undefined)[]>;
  }

  /** In round trips of its own, for many or large documents. */
  async getAlone<Source>(part: IndexPart, ids: string[]): Promise<(Source | undefined)[]> {
    const { cluster } = this.indexes;
    const get = (some: string[]): Promise<(Source | undefined)[]> =>
      this.call(part, "quickly", (index) => cluster.getting<Source>(index, some));
    if (ids.length <= PAGE) return ids.length === 0 ? [] : get(ids);
    const calls = slicesOf(ids.length, PAGE).map(([start, end]) => ids.slice(start, end));
    return (await pMap(calls, get, { concurrency: CALLS_IN_FLIGHT })).flat();
  }

  search(part: IndexPart, request: estypes.SearchRequest): Promise<estypes.SearchHit[]> {
    return this.call(part, "quickly", (index) => this.indexes.cluster.searching({ index, ...request }));
  }

  /** Every hit, of which there must be `expected`. Nothing changes in a generation, so pages need no point in time. */
  async *scan<Source>(
    part: IndexPart,
    request: estypes.SearchRequest,
    expected: number,
  ): AsyncIterable<estypes.SearchHit<Source>> {
    let after: estypes.SortResults | undefined;
    for (let seen = 0; seen < expected; ) {
      const page = { size: PAGE, ...request, search_after: after };
      const hits = await this.call(part, "patiently", (index) =>
        this.indexes.cluster.searching<Source>({ index, ...page }),
      );
      if (hits.length === 0) throw this.damaged(part);
      yield* hits;
      seen += hits.length;
      after = hits.at(-1)?.sort;
    }
  }

  damaged(part: IndexPart): RevectorError {
    const message = `Generation ${this.generation} has lost some of its ${part}. Reindex, or roll back.`;
    return new RevectorError("damaged", message);
  }

  private async call<Answer>(
    part: IndexPart,
    pace: "quickly" | "patiently",
    call: (index: string) => ClusterCall<Answer>,
  ): Promise<Answer> {
    const index = this.indexes.names.of(part, this.generation);
    try {
      return await this.indexes.cluster[pace](call(index));
    } catch (error) {
      // A call that is under way when its index is deleted fails in many ways, so the index is looked for.
      const answered = error instanceof ClusterError && error.type !== undefined;
      if (failedWith(error, NO_INDEX) || (answered && (await this.indexes.list(index, "quickly")).length === 0)) {
        throw gone(this.generation);
      }
      throw error;
    }
  }
}

/** No row has this id, for a row's id holds a colon or a hash sign. */
export const HEADER_ID = "header";

/** What a generation holds. Written last, into its `tables` index, so it also says that the generation is whole. */
export interface GenerationHeader {
  manifest: Manifest;
  records: Record<RecordKind, number>;
  tables: TableSize[];
  spaces: SpaceEntry[];
}

export interface HeaderSource {
  generation: string;
  /** JSON. */
  header: string;
}

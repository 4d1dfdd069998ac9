import type { HierarchicalNSW } from "hnswlib-node";
import { TopK } from "../../numeric/top-k.js";
import { checkQuery, vectorsByKey } from "../contract/distinct.js";
import type { NearestQuery, Neighbour, Space } from "../contract/store.js";
import { SortedVectors } from "./axis.js";
import { costInRows } from "./graph.js";
import type { SpaceLayout } from "./layout.js";
import { bytesOf, type SectionReader } from "./sections.js";

/** Below this share of allowed vectors, it pays to look at the mask before the distance. */
const NARROW = 0.1;
const MASK_SAMPLES = 256;

/** Finds the nearest keys of one space, through its graph or by an exact scan, whichever is quicker. */
export class SpaceReader {
  private readonly size: number;
  private sorted?: Promise<SortedVectors>;

  private constructor(
    private readonly data: SectionReader,
    private readonly layout: SpaceLayout,
    private readonly groups: { starts: Int32Array; keys: Int32Array },
    private readonly graph?: HierarchicalNSW,
  ) {
    this.size = groups.starts.length - 1;
  }

  static async load(data: SectionReader, layout: SpaceLayout, graph?: HierarchicalNSW): Promise<SpaceReader> {
    const starts = new Int32Array(await data.read(layout.starts));
    const keys = new Int32Array(await data.read(layout.keys));
    const reader = new SpaceReader(data, layout, { starts, keys }, graph);
    if (!graph) await reader.vectors();
    return reader;
  }

  async nearest({ vector, count, allowed }: NearestQuery): Promise<Neighbour[]> {
    checkQuery(vector, this.layout);
    const query = { vector, allowed, count: Math.min(count, this.groups.keys.length) };
    if (query.count <= 0) return [];
    const { keys, scores } = (this.walk(query) ?? this.scan(await this.vectors(), query)).take();
    // Between unit vectors, 1 − a·b = ‖a − b‖² / 2.
    const distance = this.layout.metric === "cosine" ? (squared: number): number => squared / 2 : Math.sqrt;
    return Array.from(keys, (key, index) => ({ key, distance: distance(-scores[index]) }));
  }

  async whole(): Promise<Space> {
    const { name, metric, dimensions } = this.layout;
    const vectors = new Float32Array(await this.data.read(this.layout.vectors));
    return { name, metric, dimensions, ...vectorsByKey({ ...this.groups, vectors }, dimensions) };
  }

  /** Filters after the search, asking for more until enough pass: hnswlib's own filter is far slower. */
  private walk(query: Query): TopK | undefined {
    if (!this.graph || !this.layout.graph) return undefined;
    // Closing the snapshot empties the graph.
    this.data.assertUsable();
    const share = query.allowed ? this.allowedShare(query.allowed) : 1;
    for (let wanted = Math.ceil(query.count * (share < 1 ? 1.5 / share : 1)); ; wanted *= 4) {
      const ef = Math.ceil(Math.max(2 * wanted, this.layout.graph.ef * Math.sqrt(Math.max(1, wanted / 10))));
      if (costInRows(ef, this.layout.dimensions) > this.size) return undefined;
      this.graph.setEf(ef);
      const { neighbors, distances } = this.graph.searchKnn(Array.from(query.vector), wanted);
      const top = new TopK(query.count);
      let offered = 0;
      for (let index = 0; index < neighbors.length; index++)
        offered += this.offer(top, query, neighbors[index], distances[index]);
      if (offered >= query.count) return top;
    }
  }

  private scan(sorted: SortedVectors, query: Query): TopK {
    const { allowed } = query;
    const { starts, keys } = this.groups;
    const top = new TopK(query.count);
    const visit = (row: number, squared: number): number => {
      this.offer(top, query, row, squared);
      return -top.floor;
    };
    const passes = (row: number): boolean => {
      for (let at = starts[row]; at < starts[row + 1]; at++) if (allowed?.[keys[at]]) return true;
      return false;
    };
    sorted.search(query.vector, visit, allowed && this.allowedShare(allowed) < NARROW ? passes : undefined);
    return top;
  }

  /** Offers the lowest allowed keys of a vector, and says how many. */
  private offer(top: TopK, { count, allowed }: Query, row: number, squared: number): number {
    const { starts, keys } = this.groups;
    let offered = 0;
    for (let at = starts[row]; at < starts[row + 1] && offered < count; at++) {
      if (allowed && !allowed[keys[at]]) continue;
      top.offer(keys[at], -squared);
      offered++;
    }
    return offered;
  }

  /** An estimate, which decides only how the search is done. */
  private allowedShare(allowed: Uint8Array): number {
    const { starts, keys } = this.groups;
    let passed = 0;
    for (let sample = 0; sample < MASK_SAMPLES; sample++) {
      // Steps of the golden ratio keep clear of any period in the mask.
      if (allowed[keys[starts[Math.floor(((sample * 0.618034) % 1) * this.size)]]]) passed++;
    }
    return passed / MASK_SAMPLES;
  }

  /** A graph holds its own copy, so with one these are loaded only when a query needs a scan. */
  private vectors(): Promise<SortedVectors> {
    this.sorted ??= (async () => {
      const sorted = new SortedVectors(this.size, Float64Array.from(this.layout.axis));
      await this.data.verify(this.layout.vectors, bytesOf(sorted.vectors));
      return sorted;
    })();
    return this.sorted;
  }
}

type Query = Omit<NearestQuery, "space">;

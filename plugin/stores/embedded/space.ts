import type { HierarchicalNSW } from "hnswlib-node";
import type { ItemSet } from "../../numeric/item-set.js";
import { TopK } from "../../numeric/top-k.js";
import { checkQuery, vectorsByKey } from "../contract/distinct.js";
import type { NearestQuery, Neighbour, Space } from "../contract/store.js";
import { keyRangeOf, SortedVectors } from "./axis.js";
import { ClusterIndex } from "./clusters.js";
import { costInRows } from "./graph.js";
import type { SpaceLayout } from "./layout.js";
import { bytesOf, type SectionReader } from "./sections.js";

/** Where no more keys than this are allowed, each of them is measured. */
const FEW_KEYS = 3_000;

/** Finds the nearest keys of one space: among few allowed ones directly, else by its graph, its clusters or an exact scan. */
export class SpaceReader {
  private readonly size: number;
  private sorted?: Promise<SortedVectors>;
  private clusters?: ClusterIndex;
  /** −1 for a key without a vector. */
  private rowOfKey?: Int32Array;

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
    if (layout.clusters) reader.clusters = await ClusterIndex.read(data, layout.clusters, await reader.vectors());
    return reader;
  }

  async nearest({ vector, count, allowed }: NearestQuery): Promise<Neighbour[]> {
    checkQuery(vector, this.layout);
    const query = { vector, allowed, count: Math.min(count, this.groups.keys.length) };
    if (query.count <= 0) return [];
    const top =
      allowed && allowed.size <= FEW_KEYS
        ? this.measureEach(await this.vectors(), query, allowed)
        : (this.walk(query) ?? this.scan(await this.vectors(), query));
    const { keys, scores } = top.take();
    const neighbours: Neighbour[] = [];
    for (let rank = 0; rank < keys.length; rank++) {
      // Between unit vectors, 1 − a·b = ‖a − b‖² / 2.
      const distance = this.layout.metric === "cosine" ? -scores[rank] / 2 : Math.sqrt(-scores[rank]);
      neighbours.push({ key: keys[rank], distance });
    }
    return neighbours;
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
    const share = query.allowed ? query.allowed.size / query.allowed.itemCount : 1;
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
    const top = new TopK(query.count);
    const visit = (row: number, squared: number): number => {
      this.offer(top, query, row, squared);
      return -top.floor;
    };
    if (this.clusters) this.clusters.search(query.vector, this.clusters.budgetFor(query.count), visit, query.allowed);
    else sorted.search(query.vector, visit);
    return top;
  }

  private measureEach(sorted: SortedVectors, { vector, count }: Query, allowed: ItemSet): TopK {
    this.rowOfKey ??= this.rowsByKey();
    const [top, keys] = [new TopK(count), allowed.items()];
    sorted.aim(vector);
    for (let at = 0; at < keys.length && keys[at] < this.rowOfKey.length; at++) {
      const row = this.rowOfKey[keys[at]];
      if (row >= 0) top.offer(keys[at], -sorted.squaredAt(row));
    }
    return top;
  }

  private rowsByKey(): Int32Array {
    const { starts, keys } = this.groups;
    const rows = new Int32Array(keyRangeOf(keys)).fill(-1);
    for (let row = 0; row < this.size; row++)
      for (let at = starts[row]; at < starts[row + 1]; at++) rows[keys[at]] = row;
    return rows;
  }

  /** Offers the lowest allowed keys of a vector, and says how many. */
  private offer(top: TopK, { count, allowed }: Query, row: number, squared: number): number {
    const { starts, keys } = this.groups;
    let offered = 0;
    for (let at = starts[row]; at < starts[row + 1] && offered < count; at++) {
      if (allowed && !allowed.has(keys[at])) continue;
      top.offer(keys[at], -squared);
      offered++;
    }
    return offered;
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

// An inverted file over a large space of items, which calls search under filters. The vectors are grouped into clusters, and each is kept as a byte a dimension
// beside its cluster's centre. A search opens the nearest clusters until it has seen enough allowed vectors, so a
// filter costs little however narrow it is, and measures exactly only those that their bytes cannot rule out.

import type { ItemSet } from "../../numeric/item-set.js";
import { loadKernelWith } from "../../wasm/load.js";
import type { SortedVectors } from "./axis.js";
import { bytesOf, type Section, type SectionReader, type SectionWriter } from "./sections.js";

/** A vector's place is its index when they are ordered by cluster. */
interface Clusters {
  /** By cluster: its centre, what one step of its codes is worth, and its first place. */
  centres: Float32Array;
  steps: Float32Array;
  starts: Int32Array;
  /** By place: the vector's row, its difference from the centre in steps, and the squared length of that as coded. */
  rows: Int32Array;
  codes: Uint8Array;
  squares: Float32Array;
  /** The keys of cluster c are those from `keyStarts[c]` up to `keyStarts[c + 1]`. Each has its vector's place. */
  keyStarts: Int32Array;
  keys: Int32Array;
  keyPlaces: Int32Array;
}

interface ClusterCounts {
  clusters: number;
  vectors: number;
  keys: number;
  /** One more than the highest key. */
  keyRange: number;
}

export interface ClusterLayout {
  counts: ClusterCounts;
  budget: number;
  parts: Record<keyof Clusters, Section>;
}

/** As a `Visit`. `seen` is how many vectors the nearer clusters had. */
type ClusterVisit = (row: number, squared: number, seen: number) => number;

interface Exports {
  setUp(dimensions: number, width: number, clusters: number): void;
  start(): void;
  next(): number;
  open(cluster: number, isFiltered: boolean): number;
}

function instantiate({ clusters, vectors, keys, keyRange }: ClusterCounts, dimensions: number, width: number) {
  return loadKernelWith<Exports>("clusters")({
    centres: [Float32Array, clusters * dimensions],
    steps: [Float32Array, clusters],
    starts: [Int32Array, clusters + 1],
    codes: [Uint8Array, vectors * width],
    squares: [Float32Array, vectors],
    keyStarts: [Int32Array, clusters + 1],
    keys: [Int32Array, keys],
    keyPlaces: [Int32Array, keys],
    allowed: [Int32Array, Math.ceil(keyRange / 32)],
    query: [Float32Array, width],
    offset: [Int16Array, width],
    distances: [Float32Array, clusters],
    queue: [Int32Array, clusters + 64],
    blockLeast: [Int32Array, clusters],
    found: [Int32Array, keys],
    estimates: [Float32Array, vectors],
  });
}

export class ClusterIndex {
  /** For the caller to fill. */
  readonly parts: Clusters;
  /** The bytes in a code: the dimensions, padded with zeros. */
  readonly width: number;
  /** How many vectors a search for ten neighbours must see. */
  budget = 0;
  private readonly kernel: ReturnType<typeof instantiate>;
  /** The set that the kernel has a copy of. */
  private allowed?: ItemSet;

  constructor(
    private readonly counts: ClusterCounts,
    private readonly sorted: SortedVectors,
  ) {
    const dimensions = sorted.axis.length;
    this.width = 16 * Math.ceil(dimensions / 16);
    this.kernel = instantiate(counts, dimensions, this.width);
    this.kernel.run.setUp(dimensions, this.width, counts.clusters);
    const { centres, steps, starts, codes, squares, keyStarts, keys, keyPlaces } = this.kernel.arrays;
    const rows = new Int32Array(counts.vectors);
    this.parts = { centres, steps, starts, rows, codes, squares, keyStarts, keys, keyPlaces };
  }

  static async read(data: SectionReader, layout: ClusterLayout, sorted: SortedVectors): Promise<ClusterIndex> {
    const index = new ClusterIndex(layout.counts, sorted);
    index.budget = layout.budget;
    for (const [part, array] of Object.entries(index.parts))
      await data.verify(layout.parts[part as keyof Clusters], bytesOf(array));
    return index;
  }

  async write(out: SectionWriter): Promise<ClusterLayout> {
    const parts = {} as ClusterLayout["parts"];
    for (const [part, array] of Object.entries(this.parts)) parts[part as keyof Clusters] = await out.section(array);
    return { counts: this.counts, budget: this.budget, parts };
  }

  /** More neighbours lie in more clusters. */
  budgetFor(count: number): number {
    return Math.max(this.budget * Math.sqrt(Math.max(1, count / 10)), 20 * count);
  }

  /** Visits the nearest of the first `budget` or so vectors that have an allowed key. */
  search(query: Float32Array, budget: number, visit: ClusterVisit, allowed?: ItemSet): void {
    const { run, arrays } = this.kernel;
    const { found, estimates } = arrays;
    const { rows, steps } = this.parts;
    if (allowed && allowed !== this.allowed) {
      arrays.allowed.fill(0, allowed.bits.length).set(allowed.bits.subarray(0, arrays.allowed.length));
      this.allowed = allowed;
    }
    arrays.query.set(query);
    this.sorted.aim(query);
    run.start();
    // Rounding moves a vector by at most half a step in each dimension.
    const rounding = Math.sqrt(query.length) / 2;
    let limit = Number.POSITIVE_INFINITY;
    for (let seen = 0, cluster = run.next(); cluster >= 0 && seen < budget; cluster = run.next()) {
      const count = run.open(cluster, allowed !== undefined);
      let bound = boundOf(limit, rounding * steps[cluster]);
      for (let index = 0; index < count; index++) {
        if (estimates[index] > bound) continue;
        const row = rows[found[index]];
        limit = visit(row, this.sorted.squaredAt(row), seen);
        bound = boundOf(limit, rounding * steps[cluster]);
      }
      seen += count;
    }
  }
}

/** The highest estimate that a vector within the squared distance `limit` can have. The margin is for 32-bit sums. */
function boundOf(limit: number, error: number): number {
  const distance = Math.sqrt(limit) + error;
  return 1.001 * distance * distance;
}

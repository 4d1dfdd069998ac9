import type { Attributes } from "../../rows/attributes.js";

/** An item as live writes have left it. */
export interface ItemUpdate {
  item: { id: string; title?: string; description?: string; attributes: Attributes };
  isListed: boolean;
  /** By the name of their space. */
  vectors: Record<string, Float32Array>;
}

/**
 * The indexes of a generation that a shop's own queries and dashboards read. Revector never answers from them, so
 * unlike the rest of a generation they can follow live writes. Every change is safe to repeat.
 */
export interface ReadableIndexes {
  /** Where a space's vectors can be queried. */
  fieldOf(space: string): { index: string; field: string } | undefined;
  /** By id, here and in the earlier generations. */
  removeReviews(ids: readonly string[]): Promise<void>;
  updateItems(updates: readonly ItemUpdate[]): Promise<void>;
  /** Counts the live events that the generation lacks, by day and type. */
  countLiveEvents(): Promise<void>;
}

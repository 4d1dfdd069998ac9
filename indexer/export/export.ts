import type { Writable } from "node:stream";
import type { Filter } from "../../plugin/api/requests.js";
import type { StoreSettings } from "../../plugin/stores/settings.js";
import { withCurrentView } from "../current.js";
import { recommendationRows } from "./recommendations.js";
import { type VectorKind, vectorRows } from "./vectors.js";
import { type ExportFormat, writeRows } from "./write.js";

export interface ExportOptions extends StoreSettings {
  format?: ExportFormat;
  /** Export these vectors instead of recommendations. */
  vectors?: readonly VectorKind[];
  limit?: number;
  filter?: Filter;
  explain?: boolean;
}

/** Streams every user's top-N, or vectors, all from one generation. `open` is called once that can be read. */
export function exportTo(open: () => Writable, options: ExportOptions = {}): Promise<void> {
  const { format = "jsonl", vectors, limit, filter, explain = false } = options;
  return withCurrentView(options, (view) =>
    writeRows(
      vectors ? vectorRows(view, vectors) : recommendationRows(view, { limit, filter, explain }, format),
      format,
      open(),
    ),
  );
}

import type { Writable } from "node:stream";
import { z } from "zod";
import { check, checkCall } from "../../plugin/api/check.js";
import type { Filter } from "../../plugin/api/filter.js";
import { withCurrentView } from "../../plugin/serving/current.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { recommendationRows } from "./recommendations.js";
import { type VectorKind, vectorRows } from "./vectors.js";
import { type ExportFormat, exportFormat, writeRows } from "./write.js";

export interface ExportOptions extends StoreSettings {
  format?: ExportFormat;
  /** Export these vectors instead of recommendations. */
  vectors?: readonly VectorKind[];
  limit?: number;
  filter?: Filter;
  explain?: boolean;
}

/**
 * Streams every user's top-N, or vectors, all from one generation. `open` is called only once the store and the options
 * have proved good, since it may empty the last export.
 */
export async function exportTo(open: () => Writable, options: ExportOptions = {}): Promise<void> {
  const { vectors, limit, filter, explain = false } = options;
  const { format } = check(z.object({ format: exportFormat.default("jsonl") }), options);
  const call = checkCall("recommend", { limit, filter, explain });
  await withCurrentView(options, async (view) => {
    await view.catalogue.passing(call);
    await writeRows(vectors ? vectorRows(view, vectors) : recommendationRows(view, call, format), format, open());
  });
}

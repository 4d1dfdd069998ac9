import type { Manifest } from "../../generation/manifest.js";
import type { RecordKind } from "../store.js";
import type { TableSize } from "./rows.js";
import type { SpaceEntry } from "./vectors.js";

/** No row has this id, for a row's id holds a colon or a hash sign. */
export const HEADER_ID = "header";

/** What a generation holds. Written last, into its `tables` index, so it also says that the generation is whole. */
export interface Header {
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

import type { View } from "../live/view.js";
import type { Query } from "./query.js";
import { queryOf } from "./search-index.js";
import { StoredIndex } from "./stored-index.js";

export async function readQuery(view: View, text: string): Promise<Query> {
  return queryOf(await StoredIndex.of(view), text);
}

import { projectQuery, type Query } from "../search/query.js";
import type { View } from "../view.js";
import { spaceName } from "./model.js";

export interface Hit {
  item: number;
  score: number;
  /** What found it, unless its matching words are to tell. */
  domain?: string;
}

/** The allowed items nearest to a unit vector, scored by cosine. */
export async function nearestItems(
  { generation }: View,
  space: number,
  vector: Float32Array,
  rules: { count: number; allowed: Uint8Array },
): Promise<Hit[]> {
  const found = await generation.snapshot.nearest({ space: spaceName(space), vector, ...rules });
  return found.map(({ key, distance }) => ({ item: key, score: 1 - distance }));
}

/** The same for a query. Empty when the space has none of its words. */
export async function nearestToQuery(
  view: View,
  space: number,
  query: Query,
  rules: { count: number; allowed: Uint8Array },
): Promise<Hit[]> {
  const vector = projectQuery(query, space);
  return vector ? nearestItems(view, space, vector, rules) : [];
}

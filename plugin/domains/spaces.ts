import type { Result } from "../api/operations.js";
import { RevectorError } from "../common/errors.js";
import type { Generation } from "../generation/generation.js";
import { ModelTable } from "../generation/model-table.js";
import { Table } from "../generation/table.js";
import type { View } from "../live/view.js";
import type { ItemSet } from "../numeric/item-set.js";
import type { Manifest } from "../stores/contract/manifest.js";

/** A space is an index into `manifest.domains`, or this one, which is learned from all text at once. */
export const OVERALL = -1;

export function spaceName(space: number): string {
  return space === OVERALL ? "items" : `items-${space}`;
}

/** Whether the keys of this space are items. */
export function isItemSpace(name: string): boolean {
  return name.startsWith("items");
}

export function spaceOf({ domains }: Manifest, domain: string | undefined): number {
  if (domain === undefined) return OVERALL;
  const space = domains.findIndex(({ name }) => name === domain);
  if (space >= 0) return space;
  const known = domains.map(({ name }) => JSON.stringify(name)).join(", ");
  const choice = known ? `Use one of ${known}, or leave it out.` : "This data has no text in any, so leave it out.";
  throw new RevectorError("invalid", `There is no domain ${JSON.stringify(domain.slice(0, 100))}. ${choice}`);
}

/** By item number: its unit vector in each space that has it. */
export const ITEM_VECTORS = new Table<{ space: number; vector: Float32Array }[]>("item-vectors", "no user data", 16);

export type DomainComparison = Pick<Result<"domains">, "agreement" | "retrieval">;
export const COMPARISON = new ModelTable<DomainComparison>("domain-comparison", "no user data");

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
  rules: { count: number; allowed: ItemSet },
): Promise<Hit[]> {
  const found = await generation.snapshot.nearest({ space: spaceName(space), vector, ...rules });
  return found.map(({ key, distance }) => ({ item: key, score: 1 - distance }));
}

function loadComparison(generation: Generation): Promise<DomainComparison> {
  return generation.whole(COMPARISON);
}

/** The domains, how far they agree and how well each answers requests, as measured by the reindex. */
export async function domains({ generation }: View): Promise<Result<"domains">> {
  return structuredClone({ domains: generation.manifest.domains, ...(await generation.once(loadComparison)) });
}

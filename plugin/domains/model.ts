import type { Result } from "../api/answers.js";
import { RevectorError } from "../errors.js";
import type { Manifest } from "../generation/manifest.js";
import { Table } from "../generation/tables.js";

/** A space is a place in `manifest.domains`, or this one, which is learned from all text at once. */
export const OVERALL = -1;

export function spaceName(space: number): string {
  return space === OVERALL ? "items" : `items-${space}`;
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
export const ITEM_VECTORS = new Table<{ space: number; vector: Float32Array }[]>("item-vectors", 16);

export type Comparison = Pick<Result<"domains">, "agreement" | "retrieval">;
export const COMPARISON = new Table<Comparison>("domain-comparison");

import type { Generation } from "../generation/generation.js";
import { plainName } from "../rows/words.js";
import { ATTRIBUTES } from "./tables.js";

async function loadNames(generation: Generation): Promise<{ exact: Set<string>; plain: Map<string, string> }> {
  const exact = new Set<string>();
  for await (const [name] of generation.snapshot.scanRows(ATTRIBUTES.name)) exact.add(name);
  return { exact, plain: new Map([...exact].map((name) => [plainName(name), name])) };
}

/** Gives the generation's own spelling of an attribute: "In Stock" for `in_stock`. An unknown name stays as it is. */
export async function spelling(generation: Generation): Promise<(name: string) => string> {
  const { exact, plain } = await generation.once(loadNames);
  return (name) => (exact.has(name) || !plainName(name) ? name : (plain.get(plainName(name)) ?? name));
}

import type { Attribute } from "../api/attributes.js";
import { ATTRIBUTES } from "../catalogue/tables.js";
import type { Generation } from "../generation/generation.js";
import type { View } from "../live/view.js";

async function loadNames({ snapshot }: Generation): Promise<string[]> {
  const names: string[] = [];
  for await (const [name] of snapshot.scanRows(ATTRIBUTES.name)) names.push(name);
  return names;
}

/** The names that a filter may use, those of live writes included, in alphabetical order. */
export async function listAttributes({ generation, catalogue }: View): Promise<{ attributes: Attribute[] }> {
  const written = [...catalogue.edited.values()].flatMap(({ attributes }) => Object.keys(attributes));
  const names = [...new Set([...(await generation.once(loadNames)), ...written])].sort();
  return { attributes: names.map((name) => ({ name, public: catalogue.isPublic(name) })) };
}

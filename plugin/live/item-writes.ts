import type { Call } from "../api/operations.js";
import { spelling } from "../catalogue/tables.js";
import { mapYielding } from "../common/async.js";
import { RevectorError } from "../common/errors.js";
import { LIMITS } from "../common/limits.js";
import type { Generation } from "../generation/generation.js";
import { type ItemChange, record } from "../journal/changes.js";
import { toAttributes } from "../rows/attributes.js";
import { plainText } from "../rows/markup.js";
import type { Journal } from "../stores/contract/store.js";
import type { View } from "./view.js";

type Row = Call<"putItem">["fields"] & { id: string };

const ITEMS_SAMPLED = 100;

/** A variant's id or SKU names its product. */
export function productOf({ catalogue }: View, id: string): string {
  return catalogue.idOf(catalogue.numberOf(id)) ?? id;
}

/** Deleting one size must not delete the coat, and one size's stock is not the coat's. */
function refuseVariant(view: View, id: string): void {
  const product = productOf(view, id);
  if (product !== id) throw new RevectorError("invalid", `"${id}" is a variant of "${product}". Name the product.`);
}

/** Whether there is no catalogue, or one of ids and attributes alone, going by its first items. */
async function lacksTitles(generation: Generation): Promise<boolean> {
  const length = Math.min(ITEMS_SAMPLED, generation.manifest.counts.catalogue);
  const first = await generation.records("items", [...new Array(length).keys()]);
  return first.every((item) => !item?.title);
}

/** Names are matched to the catalogue's in any case and spacing: a second spelling would leave filters the old value. */
function attributeChanges(item: string, fields: object, spell: (name: string) => string): ItemChange[] {
  const changes = Object.entries(fields).map(([written, value]) => {
    const name = spell(written);
    if (/^(?:title|description|hidden)$/i.test(name)) {
      throw new RevectorError("invalid", `${written}: must be written "${name.toLowerCase()}".`);
    }
    const values = Object.entries(toAttributes({ [name]: value })).map(([inner, each]) => [spell(inner), each]);
    return { item, kind: "attribute" as const, name, attributes: Object.fromEntries(values) };
  });
  const count = changes.reduce((sum, { attributes }) => sum + Math.max(1, Object.keys(attributes).length), 0);
  if (count > LIMITS.attributesPerItem) {
    const message = `The item "${item}" is past the attributesPerItem limit of ${LIMITS.attributesPerItem}.`;
    throw new RevectorError("too-large", message);
  }
  return changes;
}

/** All rows are checked before any is written. */
export async function putItems(journal: Journal, view: View, { items }: { items: Row[] }): Promise<object> {
  const [spell, needsNoTitle] = await Promise.all([spelling(view.generation), view.generation.once(lacksTitles)]);
  const changesByRow = await mapYielding(items, ({ id: item, title, description, hidden, ...others }) => {
    refuseVariant(view, item);
    const changes: ItemChange[] = [{ item, kind: "presence", deleted: false }];
    // A stock or price feed goes on naming items that the catalogue has dropped, and must not bring them back.
    if (!view.catalogue.holds(item) && (title || description || needsNoTitle)) changes.push({ item, kind: "added" });
    if (hidden !== undefined) changes.push({ item, kind: "hidden", hidden: hidden ?? undefined });
    for (const [name, text] of [
      ["title", title],
      ["description", description],
    ] as const) {
      if (text !== undefined) changes.push({ item, kind: "text", name, text: text ? plainText(text) : undefined });
    }
    return [...changes, ...attributeChanges(item, others, spell)];
  });
  await record(journal, changesByRow.flat());
  return {};
}

export async function putItem(journal: Journal, view: View, { item, fields }: Call<"putItem">): Promise<object> {
  const { id = item } = fields;
  if (id !== item) throw new RevectorError("invalid", `id: "${id}" is not the item being changed, "${item}".`);
  return putItems(journal, view, { items: [{ ...fields, id }] });
}

export async function deleteItem(journal: Journal, view: View, { item }: Call<"deleteItem">): Promise<object> {
  refuseVariant(view, item);
  await record(journal, [{ item, kind: "presence", deleted: true }]);
  return {};
}

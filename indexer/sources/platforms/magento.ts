import { categoryLevels } from "../../../plugin/rows/attributes.js";
import { best, type CataloguePlatform, type Cell, distinct, total } from "./platform.js";

/** "Not Visible Individually" is a label in the administrator's language, or the code 1. */
const NOT_VISIBLE = /^(?:1$|no[tn]? |nicht |nie|não |nu |не|ej |inte |ikke )|nicht sichtbar/i;

/** The pairs of "size=M,color=Red, dark". */
function pairs(text: string): [string, string][] {
  return text.split(/,(?=\w{1,60}=)/).flatMap((pair) => {
    const at = pair.indexOf("=");
    return at > 0 ? [[pair.slice(0, at), pair.slice(at + 1)] as [string, string]] : [];
  });
}

function variations(cell: Cell): [string, string][] {
  return cell("configurable_variations").split("|").flatMap(pairs);
}

/** The attributes that have no column of their own, and the options in which a configurable product comes. */
function packedAttributes(cell: Cell): Record<string, string[]> {
  const values = new Map<string, Set<string>>();
  for (const [name, packed] of [...pairs(cell("additional_attributes")), ...variations(cell)]) {
    if (name === "sku" || cell(name)) continue;
    const held = values.get(name) ?? new Set();
    for (const value of packed.split("|")) held.add(value.replace(/^"|"$/g, ""));
    values.set(name, held);
  }
  return Object.fromEntries([...values].map(([name, held]) => [name, [...held]]));
}

/** Commas or bars part the paths. Each starts at a root such as "Default Category", which shoppers never see. */
function categories(cell: Cell): string[] {
  const paths = cell("categories").split(/(?<!\\),|\|(?! )/);
  const roots = paths.map((path) => path.trim().split("/")[0]);
  const levels = new Set(paths.flatMap((path) => categoryLevels(path.trim(), "/")));
  if (paths.some((path) => path.includes("/"))) for (const root of roots) levels.delete(root);
  return [...levels];
}

/** Magento 2's product export. A row with a store view holds only what that view overrides. */
export const MAGENTO: CataloguePlatform = {
  name: "Magento",
  signatures: [
    "store_view_code",
    "product_online",
    "attribute_set_code",
    "configurable_variations",
    "type_id visibility",
  ].map((name) => `sku ${name}`),
  columns: { id: "sku", title: "name" },
  unescape: (text) => (text === "__EMPTY__VALUE__" ? "" : text),
  listing: (cell) => ({
    hidden: /^(?:0|2|disabled)$/i.test(cell("product_online") || cell("status")),
    needsParent: NOT_VISIBLE.test(cell("visibility")),
    children: [
      ...variations(cell).flatMap(([name, value]) => (name === "sku" ? value : [])),
      ...cell("associated_skus")
        .split(",")
        .map((member) => member.split("=")[0]),
    ],
  }),
  // A shop's main view is called "default". Other views are other languages or sites.
  layer: (cell) => (cell("store_view_code") === "default" ? "override" : cell("store_view_code") ? "fallback" : "base"),
  attributes: (cell) => ({ ...packedAttributes(cell), categories: categories(cell) }),
  public: ["special_price", "manufacturer", "base_image"],
  merges: { price: distinct, specialprice: distinct, qty: total, isinstock: best([1]) },
};

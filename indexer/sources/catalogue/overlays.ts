import { toId } from "../columns/cells.js";
import { checkCount } from "../columns/limits.js";
import { cellText } from "../columns/source-columns.js";
import type { Fields } from "../formats/row.js";
import type { Layer } from "../platforms/platform.js";
import { type CatalogueSource, cellsOf } from "./product-row.js";

/** Magento spreads a product over rows. They are put together here, and made items once the source has ended. */
export class Overlays {
  readonly rows = new Map<string, { fields: Fields; line: number; layer: Layer }>();

  constructor(private readonly source: CatalogueSource) {}

  /** Returns false for a row that stands by itself. */
  take(fields: Fields, line: number): boolean {
    const { mapping, counter } = this.source;
    const layer = mapping.platform?.layer?.(cellsOf(fields, mapping));
    if (!layer) return false;
    const id = toId(mapping.value(fields, "id"), "id");
    // A row with neither id nor title goes on with the images or options of the row above.
    if (!id && cellText(mapping.value(fields, "title"))) return false;
    const [earlier, row] = [this.rows.get(id), { fields, line, layer }];
    if (earlier || !id) counter.drop("store view or further row of a product");
    if (!id || (earlier && layer === "fallback")) return true;
    if (earlier && earlier.layer !== "fallback") {
      const [under, over] = earlier.layer === "override" && layer === "base" ? [row, earlier] : [earlier, row];
      const filled = Object.entries(over.fields).filter(([, cell]) => cellText(cell));
      row.fields = { ...under.fields, ...Object.fromEntries(filled) };
    }
    checkCount(this.rows.set(id, row).size, "items");
    return true;
  }
}

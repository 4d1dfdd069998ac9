import type { Attributes } from "../../../plugin/rows/attributes.js";
import type { Fields } from "../formats/row.js";

const SHOWS_COMMA = /^-?[\d.\s]+,\d{1,2}$/;
const SHOWS_POINT = /^-?[\d,\s]+\.\d{1,2}$/;
const EITHER = /^-?[1-9]\d{0,2}[.,]\d{3}$|^-?0,\d{3}$/;

/** "15.000" is 15 and "1,250" is 1250, unless other values of the column, or else of the file, use decimal commas. */
export class DecimalCommas {
  private readonly withCommas = new Set<string>();
  private readonly withPoints = new Set<string>();
  private readonly ambiguous: { attributes: Attributes; name: string; withComma: number }[] = [];

  note(fields: Fields, attributes: Attributes): void {
    for (const name in attributes) {
      const cell = fields[name];
      if (typeof cell !== "string" || cell.length > 32 || typeof attributes[name] === "object") continue;
      const amount = cell.replace(/\p{Sc}|\b[A-Z]{3}\b/gu, "").trim();
      if (SHOWS_COMMA.test(amount)) this.withCommas.add(name);
      else if (SHOWS_POINT.test(amount)) this.withPoints.add(name);
      else if (EITHER.test(amount) && (typeof attributes[name] === "number" || !/[A-Z]/.test(cell))) {
        this.ambiguous.push({ attributes, name, withComma: Number(amount.replace(".", "").replace(",", ".")) });
      }
    }
  }

  resolve(): void {
    const isCommaFile = this.withCommas.size > 0 && this.withPoints.size === 0;
    for (const { attributes, name, withComma } of this.ambiguous) {
      if (isCommaFile || (this.withCommas.has(name) && !this.withPoints.has(name))) attributes[name] = withComma;
    }
  }
}

import type { Random } from "../../indexer/numeric/random.js";
import { coinedName, normal, pick } from "./draws.js";
import { DEPARTMENTS, type Department, KINDS_PER_DEPARTMENT, type ProductKind, STYLES, type Style } from "./range.js";

/**
 * Products come in lines: one of each kind of a department, in one brand and style. Earlier lines sell more.
 * Products are numbered by line, then by department, then by kind.
 */
export interface Product {
  number: number;
  line: number;
  department: Department;
  kind: ProductKind;
  style: Style;
  /** In stars above the average. */
  quality: number;
  /** The part that reviews agree is best, and the one that lets it down. */
  strength: string;
  weakness: string;
}

export type DemoItem = {
  id: string;
  title: string;
  description: string;
  brand: string;
  category: string;
  price: number;
  stock: number;
  cost: number;
};

export const PRODUCTS_PER_LINE = DEPARTMENTS.length * KINDS_PER_DEPARTMENT;

export function productNumber(line: number, department: number, kind: number): number {
  return line * PRODUCTS_PER_LINE + department * KINDS_PER_DEPARTMENT + kind;
}

export function productId(product: Product): string {
  return `product-${product.number + 1}`;
}

export function planProducts(lines: number, random: Random): Product[] {
  return Array.from({ length: lines }, (_, line) =>
    DEPARTMENTS.flatMap((department, index) =>
      department.kinds.map((kind, kindIndex) => {
        const part = Math.floor(random() * kind.parts.length);
        return {
          number: productNumber(line, index, kindIndex),
          line,
          department,
          kind,
          style: STYLES[(line + index) % STYLES.length],
          quality: 0.5 * normal(random),
          strength: kind.parts[part],
          weakness: kind.parts[(part + 1) % kind.parts.length],
        };
      }),
    ),
  ).flat();
}

/** A brand makes two lines of one department. */
export function brandOf({ line, department }: Product): string {
  return coinedName(Math.floor(line / 2) * DEPARTMENTS.length + DEPARTMENTS.indexOf(department));
}

const PROMISES = ["Two-year warranty", "Spare parts available", "Ships in recycled packaging", "Thirty-day returns"];

export function itemRow(product: Product, random: Random): DemoItem {
  const { kind, style, department } = product;
  const brand = brandOf(product);
  const price = Math.round(kind.price * style.markup * (0.85 + 0.3 * random()));
  return {
    id: productId(product),
    title: `${brand} ${style.label} ${kind.name}`,
    description:
      `${kind.name} from the ${style.label} line by ${brand}. ${style.claim}, with a redesigned ${product.strength}. ` +
      `${pick(PROMISES, random)}. A synthetic product.`,
    brand,
    category: department.name,
    price,
    stock: random() < 0.08 ? 0 : Math.ceil(200 * random() ** 2),
    cost: Math.round(price * (40 + 25 * random())) / 100,
  };
}

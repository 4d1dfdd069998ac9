// How the synthetic shop's customers choose and rate. Reviews, requests and events all follow these tastes.

import type { Random } from "../../indexer/numeric/random.js";
import { normal, pick, zipf } from "./draws.js";
import { PRODUCTS_PER_LINE, type Product, productNumber } from "./products.js";
import { DEPARTMENTS, KINDS_PER_DEPARTMENT, STYLES } from "./range.js";

export interface DemoCustomer {
  departments: number[];
  style: number;
  /** How many stars below the average they rate. */
  bias: number;
}

const OPENED = Date.UTC(2023, 0, 1);
const TRADING_SECONDS = 3 * 365 * 86_400;

export function newCustomer(random: Random): DemoCustomer {
  const [main, second] = [random(), random()].map((draw) => Math.floor(draw * DEPARTMENTS.length));
  return {
    departments: [main, main, second],
    style: Math.floor(random() * STYLES.length),
    bias: 0.5 * normal(random),
  };
}

/** 1 for the customer's own style, -1 for its opposite. */
function taste(customer: DemoCustomer, product: Product): number {
  return Math.cos((2 * Math.PI * (STYLES.indexOf(product.style) - customer.style)) / STYLES.length);
}

export function stars(customer: DemoCustomer, product: Product, random: Random): number {
  const rating = 3.7 + product.quality - customer.bias + 0.7 * taste(customer, product) + 0.65 * normal(random);
  return Math.min(5, Math.max(1, Math.round(rating)));
}

/** Looks at two products of one kind, bestsellers more often, and takes the one nearer to the customer's taste. */
export function browse(customer: DemoCustomer, products: Product[], random: Random): Product {
  const department = random() < 0.9 ? pick(customer.departments, random) : Math.floor(random() * DEPARTMENTS.length);
  const kind = zipf(KINDS_PER_DEPARTMENT, 4, random);
  const lines = products.length / PRODUCTS_PER_LINE;
  const look = (): Product => products[productNumber(zipf(lines, 2 + lines / 100, random), department, kind)];
  const [first, second] = [look(), look()];
  return taste(customer, second) > taste(customer, first) ? second : first;
}

/** The next kind in the same line: a grinder after an espresso machine. */
export function companion({ number }: Product, products: Product[]): Product {
  return products[number - (number % KINDS_PER_DEPARTMENT) + ((number + 1) % KINDS_PER_DEPARTMENT)];
}

export function purchases(customer: DemoCustomer, count: number, products: Product[], random: Random): Product[] {
  const bought = new Set<Product>();
  let last: Product | undefined;
  while (bought.size < count) {
    last = last && random() < 0.35 ? companion(last, products) : browse(customer, products, random);
    bought.add(last);
  }
  return [...bought];
}

/** In ms, oldest first, all within one stretch of the shop's trading years. */
export function purchaseTimes(count: number, random: Random): Float64Array {
  const span = TRADING_SECONDS * (0.05 + 0.45 * random());
  const start = (TRADING_SECONDS - span) * random();
  return Float64Array.from({ length: count }, () => OPENED + 1000 * Math.floor(start + span * random())).sort();
}

/** In ms, oldest first and some weeks apart. Visits go on to the shop's last day, so that something is trending. */
export function visitTimes(most: number, random: Random): number[] {
  const times: number[] = [];
  let second = TRADING_SECONDS * random();
  for (; times.length < most && second < TRADING_SECONDS; second += (7 + 60 * random()) * 86_400) {
    times.push(OPENED + 1000 * Math.floor(second));
  }
  return times;
}

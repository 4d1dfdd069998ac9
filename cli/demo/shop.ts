import { type Random, seededRandom } from "../../indexer/numeric/random.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { normal, pick, zipf } from "./draws.js";
import {
  type ItemRow,
  itemRow,
  PRODUCTS_PER_LINE,
  type Product,
  planProducts,
  productId,
  productNumber,
} from "./products.js";
import { Writer } from "./prose.js";
import { DEPARTMENTS, KINDS_PER_DEPARTMENT, STYLES } from "./range.js";

export interface ShopOptions {
  seed: number;
  /** Exactly this many are written. There is about one customer to 10 of them, one request to 10 and one item to 20. */
  reviews: number;
  /** The mean length of a review's text. 0 leaves only titles. */
  bodyBytes?: number;
}

export type ReviewRow = {
  id: string;
  user: string;
  item: string;
  rating: number;
  title: string;
  text: string;
  time: string;
};
export type DocumentRow = { id: string; domain: string; text: string; items: string[] };

/** Rows are made as they are read, and are the same at every reading. */
export interface Shop {
  items: Iterable<ItemRow>;
  reviews: Iterable<ReviewRow>;
  documents: Iterable<DocumentRow>;
}

interface Customer {
  departments: number[];
  style: number;
  /** How many stars below the average they rate. */
  bias: number;
}

const OPENED = Date.UTC(2023, 0, 1);
const TRADING_SECONDS = 3 * 365 * 86_400;

/** A synthetic shop: no product, customer or review in it is real. */
export function generateShop({ seed, reviews, bodyBytes = 180 }: ShopOptions): Shop {
  if (!Number.isInteger(reviews) || reviews < 1) {
    throw new RevectorError("invalid", `A synthetic shop needs a whole number of reviews, 1 or more, not ${reviews}`);
  }
  const products = planProducts(Math.ceil(reviews / 20 / PRODUCTS_PER_LINE), seededRandom(seed));
  // Heaps' law: a vocabulary grows with about the square root of the text.
  const rareWords = Math.ceil(100 * Math.sqrt(reviews));

  function rows<Row>(stream: number, make: (random: Random, writer: Writer) => Iterator<Row>): Iterable<Row> {
    return {
      [Symbol.iterator]: () => {
        const random = seededRandom(seed ^ (stream << 28));
        return make(random, new Writer(random, rareWords));
      },
    };
  }

  return {
    items: rows(1, function* (random) {
      for (const product of products) yield itemRow(product, random);
    }),
    reviews: rows(2, function* (random, writer) {
      for (let written = 0, number = 1; written < reviews; number++) {
        const customer = newCustomer(random);
        const count = Math.min(3 + zipf(35, 1.5, random), products.length / 3, reviews - written);
        const times = purchaseTimes(count, random);
        for (const [turn, product] of purchases(customer, count, products, random).entries()) {
          const rating = stars(customer, product, random);
          yield {
            id: `review-${++written}`,
            user: `customer-${number}`,
            item: productId(product),
            rating,
            title: writer.title(product, rating),
            text: writer.body(product, rating, bodyBytes),
            time: new Date(times[turn]).toISOString(),
          };
        }
      }
    }),
    documents: rows(3, function* (random, writer) {
      for (let number = 1; number <= reviews / 10; number++) {
        const product = browse(newCustomer(random), products, random);
        yield {
          id: `request-${number}`,
          domain: "request",
          text: writer.request(product),
          items: [productId(product)],
        };
      }
    }),
  };
}

function newCustomer(random: Random): Customer {
  const [main, second] = [random(), random()].map((draw) => Math.floor(draw * DEPARTMENTS.length));
  return {
    departments: [main, main, second],
    style: Math.floor(random() * STYLES.length),
    bias: 0.5 * normal(random),
  };
}

/** 1 for the customer's own style, -1 for its opposite. */
function taste(customer: Customer, product: Product): number {
  return Math.cos((2 * Math.PI * (STYLES.indexOf(product.style) - customer.style)) / STYLES.length);
}

function stars(customer: Customer, product: Product, random: Random): number {
  const rating = 3.7 + product.quality - customer.bias + 0.7 * taste(customer, product) + 0.65 * normal(random);
  return Math.min(5, Math.max(1, Math.round(rating)));
}

/** Looks at two products of one kind, bestsellers more often, and takes the one nearer to the customer's taste. */
function browse(customer: Customer, products: Product[], random: Random): Product {
  const department = random() < 0.9 ? pick(customer.departments, random) : Math.floor(random() * DEPARTMENTS.length);
  const kind = zipf(KINDS_PER_DEPARTMENT, 4, random);
  const lines = products.length / PRODUCTS_PER_LINE;
  const look = (): Product => products[productNumber(zipf(lines, 2 + lines / 100, random), department, kind)];
  const [first, second] = [look(), look()];
  return taste(customer, second) > taste(customer, first) ? second : first;
}

/** The next kind in the same line: a grinder after an espresso machine. */
function companion({ number }: Product, products: Product[]): Product {
  return products[number - (number % KINDS_PER_DEPARTMENT) + ((number + 1) % KINDS_PER_DEPARTMENT)];
}

function purchases(customer: Customer, count: number, products: Product[], random: Random): Product[] {
  const bought = new Set<Product>();
  let last: Product | undefined;
  while (bought.size < count) {
    last = last && random() < 0.35 ? companion(last, products) : browse(customer, products, random);
    bought.add(last);
  }
  return [...bought];
}

/** In ms, oldest first, all within one stretch of the shop's trading years. */
function purchaseTimes(count: number, random: Random): Float64Array {
  const span = TRADING_SECONDS * (0.05 + 0.45 * random());
  const start = (TRADING_SECONDS - span) * random();
  return Float64Array.from({ length: count }, () => OPENED + 1000 * Math.floor(start + span * random())).sort();
}

import { type Random, seededRandom } from "../../indexer/numeric/random.js";
import { RevectorError } from "../../plugin/common/errors.js";
import { browse, newCustomer, purchases, purchaseTimes, stars } from "./customers.js";
import { zipf } from "./draws.js";
import { type DemoItem, itemRow, PRODUCTS_PER_LINE, type Product, planProducts, productId } from "./products.js";
import { Writer } from "./prose.js";
import { type DemoEvent, Visits } from "./visits.js";

export interface ShopOptions {
  seed: number;
  /** Exactly this many are written. To every 20 there are about 2 reviewers, 2 requests, an item and 170 events. */
  reviews: number;
  /** At least this many products, in place of one to every 20 reviews. */
  items?: number;
  /** Exactly this many events. Guests' visits make up any that the customers leave. */
  events?: number;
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
  items: Iterable<DemoItem>;
  reviews: Iterable<ReviewRow>;
  documents: Iterable<DocumentRow>;
  events: Iterable<DemoEvent>;
}

/** Most customers never write a review. */
const BUYERS_PER_REVIEWER = 4;

/** A synthetic shop: no product, customer, order or review in it is real. */
export function generateShop({ seed, reviews, items = reviews / 20, events, bodyBytes = 180 }: ShopOptions): Shop {
  if (!Number.isInteger(reviews) || reviews < 1) {
    throw new RevectorError("invalid", `A synthetic shop needs a whole number of reviews, 1 or more, not ${reviews}`);
  }
  if (!(items > 0) || (events !== undefined && !(Number.isInteger(events) && events >= 0))) {
    throw new RevectorError("invalid", "A synthetic shop needs some items, and a whole number of events");
  }
  const products = planProducts(Math.ceil(items / PRODUCTS_PER_LINE), seededRandom(seed));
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

  function* reviewers(random: Random, writer: Writer): Generator<{ product: Product; review: ReviewRow }[]> {
    for (let total = 0, number = 1; total < reviews; number++) {
      const customer = newCustomer(random);
      const count = Math.min(3 + zipf(35, 1.5, random), products.length / 3, reviews - total);
      const times = purchaseTimes(count, random);
      const written = purchases(customer, count, products, random).map((product, turn) => {
        const rating = stars(customer, product, random);
        const review = {
          id: `review-${++total}`,
          user: `customer-${number}`,
          item: productId(product),
          rating,
          title: writer.title(product, rating),
          text: writer.body(product, rating, bodyBytes),
          time: new Date(times[turn]).toISOString(),
        };
        return { product, review };
      });
      yield written;
    }
  }

  /** The events of one customer or guest after another. */
  function* visitors(random: Random, writer: Writer): Generator<Iterable<DemoEvent>> {
    const visits = new Visits(products, seededRandom(seed ^ (4 << 28)));
    let number = 0;
    for (const written of reviewers(random, writer)) {
      const reviewed = written.map(({ product, review }) => ({ product, time: Date.parse(review.time) }));
      yield visits.ofReviewer(`customer-${++number}`, reviewed);
    }
    for (let other = 1; other <= BUYERS_PER_REVIEWER * number; other++)
      yield visits.ofBuyer(`customer-${number + other}`);
    for (let guest = 0; events !== undefined || guest < reviews / 4; guest++) yield visits.ofGuest();
  }

  return {
    items: rows(1, function* (random) {
      for (const product of products) yield itemRow(product, random);
    }),
    reviews: rows(2, function* (random, writer) {
      for (const written of reviewers(random, writer)) for (const { review } of written) yield review;
    }),
    events: rows(2, function* (random, writer) {
      let count = 0;
      for (const visit of visitors(random, writer)) {
        for (const event of visit) {
          if (count++ === events) return;
          yield event;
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

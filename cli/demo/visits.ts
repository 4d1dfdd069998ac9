// The synthetic shop's visits and orders. Three patterns are planted for a recommender to find: visitors compare
// products of one kind, a product is often ordered with its companion, and customers buy one cheap product repeatedly.

import type { Random } from "../../indexer/numeric/random.js";
import { DAY_MS } from "../../plugin/rows/time.js";
import { browse, companion, type DemoCustomer, newCustomer, visitTimes } from "./customers.js";
import { zipf } from "./draws.js";
import { PRODUCTS_PER_LINE, type Product, productId } from "./products.js";

export type DemoEvent = {
  type: "view" | "cart" | "purchase";
  item: string;
  user?: string;
  session: string;
  order?: string;
  time: string;
};

export class Visits {
  private sessions = 0;
  private orders = 0;

  constructor(
    private readonly products: Product[],
    private readonly random: Random,
  ) {}

  /** Each product is ordered a week or two before its review. */
  *ofReviewer(user: string, reviewed: { product: Product; time: number }[]): Iterable<DemoEvent> {
    for (const { product, time } of reviewed) {
      yield* this.visit(user, [product], [product], time - (7 + Math.floor(7 * this.random())) * DAY_MS);
    }
  }

  *ofBuyer(user: string): Iterable<DemoEvent> {
    const { products, random } = this;
    const customer = newCustomer(random);
    const [staple] = [1, 2, 3]
      .map(() => browse(customer, products, random))
      .sort((a, b) => a.kind.price - b.kind.price);
    for (const time of visitTimes(1 + zipf(6, 2, random), random)) {
      const viewed = this.browsing(customer);
      const bought = [...this.choice(viewed, 0.6), ...(random() < 0.5 ? [staple] : [])];
      yield* this.visit(user, viewed, bought, time);
    }
  }

  *ofGuest(): Iterable<DemoEvent> {
    const viewed = this.browsing(newCustomer(this.random));
    yield* this.visit(undefined, viewed, this.choice(viewed, 0.15), visitTimes(1, this.random)[0]);
  }

  private browsing(customer: DemoCustomer): Product[] {
    const { products, random } = this;
    const viewed = [browse(customer, products, random)];
    while (random() < 0.6) {
      const [last, draw] = [viewed[viewed.length - 1], random()];
      // The same kind in the next line.
      if (draw < 0.5) viewed.push(products[(last.number + PRODUCTS_PER_LINE) % products.length]);
      else viewed.push(draw < 0.75 ? companion(last, products) : browse(customer, products, random));
    }
    return viewed;
  }

  /** With this chance the last product viewed is bought, and then half of the time its companion too. */
  private choice(viewed: Product[], chance: number): Product[] {
    const last = viewed[viewed.length - 1];
    if (this.random() >= chance) return [];
    return this.random() < 0.5 ? [last, companion(last, this.products)] : [last];
  }

  private *visit(user: string | undefined, viewed: Product[], bought: Product[], start: number): Iterable<DemoEvent> {
    const session = `visit-${++this.sessions}`;
    let time = start;
    const row = (type: DemoEvent["type"], product: Product, order?: string): DemoEvent => {
      if (!order) time += 1000 * (5 + Math.floor(90 * this.random()));
      return { type, item: productId(product), user, session, order, time: new Date(time).toISOString() };
    };
    for (const product of viewed) yield row("view", product);
    if (bought.length === 0) return;
    yield row("cart", bought[0]);
    time += 60_000;
    const order = `order-${++this.orders}`;
    for (const product of new Set(bought)) yield row("purchase", product, order);
  }
}

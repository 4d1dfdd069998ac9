// The parts of calls that are made up at each turn: batches, writes and filters.

import type { Filter, Input } from "#built/index.js";
import type { Cases } from "./inputs/cases.js";
import { at } from "./measure/timing.js";

const VIEWS_PER_VISIT = 5;
/** A prime, by which turns step through the sorted prices. */
const STRIDE = 7919;

export const anyItems = ({ items, listed }: Cases): string[] => (items.length > 0 ? items : listed);

/** `length` elements from this turn's place on, going round the list. */
export function batchOf<Value>(list: Value[], turn: number, length: number): Value[] {
  return Array.from({ length }, (_, index) => at(list, turn * length + index));
}

/** Visits of five events, of which the last is a purchase. One visit in four is a known user's. */
export function eventsAt(cases: Cases, turn: number, length: number): Input<"addEvents"> {
  const events = batchOf(anyItems(cases), turn, length).map((item, index) => {
    const number = turn * length + index;
    const visit = Math.floor(number / VIEWS_PER_VISIT);
    const type = (number + 1) % VIEWS_PER_VISIT === 0 ? "purchase" : "view";
    const user = visit % 4 === 0 ? at(cases.top10, visit / 4)?.call.user : undefined;
    return { item, type, user, session: `${process.pid}-${length}-${visit}`, time: Date.now() };
  });
  return { events };
}

/** A feed of new prices and stock. */
export function changesAt({ listed, prices }: Cases, turn: number, length: number): Input<"putItems"> {
  const changed = batchOf(listed, turn, Math.min(length, listed.length));
  return { items: changed.map((id, index) => ({ id, stock: turn, price: at(prices, STRIDE * (turn + index)) })) };
}

export function reviewsAt({ pairs, ratings, requests }: Cases, turn: number, length: number): Input<"addReviews"> {
  const reviews = batchOf(pairs, turn, length).map((pair, index) => ({
    ...pair,
    rating: Number(at(ratings, turn + index).rating),
    text: at(requests, turn + index)?.text,
    time: Date.now(),
  }));
  return { reviews };
}

/** A range of prices that about this share of the items have. Its lower bound is new at every turn. */
function priceRange(share: number): (turn: number, cases: Cases) => Filter {
  return (turn, { prices }) => {
    const width = Math.floor(share * prices.length);
    const first = (STRIDE * turn) % (prices.length - width);
    return { price: { gte: prices[first] - (turn + 1) / 1e9, lte: prices[first + width] } };
  };
}

/** No filter comes twice. */
export const FILTERS = {
  wide: { label: "half of the prices", filterAt: priceRange(0.5) },
  narrow: { label: "1% of the prices", filterAt: priceRange(0.01) },
  brand: { label: "one brand", filterAt: (turn, { brands }) => ({ brand: [at(brands, turn), `none ${turn}`] }) },
} satisfies Record<string, { label: string; filterAt(turn: number, cases: Cases): Filter }>;

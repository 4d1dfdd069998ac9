// Every call that is timed, declared once. The library, HTTP and the rows that need a load all take it from here.

import { type Answer, type Input, LIMITS, type Operation } from "#built/index.js";
import { anyItems, batchOf, changesAt, eventsAt, FILTERS, reviewsAt } from "./calls.js";
import type { Cases } from "./inputs/cases.js";
import { type Answers, completions, isJudged, type Judged } from "./measure/quality.js";
import { at } from "./measure/timing.js";

export const BATCH = 1_000;
const HITS = 50;

export interface Feature<Name extends Operation = Operation, Case = unknown> {
  label: string;
  operation: Name;
  /** Its calls take these in turn. An input with none cannot time it. */
  over(cases: Cases): Case[];
  call(one: Case, turn: number, cases: Cases): Input<Name>;
  /** For a feature whose quality is scored, on the cases that have a right answer. */
  scored?(answer: Answer<Name>, one: Case): Answers;
}

function feature<Name extends Operation, Case>(
  label: string,
  operation: Name,
  over: Feature<Name, Case>["over"],
  call: Feature<Name, Case>["call"],
  scored?: Feature<Name, Case>["scored"],
): Feature {
  return { label, operation, over, call, scored } as Feature;
}

const ids = ({ items }: { items: { id: string }[] }): Answers => ({ lists: [items.map(({ id }) => id)] });
const count = (number: number): string => number.toLocaleString("en");

function list(label: string, name: "top10" | "visit" | "cart" | "customer"): Feature {
  return feature(
    label,
    "recommend",
    (cases) => cases[name],
    ({ call }) => ({ explain: false, ...call }),
    ids,
  );
}

const reviewed = ({ pairs }: Cases): string[] => [...new Set(pairs.map(({ item }) => item))];

const PLAIN = {
  top10: list("Top-10", "top10"),
  reasons: feature(
    "Top-10 with reasons",
    "recommend",
    ({ top10 }) => top10,
    ({ call }) => call,
    ids,
  ),
  visit: list("A list for a visit", "visit"),
  cart: list("A list for a cart", "cart"),
  customer: list("A customer's next order", "customer"),
  together: feature(
    "Bought together",
    "together",
    ({ items }) => items,
    (item) => ({ item, explain: false }),
  ),
  trending: feature(
    "Trending",
    "trending",
    ({ items }) => items,
    (_, turn) => ({ days: 1 + (turn % 30), explain: false }),
  ),
  similar: feature(
    "Similar items",
    "similar",
    ({ listed, items }) => (listed.length > 0 ? listed : items),
    (item) => ({ item }),
  ),
  search: feature(
    "Search with typos",
    "search",
    ({ queries }) => queries,
    ({ text }) => ({ query: text, explain: false }),
    ids,
  ),
  facets: feature(
    "Search with typos and facets",
    "search",
    ({ queries }) => queries,
    ({ text }, _, { facets }) => ({ query: text, facets, explain: false }),
    ids,
  ),
  requests: feature(
    "Search by a request",
    "search",
    ({ requests }) => requests,
    ({ text }) => ({ query: text, explain: false }),
    ids,
  ),
  suggest: feature(
    "Suggestions",
    "suggest",
    ({ prefixes }) => prefixes,
    ({ text }) => ({ query: text }),
    ({ suggestions }, typed) => ({
      lists: [
        completions(
          typed.text,
          suggestions.map(({ text }) => text),
        ),
      ],
    }),
  ),
  predictions: feature(
    `Predictions, ${count(BATCH)} pairs a call`,
    "predict",
    ({ pairs }) => Array.from({ length: pairs.length / BATCH }, (_, turn) => batchOf(pairs, turn, BATCH)),
    (pairs) => ({ pairs }),
  ),
  prediction: feature(
    "One prediction",
    "predict",
    ({ ratings }) => ratings,
    ({ user, item }) => ({ pairs: [{ user, item }] }),
    ({ predictions }) => ({ ratings: [predictions[0].rating] }),
  ),
  highlights: feature("Highlights", "highlights", reviewed, (item) => ({ item })),
  nearest: feature(
    "Nearest reviews, of all items",
    "nearestReviews",
    ({ pairs }) => pairs,
    (pair) => ({ ...pair, scope: "all" }),
  ),
  rerank: feature(
    `Reranking ${HITS} hits`,
    "rerank",
    ({ top10 }) => top10,
    ({ call }, turn, { items }) => ({
      user: call.user,
      items: batchOf(items, turn, Math.min(HITS, items.length)).map((id, rank) => ({ id, score: HITS - rank })),
      explain: false,
    }),
  ),
  boosts: feature(
    "Boosts",
    "boosts",
    ({ top10 }) => top10,
    ({ call }) => ({ user: call.user }),
  ),
  vectors: feature(
    "An item's vector",
    "vectors",
    ({ listed }) => listed,
    (item) => ({ item }),
  ),
};

export const FILTERED = ["top10", "search", "similar"] as const;
export type FilteredName = `${(typeof FILTERED)[number]}-${keyof typeof FILTERS}`;

const WITH_FILTERS = Object.fromEntries(
  FILTERED.flatMap((name) =>
    Object.entries(FILTERS).map(([kind, { label, filterAt }]): [string, Feature] => [
      `${name}-${kind}`,
      {
        label: `${PLAIN[name].label}, new filter on ${label}`,
        operation: PLAIN[name].operation,
        over: (cases) => (cases.prices.length > 0 && cases.brands.length > 0 ? PLAIN[name].over(cases) : []),
        call: (one, turn, cases) => ({ ...PLAIN[name].call(one, turn, cases), filter: filterAt(turn, cases) }),
      },
    ]),
  ),
) as Record<FilteredName, Feature>;

export const READS = { ...PLAIN, ...WITH_FILTERS };

export const WRITES = {
  review: feature(
    "Posting a review",
    "addReviews",
    ({ ratings }) => ratings,
    (_, turn, cases) => reviewsAt(cases, turn, 1),
  ),
  event: feature("Posting an event", "addEvents", anyItems, (_, turn, cases) => eventsAt(cases, turn, 1)),
  events: feature(`Posting ${count(BATCH)} events`, "addEvents", anyItems, (_, turn, cases) =>
    eventsAt(cases, turn, BATCH),
  ),
  put: feature(
    "PUT of one item",
    "putItem",
    ({ listed }) => listed,
    (item, turn) => ({ item, fields: { stock: turn } }),
  ),
  puts: feature(
    `PUT of ${count(LIMITS.itemsPerBatch)} items`,
    "putItems",
    ({ listed }) => (listed.length >= LIMITS.itemsPerBatch ? listed : []),
    (_, turn, cases) => changesAt(cases, turn, LIMITS.itemsPerBatch),
  ),
};

export const FEATURES = { ...READS, ...WRITES };
export type FeatureName = keyof typeof FEATURES;

/** A feature's call at each turn. */
export function callsOf(name: FeatureName, cases: Cases): (turn: number) => object {
  const { over, call } = FEATURES[name];
  const all = over(cases);
  return (turn) => call(at(all, turn), turn, cases);
}

export function judgedCases(name: FeatureName, cases: Cases): Judged[] {
  return FEATURES[name].scored ? (FEATURES[name].over(cases) as Judged[]).filter(isJudged) : [];
}

// The two halves of the ranker, which train side by side: the networks, and the tables whose features they weigh.

import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { featureNames } from "../../../plugin/recommend/feature-rows.js";
import type { DaySales, ItemModel, ListName, RankingModel } from "../../../plugin/recommend/model.js";
import { FEW_REPEATS } from "../../../plugin/recommend/ranker.js";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { type Random, seededRandom } from "../../numeric/random.js";
import { metricOf, ndcgAtTen } from "../../numeric/statistics.js";
import { collectGarbage, defineTask } from "../../workers/task.js";
import type { Case } from "./cases.js";
import { HoldoutModel, type ValidationExample } from "./examples.js";
import { holdouts } from "./holdouts.js";
import { arrange, type InteractionLog, type Interactions } from "./interactions.js";
import { describeItems } from "./item-features.js";
import type { LinkRows } from "./link-rows.js";
import { type Alike, findLinks } from "./links.js";
import { Network, priorWeights, type RankingExample } from "./network.js";
import { dailySales, findTrends, type Trends } from "./trends.js";

/** The share of users who train nothing, and the most of their cases that one figure is measured on. */
const VALIDATION_SHARE = 0.1;
const VALIDATION_CASES = 1_500;
/** With fewer examples of carts, a cart is ranked as the end of a history. */
const FEWEST_CARTS = 100;

/** The figures of the manifest: the cases that each is measured on, and whether seen items compete. */
const FIGURES = [
  { task: "ranking", kinds: ["last", "return"], includeSeen: false },
  { task: "repeat", kinds: ["return"], includeSeen: true },
  { task: "visit", kinds: ["visit"], includeSeen: true },
  { task: "cart", kinds: ["cart"], includeSeen: false },
] satisfies { task: Metric["task"]; kinds: Case["kind"][]; includeSeen: boolean }[];

export interface RankingInput {
  log: InteractionLog;
  alike: Alike;
  /** A 1 for each item of the catalogue. */
  listed: Uint8Array;
  seed: number;
}

interface Dataset {
  training: Record<ListName, RankingExample[]>;
  /** For each of `FIGURES`. */
  validation: ValidationExample[][];
}

export function collectExamples(interactions: Interactions, alike: Alike, random: Random): Dataset {
  const validates = new Uint8Array(interactions.userCount).map(() => Number(random() < VALIDATION_SHARE));
  const { training, validation }: Dataset = { training: { next: [], cart: [] }, validation: FIGURES.map(() => []) };
  for (const { hidden, cases } of holdouts(interactions, random)) {
    // Frees the links of the holdout before.
    collectGarbage();
    let model: HoldoutModel | undefined;
    for (const asked of cases) {
      model ??= new HoldoutModel(interactions, hidden, alike);
      if (!validates[asked.user]) {
        const example = model.training(asked, random);
        if (example) training[asked.cart ? "cart" : "next"].push(example);
        continue;
      }
      for (const [figure, { task, kinds, includeSeen }] of FIGURES.entries()) {
        const isMeasured = kinds.some((kind) => kind === asked.kind) && (task !== "repeat" || model.hasRepeats);
        if (!isMeasured || validation[figure].length === VALIDATION_CASES) continue;
        const example = model.validation(asked, includeSeen && model.hasRepeats);
        if (example) validation[figure].push(example);
      }
    }
  }
  return { training, validation };
}

/** Learns how to weigh the features, on models built without the rows that they are to foresee. */
export function fitNetworks({ log, alike, seed }: RankingInput): {
  networks: RankingModel["networks"];
  quality: Metric[];
  examples: Record<ListName, number>;
} {
  const [interactions, random] = [arrange(log), seededRandom(seed)];
  const { training, validation } = collectExamples(interactions, alike, random);
  const items = describeItems(interactions);
  function fit(list: ListName): Network {
    const network = new Network(featureNames(items), priorWeights(list, items), training[list]);
    network.fit(random);
    return network;
  }
  const [next, cart] = [fit("next"), training.cart.length >= FEWEST_CARTS ? fit("cart") : undefined];
  const quality = FIGURES.flatMap(({ task, includeSeen }, figure) => {
    const [network, examples] = [task === "cart" ? cart : next, validation[figure]];
    if (!network || examples.length === 0) return [];
    const gains = examples.map(({ rows, targets }) => ndcgAtTen([...topIndexes(network.score(rows), 10)], targets));
    const baseline = includeSeen && items.repeatShare >= FEW_REPEATS ? "own favourites" : "popularity";
    return metricOf(
      { task, metric: "NDCG@10", baseline },
      gains,
      examples.map((example) => example.baseline),
    );
  });
  return {
    networks: { next: next.weights(), ...(cart && { cart: cart.weights() }) },
    quality,
    examples: { next: training.next.length, cart: training.cart.length },
  };
}

export const fitNetworksTask = defineTask(import.meta.url, fitNetworks);

/** Builds the tables that are served, from every row. */
export function fitTables({ log, alike, listed }: RankingInput): {
  items: ItemModel;
  links: LinkRows;
  trends: Trends;
  sales: Map<number, DaySales>;
} {
  const interactions = arrange(log);
  const items = describeItems(interactions);
  const links = findLinks(interactions, items, alike, listed);
  return { items, links, trends: findTrends(interactions), sales: dailySales(interactions) };
}

export const fitTablesTask = defineTask(import.meta.url, fitTables);

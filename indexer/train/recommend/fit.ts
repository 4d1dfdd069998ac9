// The two halves of the ranker, which train side by side: the networks, and the tables whose features they weigh.

import { topIndexes } from "../../../plugin/numeric/top-k.js";
import { featureNames } from "../../../plugin/recommend/feature-rows.js";
import type { DaySales, ItemModel, ListName } from "../../../plugin/recommend/model.js";
import type { NetworkWeights } from "../../../plugin/recommend/network.js";
import { FEW_REPEATS } from "../../../plugin/recommend/ranker.js";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { seededRandom } from "../../numeric/random.js";
import { metricOf, ndcgAtTen } from "../../numeric/statistics.js";
import { defineTask } from "../../workers/task.js";
import { type Dataset, FIGURES } from "./dataset.js";
import type { Interactions } from "./interactions.js";
import type { LinkRows } from "./link-rows.js";
import { type Alike, Links } from "./links.js";
import { Network, priorWeights } from "./network.js";
import type { PackedExample } from "./packed-examples.js";
import { dailySales, findTrends, type Trends } from "./trends.js";

export interface NetworkJob {
  list: ListName;
  items: ItemModel;
  training: PackedExample[];
  validation: Dataset["validation"];
  seed: number;
}

/** Learns how to weigh the features, from models built without the rows that they are to foresee. */
export function fitNetwork({ list, items, training, validation, seed }: NetworkJob): {
  weights: NetworkWeights;
  quality: Metric[];
} {
  const network = new Network(featureNames(items), priorWeights(list, items), training);
  network.fit(seededRandom(seed));
  const quality = FIGURES.flatMap(({ task, list: measured, includeSeen }, figure) => {
    const examples = validation[figure];
    if (measured !== list || examples.length === 0) return [];
    const gains = examples.map(({ rows, targets }) => ndcgAtTen([...topIndexes(network.score(rows), 10)], targets));
    const baseline = includeSeen && items.repeatShare >= FEW_REPEATS ? "own favourites" : "popularity";
    return metricOf(
      { task, metric: "NDCG@10", baseline },
      gains,
      examples.map((example) => example.baseline),
    );
  });
  return { weights: network.weights(), quality };
}

export const fitNetworkTask = defineTask(import.meta.url, fitNetwork);

export interface TablesJob {
  interactions: Interactions;
  items: ItemModel;
  alike: Alike;
  /** A 1 for each item of the catalogue. */
  listed: Uint8Array;
  /** How many days of sales to keep. */
  salesDays: number;
}

/** Builds the tables that are served, with no row hidden. */
export function fitTables({ interactions, items, alike, listed, salesDays }: TablesJob): {
  links: LinkRows;
  trends: Trends;
  sales: Map<number, DaySales>;
} {
  const links = new Links(interactions, items, alike, listed).all();
  return { links, trends: findTrends(interactions), sales: dailySales(interactions, salesDays) };
}

export const fitTablesTask = defineTask(import.meta.url, fitTables);

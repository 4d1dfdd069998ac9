import { featureNames } from "../../../plugin/recommend/features.js";
import type { ItemModel } from "../../../plugin/recommend/model.js";
import type { NetworkWeights } from "../../../plugin/recommend/network.js";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { seededRandom } from "../../numeric/random.js";
import { metricOf } from "../../numeric/statistics.js";
import { defineTask } from "../../workers/task.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import { addExamples, type RankingDataset } from "./examples.js";
import { holdouts } from "./holdouts.js";
import { arrange, type InteractionLog } from "./interactions.js";
import { describeItems } from "./item-features.js";
import type { LinkRows } from "./link-rows.js";
import { Linker } from "./links.js";
import { Network } from "./network.js";
import { findTrends, type Trends } from "./trends.js";

/** The share of users on whom quality is measured. */
const VALIDATION_SHARE = 0.1;

/** What the two tasks of this module are given. */
export interface RankingInput {
  log: InteractionLog;
  text: TextNeighbours;
  /** A 1 for each item of the catalogue. */
  listed: Uint8Array;
  seed: number;
}

/** Learns how to weigh the features, on models built without the reviews that they are to foresee. */
export function fitWeights({ log, text, seed }: RankingInput): {
  network: NetworkWeights;
  quality: Metric[];
  examples: number;
} {
  const [interactions, random] = [arrange(log), seededRandom(seed)];
  const validates = new Uint8Array(log.userCount).map(() => (random() < VALIDATION_SHARE ? 1 : 0));
  const dataset: RankingDataset = { interactions, text, random, validates, examples: [], validation: [] };
  for (const holdout of holdouts(interactions, random)) addExamples(dataset, holdout);
  const { examples, validation } = dataset;
  const network = new Network(featureNames(describeItems(interactions)));
  network.fit(examples, random);
  const [gains, baselines] = [
    validation.map((example) => network.ndcgOf(example)),
    validation.map((example) => example.baseline),
  ];
  const names = { task: "ranking", metric: "NDCG@10", baseline: "popularity" } as const;
  const quality = validation.length ? [metricOf(names, gains, baselines)] : [];
  return { network: network.weights(), quality, examples: examples.length };
}

export const fitWeightsTask = defineTask(import.meta.url, fitWeights);

/** Builds the features that are served, from every review. */
export function fitFeatures({ log, text, listed }: RankingInput): {
  items: ItemModel;
  links: LinkRows;
  trends: Trends;
} {
  const interactions = arrange(log);
  return {
    items: describeItems(interactions),
    links: new Linker(interactions, text, listed).all(),
    trends: findTrends(interactions),
  };
}

export const fitFeaturesTask = defineTask(import.meta.url, fitFeatures);

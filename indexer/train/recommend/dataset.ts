// Collects the examples that the networks are trained and measured on. Each holdout has a seed of its own, so they can
// be spread over threads in any way.

import type { ItemModel, ListName } from "../../../plugin/recommend/model.js";
import type { Metric } from "../../../plugin/stores/contract/manifest.js";
import { seededRandom } from "../../numeric/random.js";
import { SharedBytes } from "../../numeric/shared-arrays.js";
import { defineTask } from "../../workers/task.js";
import type { Case } from "./cases.js";
import { HoldoutModel, type ValidationExample } from "./examples.js";
import { type HoldoutPlan, holdOut, planHoldouts } from "./holdouts.js";
import { arrange, type Interactions } from "./interactions.js";
import { describeItems } from "./item-features.js";
import type { Alike } from "./links.js";
import { type LogSource, logOf } from "./log.js";
import { type PackedExample, packExample } from "./packed-examples.js";

/** The share of users who train nothing, and the most of their cases that one figure is measured on. */
const VALIDATION_SHARE = 0.1;
const VALIDATION_CASES = 1_500;
/** Holdouts share a task until it goes through this many rows: each thread has to compile the same code anew. */
const ROWS_PER_TASK = 250_000;

/** The figures of the manifest: the network and the cases that each is measured on, and whether seen items compete. */
export const FIGURES = [
  { task: "ranking", list: "next", kinds: ["last", "return"], includeSeen: false },
  { task: "repeat", list: "next", kinds: ["return"], includeSeen: true },
  { task: "visit", list: "next", kinds: ["visit"], includeSeen: true },
  { task: "cart", list: "cart", kinds: ["cart"], includeSeen: false },
] satisfies { task: Metric["task"]; list: ListName; kinds: Case["kind"][]; includeSeen: boolean }[];

export interface Dataset {
  training: Record<ListName, PackedExample[]>;
  /** For each of `FIGURES`. */
  validation: ValidationExample[][];
}

/** The holdouts of one task. */
export interface HoldoutBatch {
  holdouts: { plan: HoldoutPlan; seed: number }[];
  /** A 1 for each history that trains nothing, and the most cases to take for each figure. */
  validates: Uint8Array;
  validationCases: number;
}

/** Lays the rows out, describes the items, and decides which rows to hide. */
export function planDataset({ source, seed }: { source: LogSource; seed: number }): {
  interactions: Interactions;
  items: ItemModel;
  batches: HoldoutBatch[];
} {
  const [interactions, random] = [arrange(logOf(source)), seededRandom(seed)];
  const validates = new Uint8Array(interactions.userCount);
  for (let user = 0; user < validates.length; user++) validates[user] = Number(random() < VALIDATION_SHARE);
  const holdouts = planHoldouts(interactions, random).map((plan) => ({ plan, seed: Math.floor(2 ** 31 * random()) }));
  const size = Math.max(1, Math.floor(ROWS_PER_TASK / interactions.item.length));
  const count = Math.ceil(holdouts.length / size);
  const batches = Array.from({ length: count }, (_, batch) => ({
    holdouts: holdouts.slice(batch * size, (batch + 1) * size),
    validates,
    validationCases: Math.ceil(VALIDATION_CASES / count),
  }));
  return { interactions, items: describeItems(interactions), batches };
}

export const planDatasetTask = defineTask(import.meta.url, planDataset);

export function collectExamples(job: HoldoutBatch & { interactions: Interactions; alike: Alike }): Dataset {
  const { interactions, alike, holdouts, validates, validationCases } = job;
  const { training, validation } = joinDatasets([]);
  const memory = new SharedBytes();
  for (const { plan, seed } of holdouts) {
    const random = seededRandom(seed);
    const { hidden, cases } = holdOut(interactions, plan, random);
    let model: HoldoutModel | undefined;
    for (const asked of cases) {
      model ??= new HoldoutModel(interactions, hidden, alike);
      if (!validates[asked.user]) {
        const example = model.training(asked, random);
        if (example) training[asked.cart ? "cart" : "next"].push(packExample(example, memory));
        continue;
      }
      for (const [figure, { task, kinds, includeSeen }] of FIGURES.entries()) {
        const isMeasured = kinds.some((kind) => kind === asked.kind) && (task !== "repeat" || model.hasRepeats);
        if (!isMeasured || validation[figure].length === validationCases) continue;
        const example = model.validation(asked, includeSeen && model.hasRepeats);
        if (example) validation[figure].push({ ...example, rows: memory.copy(example.rows) });
      }
    }
  }
  return { training, validation };
}

export const collectExamplesTask = defineTask(import.meta.url, collectExamples);

export function joinDatasets(parts: Dataset[]): Dataset {
  return {
    training: {
      next: parts.flatMap(({ training }) => training.next),
      cart: parts.flatMap(({ training }) => training.cart),
    },
    validation: FIGURES.map((_, figure) => parts.flatMap(({ validation }) => validation[figure])),
  };
}

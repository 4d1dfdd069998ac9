import type { ReindexResult } from "../../indexer/reindex.js";
import type { Manifest, Metric } from "../../plugin/stores/contract/manifest.js";
import { describeInput } from "./input-summary.js";
import { columns, countOf } from "./terminal.js";

const TASKS: Record<Metric["task"], string> = {
  ratings: "ratings",
  ranking: "ranking",
  visit: "next in a visit",
  repeat: "buy again",
  cart: "complete a cart",
  search: "search",
};

export function describeGeneration({ counts, language, domains, quality, notes }: Manifest): string[] {
  const metrics = quality.map(({ task, model, metric, value, baseline, baselineValue, cases }) => [
    model ? `${TASKS[task]}, ${model}` : TASKS[task],
    `${metric} ${value.toFixed(4)}`,
    `${baseline} ${baselineValue.toFixed(4)}`,
    `${countOf(cases)} cases`,
  ]);
  return [
    `${countOf(counts.reviews)} reviews, ${countOf(counts.events ?? 0)} events, ${countOf(counts.users)} users, ${countOf(counts.items)} items, ${countOf(counts.documents)} documents`,
    ...(domains.length > 0
      ? [`Text (${language}): ${domains.map(({ name, items }) => `${name} (${countOf(items)} items)`).join(", ")}`]
      : []),
    ...(metrics.length > 0 ? ["Validation, beside a baseline:", ...columns(metrics)] : []),
    ...notes.map((note) => `Note: ${note}`),
  ];
}

export function describeReindex({ store, generation, input, overrides, seconds }: ReindexResult): string[] {
  return [
    ...describeInput(input),
    ...(overrides > 0 ? [`Fields in which a PUT overrides the catalogue: ${countOf(overrides)}`] : []),
    ...describeGeneration(generation),
    `Published generation ${generation.id} to ${store} in ${seconds.toFixed(1)} s.`,
  ];
}

import type { ReindexResult } from "../../indexer/reindex.js";
import { describeBadRow, type ReadReport, type SourceReport } from "../../indexer/sources/columns/report.js";
import type { Manifest, Metric } from "../../plugin/stores/contract/manifest.js";
import { columns, countOf } from "./terminal.js";

function describeSource({ name, kind, columns: mapping, encoding, read, kept, dropped }: SourceReport): string[] {
  const fields = Object.entries(mapping).map(([field, column]) => `${field}=${column}`);
  return [
    `${name} (${kind}${encoding ? `, ${encoding}` : ""}): ${countOf(read)} rows read, ${countOf(kept)} kept`,
    ...(fields.length > 0 ? [`  columns: ${fields.join(", ")}`] : []),
    ...Object.entries(dropped).map(([reason, rows]) => `  dropped ${countOf(rows)}: ${reason}`),
  ];
}

export function describeInput({ sources, badRows, outsideCatalogue, scale }: ReadReport): string[] {
  const { reviews, documentReferences } = outsideCatalogue;
  const kept = sources.reduce((sum, source) => sum + (source.kind === "reviews" ? source.kept : 0), 0);
  return [
    ...sources.flatMap(describeSource),
    ...badRows.map((row) => `  bad row: ${describeBadRow(row)}`),
    ...(reviews > 0
      ? [`${countOf(reviews)} reviews are of items outside the catalogue. They teach the models, and list nothing.`]
      : []),
    ...(reviews > 0 && reviews >= kept
      ? ["No review matches the catalogue. Check that --column item= and items.id= name the same kind of id."]
      : []),
    ...(documentReferences > 0
      ? [`${countOf(documentReferences)} references in documents are to items outside the catalogue.`]
      : []),
    ...(scale ? [`Rating scale: ${scale.min} to ${scale.max} (${scale.origin})`] : []),
  ];
}

const TASKS: Record<Metric["task"], string> = {
  ratings: "ratings",
  ranking: "ranking",
  visit: "next in a visit",
  repeat: "buy again",
  cart: "complete a cart",
  search: "search",
};

export function describeGeneration({ counts, domains, quality, notes }: Manifest): string[] {
  const figures = quality.map(({ task, model, metric, value, baseline, baselineValue, cases }) => [
    model ? `${TASKS[task]}, ${model}` : TASKS[task],
    `${metric} ${value.toFixed(4)}`,
    `${baseline} ${baselineValue.toFixed(4)}`,
    `${countOf(cases)} cases`,
  ]);
  return [
    `${countOf(counts.reviews)} reviews, ${countOf(counts.events)} events, ${countOf(counts.users)} users, ${countOf(counts.items)} items, ${countOf(counts.documents)} documents`,
    ...(domains.length > 0
      ? [`Text domains: ${domains.map(({ name, items }) => `${name} (${countOf(items)} items)`).join(", ")}`]
      : []),
    ...(figures.length > 0 ? ["Validation, beside a baseline:", ...columns(figures)] : []),
    ...notes.map((note) => `Note: ${note}`),
  ];
}

export function describeReindex({ store, generation, input, seconds }: ReindexResult): string[] {
  return [
    ...describeInput(input),
    ...describeGeneration(generation),
    `Published generation ${generation.id} to ${store} in ${seconds.toFixed(1)} s.`,
  ];
}

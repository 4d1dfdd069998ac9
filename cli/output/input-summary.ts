import { describeBadRow, type ReadReport, type SourceReport } from "../../indexer/sources/columns/report.js";
import type { InputPreview } from "../../indexer/sources/preview.js";
import { quoted } from "../../plugin/rows/values.js";
import { countOf } from "./terminal.js";

const LIST_LENGTH = 5;

function describeSource(source: SourceReport): string[] {
  const { name, kind, platform, columns: mapping, encoding, notes = [], read, kept, dropped } = source;
  const fields = Object.entries(mapping).map(([field, column]) => `${field}=${column}`);
  return [
    `${name} (${[kind, platform, encoding].filter(Boolean).join(", ")}): ${countOf(read)} rows read, ${countOf(kept)} kept`,
    ...(fields.length > 0 ? [`  columns: ${fields.join(", ")}`] : []),
    ...Object.entries(dropped).map(([reason, rows]) => `  dropped ${countOf(rows)}: ${reason}`),
    ...notes.map((note) => `  ${note}`),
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

function describeValue(value: unknown): string {
  if (!Array.isArray(value)) return typeof value === "string" ? quoted(value) : String(value);
  return `[${value.slice(0, LIST_LENGTH).map(describeValue).join(", ")}${value.length > LIST_LENGTH ? ", …" : ""}]`;
}

/** One line for each row, with the fields that it has. A time is in ms. */
function describeRows(heading: string, rows: object[]): string[] {
  const lines = rows.map((row) =>
    Object.entries(row)
      .filter(([, value]) => value !== undefined && value !== "" && !Number.isNaN(value))
      .map(([name, value]) => `${name}=${name === "time" ? new Date(value).toJSON() : describeValue(value)}`)
      .join(" "),
  );
  return lines.length > 0 ? [`${heading}, as understood:`, ...lines.map((line) => `  ${line}`)] : [];
}

export function describePreview({ input, counts, publicAttributes, examples }: InputPreview): string[] {
  const { items, ...others } = examples;
  const shownItems = items.map(({ id, title, description, aliases, attributes }) => ({
    id,
    title,
    description,
    aliases,
    ...Object.fromEntries(Object.entries(attributes).filter(([name]) => publicAttributes.includes(name))),
  }));
  return [
    ...describeInput(input),
    `${countOf(counts.users)} users, ${countOf(counts.listedItems)} listed items, ${countOf(counts.hiddenItems)} hidden`,
    ...describeRows("Some items with their public attributes", shownItems),
    ...Object.entries(others).flatMap(([kind, rows]) => describeRows(`Some ${kind}`, rows)),
    "Dry run: nothing was trained or published, and live writes were left out.",
  ];
}

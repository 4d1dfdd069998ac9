import { describeBadRow, type ReadReport, type SourceReport } from "../../indexer/sources/columns/report.js";
import type { InputPreview } from "../../indexer/sources/preview.js";
import { quoted } from "../../plugin/rows/values.js";
import { countOf } from "./terminal.js";

const LIST_LENGTH = 3;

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

/** Rows that do not join the catalogue are the likeliest mistake that stops nothing. */
function describeOutside({ sources, outsideCatalogue }: ReadReport, kind: "reviews" | "events"): string[] {
  const outside = outsideCatalogue[kind];
  if (outside === 0) return [];
  const kept = sources.reduce((sum, source) => sum + (source.kind === kind ? source.kept : 0), 0);
  const [one, key] = kind === "reviews" ? ["review", "item"] : ["event", "events.item"];
  const advice = `No ${one} matches the catalogue. Check that --column ${key}= and items.id= name the same kind of id.`;
  return [
    `${countOf(outside)} ${kind} are of items outside the catalogue. They teach the models, and list nothing.`,
    ...(outside >= kept ? [advice] : []),
  ];
}

export function describeInput(report: ReadReport): string[] {
  const { sources, badRows, scale } = report;
  const { documentReferences } = report.outsideCatalogue;
  return [
    ...sources.flatMap(describeSource),
    ...badRows.map((row) => `  bad row: ${describeBadRow(row)}`),
    ...describeOutside(report, "reviews"),
    ...describeOutside(report, "events"),
    ...(documentReferences > 0
      ? [`${countOf(documentReferences)} references in documents are to items outside the catalogue.`]
      : []),
    ...(scale ? [`Rating scale: ${scale.min} to ${scale.max} (${scale.origin})`] : []),
  ];
}

function describeValue(value: unknown): string {
  if (!Array.isArray(value)) return typeof value === "string" ? quoted(value.replace(/\s+/g, " ")) : String(value);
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

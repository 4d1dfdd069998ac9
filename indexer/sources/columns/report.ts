import { RevectorError } from "../../../plugin/common/errors.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import { badRowsAllowed, INPUT_LIMITS, type InputKind } from "../formats/row.js";

const EXAMPLES = 10;
const BAD_ROW = "bad row";

export interface BadRow {
  source: string;
  /** Where the row starts in its file. For other sources, the row's number, from 1. */
  line: number;
  /** The column, as the source names it. Absent when the whole row is broken. */
  field?: string;
  problem: string;
}

export interface RowCounts {
  read: number;
  kept: number;
  /** By reason. With `kept`, they add up to `read`. */
  dropped: Record<string, number>;
}

export interface SourceReport extends RowCounts {
  name: string;
  kind: InputKind;
  /** The column that each field was read from. */
  columns: Record<string, string>;
  /** Present for a file that is not in UTF-8. */
  encoding?: string;
}

/** The counts are over all sources, of every kind. */
export interface ReadReport extends RowCounts {
  sources: SourceReport[];
  /** The first few. */
  badRows: BadRow[];
  /** How often a kept review or a document names an item that a given catalogue lacks. */
  outsideCatalogue: { reviews: number; documentReferences: number };
  scale?: Scale & { origin: "given" | "inferred" };
  /** When the catalogue was saved, in ms. Absent without a catalogue. */
  catalogueTime?: number;
}

export function describeBadRow({ source, line, field, problem }: BadRow): string {
  return `${source}, line ${line}${field === undefined ? "" : `, field ${field}`}: ${problem}`;
}

/** Accounts for every row of one source. */
export class RowCounter {
  read = 0;
  columns: Record<string, string> = {};
  encoding?: string;
  readonly badRows: BadRow[] = [];
  private readonly dropped = new Map<string, number>();

  constructor(
    readonly name: string,
    readonly kind: InputKind,
  ) {}

  drop(reason: string): void {
    this.dropped.set(reason, (this.dropped.get(reason) ?? 0) + 1);
  }

  bad(line: number, problem: string, field?: string): void {
    this.drop(BAD_ROW);
    // Some faults show only once the whole source is read, so rows do not arrive in order.
    if (this.badRows.length === EXAMPLES && line > this.badRows[EXAMPLES - 1].line) return;
    this.badRows.push({ source: this.name, line, ...(field && { field: this.columns[field] ?? field }), problem });
    this.badRows.sort((a, b) => a.line - b.line).splice(EXAMPLES);
  }

  /** Refuses the source if it has more bad rows than one of `rows` rows may have. */
  check(rows = this.read): void {
    const bad = this.dropped.get(BAD_ROW) ?? 0;
    if (bad <= badRowsAllowed(rows)) return;
    const examples = this.badRows.map((row) => `\n  ${describeBadRow(row)}`).join("");
    throw new RevectorError(
      "invalid",
      `${this.name}: ${bad} of ${this.read} rows are bad, more than the limit of ${100 * INPUT_LIMITS.badShare}%. ` +
        `Correct them, or name the right columns with --column.${examples}`,
    );
  }

  /** For a source that gave nothing, where no other of its kind did. */
  refuseAsEmpty(): never {
    const reasons = [...this.dropped].map(([reason, count]) => `${reason}: ${count}`).join(", ");
    throw new RevectorError(
      "invalid",
      `${this.name} has no ${this.kind} to use (${reasons || "it has no rows"}). Check the export`,
    );
  }

  report(): SourceReport {
    const { name, kind, columns, encoding, read } = this;
    const kept = [...this.dropped.values()].reduce((left, count) => left - count, read);
    return {
      name,
      kind,
      columns,
      ...(encoding && { encoding }),
      read,
      kept,
      dropped: Object.fromEntries(this.dropped),
    };
  }
}

export function summarise(counters: RowCounter[]): Pick<ReadReport, keyof RowCounts | "sources" | "badRows"> {
  const sources = counters.map((counter) => counter.report());
  const dropped = new Map<string, number>();
  for (const [reason, count] of sources.flatMap((source) => Object.entries(source.dropped))) {
    dropped.set(reason, (dropped.get(reason) ?? 0) + count);
  }
  return {
    sources,
    read: sources.reduce((sum, { read }) => sum + read, 0),
    kept: sources.reduce((sum, { kept }) => sum + kept, 0),
    dropped: Object.fromEntries(dropped),
    badRows: counters.flatMap((counter) => counter.badRows).slice(0, EXAMPLES),
  };
}

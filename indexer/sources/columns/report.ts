import { RevectorError } from "../../../plugin/common/errors.js";
import type { Scale } from "../../../plugin/stores/contract/manifest.js";
import { badRowsAllowed, INPUT_LIMITS, type InputKind } from "../formats/row.js";
import { columnKey } from "./fields.js";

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

interface RowCounts {
  read: number;
  kept: number;
  /** By reason. With `kept`, they add up to `read`. */
  dropped: Record<string, number>;
}

export interface SourceReport extends RowCounts {
  name: string;
  kind: InputKind;
  /** The platform whose export this was recognised as. */
  platform?: string;
  /** The column that each field was read from. */
  columns: Record<string, string>;
  /** Present for a file that is not in UTF-8. */
  encoding?: string;
  /** Sentences for the user about how the source was interpreted. */
  notes?: string[];
}

/** The counts are over all sources, of every kind. */
export interface ReadReport extends RowCounts {
  sources: SourceReport[];
  /** The first few. */
  badRows: BadRow[];
  /** How often a kept review, an event or a document names an item that a given catalogue lacks. */
  outsideCatalogue: { reviews: number; events: number; documentReferences: number };
  scale?: Scale & { origin: "given" | "inferred" };
}

export function describeBadRow({ source, line, field, problem }: BadRow): string {
  return `${source}, line ${line}${field === undefined ? "" : `, field ${field}`}: ${problem}`;
}

function describeCounts(counts: Map<string, number>): string {
  return [...counts].map(([reason, count]) => `${reason}: ${count}`).join(", ");
}

/** Accounts for every row of one source. */
export class RowCounter {
  read = 0;
  columns: Record<string, string> = {};
  encoding?: string;
  platform?: string;
  readonly notes: string[] = [];
  readonly badRows: BadRow[] = [];
  private readonly dropped = new Map<string, number>();
  private readonly overwritten = new Map<string, number>();

  constructor(
    readonly name: string,
    readonly kind: InputKind,
  ) {}

  drop(reason: string, count = 1): void {
    if (count !== 0) this.dropped.set(reason, (this.dropped.get(reason) ?? 0) + count);
  }

  /** Adds a note that starts with a count, unless that is 0. */
  note(count: number, sentence: string): void {
    if (count > 0) this.notes.push(`${count.toLocaleString("en")} ${sentence}`);
  }

  /** Notes that a row was dropped as a repeat of another row of this source that says something else. */
  noteOverwritten(reason: string): void {
    this.overwritten.set(reason, (this.overwritten.get(reason) ?? 0) + 1);
  }

  /** Refuses the source if so many rows overwrite each other that the columns which identify a row must be wrong. */
  checkRepeats(): void {
    const lost = [...this.overwritten.values()].reduce((sum, count) => sum + count, 0);
    if (lost < 5 || lost <= INPUT_LIMITS.repeatShare * this.read) return;
    const keys = ["id", "user", "item"].filter((name) => this.columns[name]);
    throw new RevectorError(
      "invalid",
      `${this.name}: ${lost} of ${this.read} rows would be dropped as repeats (${describeCounts(this.overwritten)}), ` +
        "though they differ from the rows that replace them. Rows are told apart by " +
        `${keys.map((name) => `${columnKey(this.kind, name)}=${this.columns[name]}`).join(", ")}. ` +
        "Name the right columns with --column, or pass --force to keep only the latest of each",
    );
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
    const reasons = describeCounts(this.dropped);
    throw new RevectorError(
      "invalid",
      `${this.name} has no ${this.kind} to use (${reasons || "it has no rows"}). Check the export`,
    );
  }

  report(): SourceReport {
    const { name, kind, platform, columns, encoding, notes, read } = this;
    const kept = [...this.dropped.values()].reduce((left, count) => left - count, read);
    return {
      name,
      kind,
      ...(platform && { platform }),
      columns,
      ...(encoding && { encoding }),
      ...(notes.length > 0 && { notes }),
      read,
      kept,
      dropped: Object.fromEntries([...this.dropped].filter(([, count]) => count > 0)),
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

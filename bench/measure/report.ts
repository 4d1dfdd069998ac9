import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { dirname } from "node:path";
import { interruption } from "./children.js";

/** A comparison that cannot be made here. It is reported as such, and is no failure of the product. */
export class NotMeasured extends Error {}

interface Work {
  work: string;
  subject: { input: { name: string }; store: string };
}

/** `ours / peer` must be at least `least`, or at most `most`. `goal` adds a condition in words. */
export interface Target extends Work {
  unit: string;
  against?: string;
  least?: number;
  most?: number;
  goal?: string;
}

export interface Comparison {
  ours: number;
  peer?: number;
  /** Whether the target's `goal` is reached. */
  holds?: boolean;
  note?: string;
}

export interface Times {
  seconds?: number;
  rate?: number;
  p50?: number;
  p99?: number;
  note?: string;
}

type Line = Partial<Omit<Target, "subject"> & Comparison & Times> & {
  input: string;
  store: string;
  through?: string;
  ratio?: number;
  result?: string;
};
type Columns = Record<string, (line: Line) => string | undefined>;

export function figure(value: number | undefined, unit = ""): string {
  if (value === undefined) return "";
  const digits = value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${value.toLocaleString("en", digits)} ${unit}`.trim();
}

export function joined(parts: (string | false | undefined)[], separator = "; "): string {
  return parts.filter(Boolean).join(separator);
}

/** Such as "reading 1.2 s, training 8 s". */
export function listed(figures: Iterable<[string, number]>, unit: string): string {
  return Array.from(figures, ([name, value]) => `${name} ${figure(value, unit)}`).join(", ");
}

export function worstOf(figures: Map<string, number>, unit: string): Comparison {
  return { ours: Math.max(...figures.values()), note: `the worst of ${listed(figures, unit)}` };
}

const WHAT: Columns = { Work: ({ work }) => work, Input: ({ input }) => input, Store: ({ store }) => store };
const TARGET_COLUMNS: Columns = {
  ...WHAT,
  Target: ({ least, most, goal }) => joined([!!least && `≥ ${least}x`, !!most && `≤ ${most}x`, goal], ", "),
  Ours: ({ ours, unit }) => figure(ours, unit),
  Peer: ({ against, peer, unit }) => joined([against, figure(peer, unit)], ": "),
  Ratio: ({ ratio }) => figure(ratio),
  "Quality (ours first) and notes": ({ note }) => note,
  Result: ({ result }) => result,
};
const TIMING_COLUMNS: Columns = {
  ...WHAT,
  Through: ({ through }) => through,
  Time: ({ seconds }) => figure(seconds, "s"),
  "A second": ({ rate }) => figure(rate),
  p50: ({ p50 }) => figure(p50, "ms"),
  p99: ({ p99 }) => figure(p99, "ms"),
  "Quality and notes": ({ note, result }) => joined([result, note], ": "),
};

function tableRow(cells: (string | undefined)[]): string {
  return `| ${cells.map((cell = "") => cell.replace(/\s+/g, " ").replaceAll("|", "/")).join(" | ")} |`;
}

/** The lines of one kind of work stand together. */
function table(columns: Columns, lines: Line[]): string[] {
  if (lines.length === 0) return [];
  const works = lines.map(({ work }) => work);
  const sorted = lines.toSorted((a, b) => works.indexOf(a.work) - works.indexOf(b.work));
  const body = sorted.map((line) => Object.values(columns).map((cell) => cell(line)));
  return ["", ...[Object.keys(columns), Object.keys(columns).map(() => "---"), ...body].map(tableRow)];
}

/** The results so far. Both files are written after every line, so that an interrupted run keeps what it measured. */
export class Report {
  hasFailures = false;
  private readonly targets: Line[] = [];
  private readonly timings: Line[] = [];
  private readonly setting: string;

  constructor(
    private readonly file: string,
    { seed, seconds }: { seed: number; seconds: number },
  ) {
    const cores = `${availableParallelism()} cores of ${cpus()[0].model}`;
    const hardware = `${cores}, ${figure(totalmem() / 2 ** 30, "GiB")}, ${type()} ${machine()}`;
    this.setting = `${new Date().toISOString()}. ${hardware}, Node ${process.version}. Seed ${seed}, ${seconds} s a timing.`;
    mkdirSync(dirname(file), { recursive: true });
  }

  target(target: Target, measure: () => Promise<Comparison>): Promise<void> {
    return this.add(this.targets, target, async () => {
      const { holds = true, ...measured } = await measure();
      const { least = 0, most = Infinity } = target;
      const ratio = measured.peer === undefined ? undefined : measured.ours / measured.peer;
      if (ratio !== undefined && !(ratio > 0 && Number.isFinite(ratio))) throw new NotMeasured("a timing was empty");
      const isMet = holds && (ratio === undefined || (ratio >= least && ratio <= most));
      return { ...measured, ratio, result: isMet ? "met" : "**missed**" };
    });
  }

  timing(work: Work & { through: string }, measure: () => Promise<Times>): Promise<void> {
    return this.add(this.timings, work, async () => {
      const { seconds, rate, p50, p99, note } = await measure();
      return { seconds, rate, p50, p99, note };
    });
  }

  markdown(): string {
    return [this.setting, ...table(TARGET_COLUMNS, this.targets), ...table(TIMING_COLUMNS, this.timings), ""].join(
      "\n",
    );
  }

  private async add(lines: Line[], { subject, ...work }: Work, measure: () => Promise<Partial<Line>>): Promise<void> {
    const outcome = await measure().catch((error: Error) => {
      interruption.signal.throwIfAborted();
      this.hasFailures ||= !(error instanceof NotMeasured);
      return { result: error instanceof NotMeasured ? "not measured" : "**failed**", note: error.message };
    });
    const { setting, targets, timings } = this;
    lines.push({ input: subject.input.name, store: subject.store, ...work, ...outcome });
    const shown = table(lines === targets ? TARGET_COLUMNS : TIMING_COLUMNS, lines.slice(-1)).at(-1);
    console.error(`${process.uptime().toFixed(0).padStart(4)} s ${shown}`);
    writeFileSync(`${this.file}.json`, JSON.stringify({ setting, targets, timings }, undefined, 2));
    writeFileSync(`${this.file}.md`, this.markdown());
  }
}

import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, machine, totalmem, type } from "node:os";
import { dirname } from "node:path";
import { interruption } from "./children.mjs";
import { NotMeasured, REQUIREMENTS } from "./peers.mjs";

export const MIB = 2 ** 20;

export function figure(value, unit = "") {
  if (value === undefined) return "";
  const digits = value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return `${value.toLocaleString("en", digits)} ${unit}`.trim();
}

function table(columns, rows) {
  const line = (cells) =>
    `| ${cells.map((cell) => `${cell ?? ""}`.replace(/\s+/g, " ").replaceAll("|", "/")).join(" | ")} |`;
  const body = rows.map((row) => line(Object.values(columns).map((cell) => cell(row))));
  return rows.length === 0
    ? []
    : ["", line(Object.keys(columns)), line(Object.keys(columns).map(() => "---")), ...body];
}

const WHAT = { Work: (row) => row.work, Reviews: (row) => row.input, Store: (row) => row.store };
const TARGET_COLUMNS = {
  ...WHAT,
  Target: ({ least, most, goal }) => goal ?? (least ? `≥ ${least}x` : `≤ ${most}x`),
  Ours: ({ ours, unit }) => figure(ours, unit),
  Peer: ({ against, peer, unit }) => [against, figure(peer, unit)].filter(Boolean).join(": "),
  Ratio: ({ ratio }) => figure(ratio),
  "Quality (ours first) and notes": (row) => row.note,
  Result: (row) => row.result,
};
const TIMING_COLUMNS = {
  ...WHAT,
  Through: (row) => row.through,
  Time: ({ seconds }) => figure(seconds, "s"),
  "A second": ({ rate }) => figure(rate),
  p50: ({ p50 }) => figure(p50, "ms"),
  p99: ({ p99 }) => figure(p99, "ms"),
  "Quality and notes": ({ note, result }) => [result, note].filter(Boolean).join(": "),
};

/** The results so far. Both files are written after every row, so that an interrupted run keeps what it measured. */
export class Report {
  targets = [];
  timings = [];
  hasFailures = false;

  constructor(file, { seed, seconds }) {
    this.file = file;
    const cores = `${availableParallelism()} cores of ${cpus()[0].model}`;
    const hardware = `${cores}, ${figure(totalmem() / 2 ** 30, "GiB")}, ${type()} ${machine()}`;
    const peers = Object.values(REQUIREMENTS).flat().join(", ");
    this.setting = { date: new Date().toISOString(), hardware, node: process.version, seed, seconds, peers };
    mkdirSync(dirname(file), { recursive: true });
  }

  /** Holds `ours / peer` to `least` or `most`. `measure` gives both, and `holds` for a condition besides the ratio. */
  target(row, measure) {
    return this.add(this.targets, row, async () => {
      const { holds = true, ...measured } = await measure();
      if (!row.least && !row.most) return { ...measured, result: holds ? "met" : "**missed**" };
      const ratio = measured.ours / measured.peer;
      if (!(ratio > 0 && Number.isFinite(ratio))) throw new NotMeasured("a timing was empty");
      const isMet = holds && (row.least ? ratio >= row.least : ratio <= row.most);
      return { ...measured, ratio, result: isMet ? "met" : "**missed**" };
    });
  }

  timing(row, measure) {
    return this.add(this.timings, row, async () => {
      const { seconds, rate, p50, p99, note } = await measure();
      return { seconds, rate, p50, p99, note };
    });
  }

  async add(rows, { subject, ...row }, measure) {
    const outcome = await measure().catch((error) => {
      interruption.signal.throwIfAborted();
      this.hasFailures ||= !(error instanceof NotMeasured);
      return { result: error instanceof NotMeasured ? "not measured" : "**failed**", note: error.message };
    });
    rows.push({ input: subject?.input.name, store: subject?.store, ...row, ...outcome });
    const line = table(rows === this.targets ? TARGET_COLUMNS : TIMING_COLUMNS, rows.slice(-1)).at(-1);
    console.error(`${process.uptime().toFixed(0).padStart(4)} s ${line}`);
    const { setting, targets, timings } = this;
    writeFileSync(`${this.file}.json`, JSON.stringify({ setting, targets, timings }, undefined, 2));
    writeFileSync(`${this.file}.md`, this.markdown());
  }

  markdown() {
    const { hardware, node, seed, seconds, peers } = this.setting;
    const byWork = (rows) =>
      [...new Set(rows.map(({ work }) => work))].flatMap((work) => rows.filter((row) => row.work === work));
    return [
      `${hardware}, Node ${node}. Seed ${seed}, ${seconds} s a timing. Peers: ${peers}.`,
      ...table(TARGET_COLUMNS, byWork(this.targets)),
      ...table(TIMING_COLUMNS, byWork(this.timings)),
      "",
    ].join("\n");
  }
}

import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { prepareInput } from "./inputs/input.js";
import { FILE_KINDS, type Files, type Generated, type Origin, SHOPS } from "./inputs/origin.js";
import { CACHE, interruption } from "./measure/children.js";
import { Report } from "./measure/report.js";
import { GROUPS, NAMES, ROWS } from "./rows/rows.js";
import { Trial } from "./trial.js";

const DEFAULT_SHOPS = "reviews:10000,reviews:100000,events:500000,items:200000";
const STORES = ["embedded", "elasticsearch"];

interface Flags extends Files {
  shops?: Generated[];
  only: string[];
  skip: string[];
  elasticsearch?: string;
  stores: string[];
  seed: number;
  seconds: number;
  out?: string;
}

function checked<Value>(value: Value, isValid: boolean, expected: string): Value {
  if (!isValid) throw new InvalidArgumentError(`It must be ${expected}.`);
  return value;
}

function namesAmong(names: string[]): (text: string) => string[] {
  return (text) => text.split(",").map((name) => checked(name, names.includes(name), `among ${names.join(", ")}`));
}

function shopsOf(text: string): Generated[] {
  return text.split(",").map((shop) => {
    const [kind, size] = shop.split(":");
    const isValid = Object.hasOwn(SHOPS, kind) && Number.isInteger(Number(size)) && Number(size) >= 1000;
    const expected = `${Object.keys(SHOPS).join(", ")}, each with a colon and a size from 1000`;
    return checked({ kind: kind as Generated["kind"], size: Number(size) }, isValid, expected);
  });
}

const rowNames = [...Object.keys(GROUPS), ...NAMES];
const command = new Command("npm run bench --")
  .description("Times Revector beside its peers. bench/README.md has the method.")
  .option("--shops <list>", `generated shops. Without files of your own: ${DEFAULT_SHOPS}`, shopsOf);
for (const kind of FILE_KINDS)
  command.option(`--${kind} <file>`, `your own ${kind}, as \`revector reindex\` takes them`);
const flags = command
  .option("--queries <file>", "your own judged queries, as lines of {text, gains: {id: gain}}")
  .option("--only <names>", `some of ${rowNames.join(", ")}`, namesAmong(rowNames), ["all"])
  .option("--skip <names>", "of the same", namesAmong(rowNames), [])
  .option("--elasticsearch <url>", "a node for the second store and as a peer. Its new indexes are removed afterwards")
  .option("--stores <names>", "to time Revector on", namesAmong(STORES), STORES)
  .option(
    "--seed <n>",
    "of the shops and the hidden cases",
    (text) => checked(+text, Number.isInteger(+text), "whole"),
    1,
  )
  .option(
    "--seconds <n>",
    "the length of a timing",
    (text) => checked(+text, +text > 0 && +text <= 60, "above 0, and at most 60"),
    1,
  )
  .option("--out <path>", "where to save, less the .json and .md")
  .parse()
  .opts<Flags>();

function originsOf({ shops, ...flags }: Flags): Origin[] {
  const files = [...FILE_KINDS, "queries" as const].flatMap((kind) =>
    flags[kind] ? [[kind, resolve(flags[kind])]] : [],
  );
  if (files.length === 0) return shops ?? shopsOf(DEFAULT_SHOPS);
  return [{ files: Object.fromEntries(files) }, ...(shops ?? [])];
}

function isTenthOf(large: Origin, { input: { origin } }: Trial): boolean {
  return "kind" in origin && "kind" in large && origin.kind === large.kind && 10 * origin.size === large.size;
}

const [wanted, skipped] = [flags.only, flags.skip].map((names) => names.flatMap((name) => GROUPS[name] ?? name));
const wants = (name: string): boolean => wanted.includes(name) && !skipped.includes(name);
const { out = join(CACHE, "results", new Date().toISOString().replace(/\D/g, "")) } = flags;
const report = new Report(out, flags);
const trials: Trial[] = [];

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interruption.abort());
try {
  for (const origin of originsOf(flags)) {
    const tenth = trials.find((trial) => isTenthOf(origin, trial));
    const trial = new Trial(await prepareInput(origin, flags.seed), { ...flags, wants }, tenth);
    trials.push(trial);
    try {
      for (const [name, row] of Object.entries(ROWS)) if (wants(name)) await row(trial, report);
    } finally {
      await trial.remove();
    }
  }
  process.exitCode = report.hasFailures ? 1 : 0;
} catch (error) {
  console.error(interruption.signal.aborted ? "Interrupted." : (error as Error).message);
  process.exitCode = 1;
}
console.log(report.markdown());
console.error(`Saved as ${out}.json and .md`);

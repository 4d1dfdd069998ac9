import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { CACHE, interruption } from "./children.mjs";
import { prepareInput } from "./inputs.mjs";
import { Report } from "./report.mjs";
import { events } from "./rows/events.mjs";
import { growth, limit } from "./rows/growth.mjs";
import { exportLists, predictions, reasons, search, timeFeature, top10 } from "./rows/queries.mjs";
import { largest, memory, ready, swap } from "./rows/serving.mjs";
import { publish, reindex, stack } from "./rows/training.mjs";
import { Trial } from "./trial.mjs";

const timed = (feature) => (trial, report) => timeFeature(trial, report, feature);

/** In the order that they run. The last three write, and so change the store that the others read. */
const ROWS = {
  reindex,
  publish,
  stack,
  predictions,
  top10,
  reasons,
  nearest: timed("nearest"),
  search,
  similar: timed("similar"),
  export: exportLists,
  memory,
  ready,
  limit,
  swap,
  largest,
  write: timed("write"),
  events,
};

function checked(parse, isValid, expected) {
  return (text) => {
    if (!isValid(parse(text))) throw new InvalidArgumentError(`It must be ${expected}.`);
    return parse(text);
  };
}

function listOf(parse) {
  return (text) => (text === "none" ? [] : text.split(",").map(parse));
}

const names = Object.keys(ROWS).join(", ");
const name = checked(String, (text) => Object.hasOwn(ROWS, text), `among ${names}`);
const size = checked(Number, (value) => Number.isInteger(value) && value >= 1000, "whole numbers from 1000, or none");
const duration = checked(Number, (value) => value > 0 && value <= 60, "above 0, and at most 60");
const options = new Command("npm run bench --")
  .description("Times Revector beside its peers. bench/README.md has the method.")
  .option("--sizes <counts>", "reviews in each generated shop, or none", listOf(size), [1e4, 1e5, 1e6])
  .option("--reviews <file>", "a real export to run on as well")
  .option("--only <names>", `some of ${names}`, listOf(name))
  .option("--elasticsearch <url>", "also use this node, under an index prefix that is removed afterwards")
  .option("--seed <n>", "of the generated shops and the hidden cases", checked(Number, Number.isInteger, "whole"), 1)
  .option("--seconds <n>", "the length of each timing", duration, 1)
  .option("--events <count>", "live events to post", size, 100_000)
  .option("--out <path>", "where to save, less the .json and .md")
  .parse()
  .opts();

for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interruption.abort());

const {
  seed,
  reviews: file,
  sizes,
  out = join(CACHE, "results", new Date().toISOString().replace(/\D/g, "")),
} = options;
const report = new Report(out, options);
const trials = [];
try {
  for (const origin of [...(file ? [{ file }] : []), ...sizes.toSorted((a, b) => a - b).map((size) => ({ size }))]) {
    const trial = new Trial(await prepareInput({ ...origin, seed }), options);
    try {
      for (const [name, rows] of Object.entries(ROWS)) {
        if (trial.wants(name) && trial.can(name)) await rows(trial, report);
      }
      const tenth = trials.find(({ input }) => 10 * input.size === origin.size);
      if (tenth) await growth(tenth, trial, report);
    } finally {
      await trial.remove();
    }
    trials.push(trial);
  }
  process.exitCode = report.hasFailures ? 1 : 0;
} catch (error) {
  console.error(interruption.signal.aborted ? "Interrupted." : error.message);
  process.exitCode = 1;
}
console.log(report.markdown());
console.error(`Saved as ${out}.json and .md`);

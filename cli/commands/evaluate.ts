import { Command } from "commander";
import type { Evaluation } from "../../indexer/evaluate/evaluate.js";
import type { Comparison, Estimate } from "../../indexer/evaluate/measures.js";
import { addStoreFlags, JSON_FLAG } from "../options/flags.js";
import { addInputFlags, type InputFlags, toReindexOptions } from "../options/input-flags.js";
import { describeInput } from "../output/input-summary.js";
import { columns, countOf, report } from "../output/terminal.js";

const HEADINGS: Record<Comparison["test"], string> = {
  ratings: "Predicted ratings of a hidden tenth; lower is better",
  "nearest review": "The nearest review's rating against the hidden one; lower is better",
  quotes: "Quotes, by their TF-IDF cosine to the review that the user then wrote; higher is better",
  "last review": "Top ten, with each user's last review hidden; higher is better",
  "date cut-off": "Top ten, with the last tenth by date hidden; higher is better",
  "next in a visit": "The next item viewed, given the visit so far; higher is better",
  cart: "One item of a later order, given the rest of it; higher is better",
  "next order": "A customer's next order, items bought again included; higher is better",
  "new items": "The items of a customer's next order that are new to them; higher is better",
  search: "Search for held-out requests; higher is better",
  "paper's protocol": "TransRev under the paper's protocol (80/10/10, unigrams); lower is better",
};

function withInterval({ value, low, high }: Estimate): string {
  return `${value.toFixed(4)} (${low.toFixed(4)} to ${high.toFixed(4)})`;
}

function describeComparison({ test, cases, methods }: Comparison): string[] {
  const rows = methods.map(({ method, metrics }) => [method, ...Object.values(metrics).map(withInterval)]);
  return [
    "",
    `${HEADINGS[test]} (${countOf(cases)} cases)`,
    ...columns([["", ...Object.keys(methods[0].metrics)], ...rows]),
  ];
}

function describeAgreement(agreement: Evaluation["agreement"]): string[] {
  if (agreement.length === 0) return [];
  const rows = agreement.map(({ a, b, items, same, different, differentWithinA, differentWithinB }) => [
    `${a} vs ${b}`,
    countOf(items),
    ...[same, different, differentWithinA, differentWithinB].map((overlap) => overlap.toFixed(2)),
  ]);
  const header = ["", "items", "same item", "different items", "within the first", "within the second"];
  return ["", "Overlap of the ten nearest items between text domains", ...columns([header, ...rows])];
}

function describeEvaluation({ input, comparisons, agreement, notes }: Evaluation): string[] {
  return [
    ...describeInput(input),
    ...comparisons.flatMap(describeComparison),
    ...describeAgreement(agreement),
    "",
    "Ranges are 95% confidence intervals.",
    ...notes,
  ];
}

export const evaluateCommand: Command = addStoreFlags(addInputFlags(new Command("evaluate")))
  .description("measure Revector on your own data, beside simple baselines")
  .option("--paper", "also run the TransRev paper's protocol: 80/10/10, unigrams, k from 4 to 64")
  .option("--force", "go on even where many of a source's rows overwrite each other")
  .option(...JSON_FLAG)
  .addHelpText(
    "after",
    "\nWithout input flags, the store's current generation gives the reviews and its users' events. No store is changed.",
  )
  .action(async (flags: InputFlags) => {
    const { evaluate } = await import("../../indexer/evaluate/evaluate.js");
    report(await evaluate(await toReindexOptions(flags)), flags.json, describeEvaluation);
  });

import { Command } from "commander";
import { addStoreFlags, JSON_FLAG } from "../options/flags.js";
import { addInputFlags, type InputFlags, toReindexOptions } from "../options/input-flags.js";
import { describeReindex } from "../output/summaries.js";
import { report } from "../output/terminal.js";

export const reindexCommand: Command = addStoreFlags(addInputFlags(new Command("reindex")))
  .description("learn from reviews, a catalogue and documents, and publish a new generation")
  .option("--force", "publish even if the input has shrunk by half, or a model is clearly worse than its baseline")
  .option(...JSON_FLAG)
  .addHelpText("after", "\nExample:\n  revector reindex --reviews reviews.csv --items products.csv --column user=Email")
  .action(async (flags: InputFlags) => {
    const { reindex } = await import("../../indexer/reindex.js");
    report(await reindex(await toReindexOptions(flags)), flags.json, describeReindex);
  });

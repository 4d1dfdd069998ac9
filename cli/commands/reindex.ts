import { Command } from "commander";
import { addStoreFlags, JSON_FLAG } from "../options/flags.js";
import { addInputFlags, type InputFlags, toReindexOptions } from "../options/input-flags.js";
import { describePreview } from "../output/input-summary.js";
import { describeReindex } from "../output/summaries.js";
import { report } from "../output/terminal.js";

export const reindexCommand: Command = addStoreFlags(addInputFlags(new Command("reindex")))
  .description("learn from reviews, a catalogue and documents, and publish a new generation")
  .option("--dry-run", "show the columns, the counts and a few rows as understood, without training or publishing")
  .option(
    "--force",
    "publish even if the input has shrunk by half or is largely repeats, or a model is clearly worse than its baseline",
  )
  .option(...JSON_FLAG)
  .addHelpText("after", "\nExample:\n  revector reindex --reviews reviews.csv --items products.csv --column user=Email")
  .action(async (flags: InputFlags & { dryRun?: boolean }) => {
    const options = await toReindexOptions(flags);
    if (flags.dryRun) {
      const { previewInput } = await import("../../indexer/sources/preview.js");
      return report(await previewInput(options), flags.json, describePreview);
    }
    const { reindex } = await import("../../indexer/reindex.js");
    report(await reindex(options), flags.json, describeReindex);
  });

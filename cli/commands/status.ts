import { Command } from "commander";
import type { Answer } from "../../plugin/api/operations.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { addStoreFlags, JSON_FLAG } from "../options/flags.js";
import { describeGeneration } from "../output/summaries.js";
import { report } from "../output/terminal.js";

function describeStatus({ store, current, previous }: Answer<"status">): string[] {
  return [
    `Generation ${current.id} in ${store}, built ${current.createdAt}`,
    ...describeGeneration(current),
    previous ? `A rollback returns to ${previous}.` : "There is no generation to roll back to.",
  ];
}

export const statusCommand: Command = addStoreFlags(new Command("status"))
  .description("check the current generation, and show its size and quality")
  .option(...JSON_FLAG)
  .action(async (flags: StoreSettings & { json?: boolean }) => {
    const { checkedStatus } = await import("../../plugin/serving/current.js");
    report(await checkedStatus(flags), flags.json, describeStatus);
  });

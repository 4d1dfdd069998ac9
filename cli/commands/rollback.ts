import { Command } from "commander";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { addStoreFlags, JSON_FLAG } from "../options/flags.js";
import { report } from "../output/terminal.js";

export const rollbackCommand: Command = addStoreFlags(new Command("rollback"))
  .description("serve the previous generation again; a second rollback undoes the first")
  .option(...JSON_FLAG)
  .action(async (flags: StoreSettings & { json?: boolean }) => {
    const { rollback } = await import("../../indexer/publish/publish.js");
    report(await rollback(flags), flags.json, ({ id, createdAt }) => [
      `Rolled back to generation ${id}, built ${createdAt}.`,
    ]);
  });

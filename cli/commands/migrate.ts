import { Command } from "commander";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { addStoreFlags, JSON_FLAG } from "../options/flags.js";
import { describeGeneration } from "../output/summaries.js";
import { interruption, progressLine, report } from "../output/terminal.js";

export const migrateCommand: Command = addStoreFlags(new Command("migrate"))
  .description("bring a store that an earlier release wrote up to date, from its own rows")
  .option(...JSON_FLAG)
  .action(async (flags: StoreSettings & { json?: boolean }) => {
    const { migrate } = await import("../../indexer/migrate/migrate.js");
    const result = await migrate({ ...flags, signal: interruption(), onProgress: progressLine() });
    report(result, flags.json, ({ store, migrated, generation }) =>
      migrated
        ? [...describeGeneration(generation), `Migrated ${store} to format ${generation.format}.`]
        : [`${store} has format ${generation.format} already.`],
    );
  });

import { Command } from "commander";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import { addStoreFlags, JSON_FLAG } from "../options/flags.js";
import { countOf, interruption, progressLine, report } from "../output/terminal.js";

type Flags = StoreSettings & { json?: boolean };

export const backupCommand: Command = addStoreFlags(new Command("backup"))
  .description("write all that a reindex cannot rebuild to one file; safe while serving")
  .requiredOption("--out <file>", "the file to write")
  .option(...JSON_FLAG)
  .action(async (flags: Flags & { out: string }) => {
    const { backup } = await import("../../indexer/backup/backup.js");
    report(await backup({ ...flags, signal: interruption() }), flags.json, ({ store, file, entries, events }) => [
      `Wrote ${countOf(entries)} journal entries and ${countOf(events)} events from ${store} to ${file}.`,
    ]);
  });

export const restoreCommand: Command = addStoreFlags(new Command("restore"))
  .description("add a backup's writes to a store of either kind; later writes and erasures stay")
  .argument("<file>", "what revector backup wrote")
  .option(...JSON_FLAG)
  .action(async (file: string, flags: Flags) => {
    const { restore } = await import("../../indexer/backup/restore.js");
    const result = await restore({ ...flags, file, signal: interruption(), onProgress: progressLine() });
    report(result, flags.json, ({ store, createdAt, entries, events, needsReindex }) => [
      `Restored the backup of ${createdAt} to ${store}.`,
      `It lacked ${countOf(entries)} of the journal entries, and now holds the backup's ${countOf(events)} events.`,
      ...(needsReindex ? ["Run revector reindex: until then, this store has nothing to serve."] : []),
    ]);
  });

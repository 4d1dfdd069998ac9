#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { RevectorError } from "../plugin/common/errors.js";
import { backupCommand, restoreCommand } from "./commands/backup.js";
import { demoCommand } from "./commands/demo.js";
import { evaluateCommand } from "./commands/evaluate.js";
import { exportCommand } from "./commands/export.js";
import { kibanaCommand } from "./commands/kibana.js";
import { migrateCommand } from "./commands/migrate.js";
import { reindexCommand } from "./commands/reindex.js";
import { rollbackCommand } from "./commands/rollback.js";
import { serveCommand } from "./commands/serve.js";
import { statusCommand } from "./commands/status.js";
import { warn } from "./output/terminal.js";

const EXIT = { failed: 1, usage: 2, interrupted: 130 };

function exitCodeOf(error: Error): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
  if (error.name === "AbortError") {
    warn("revector: Interrupted.");
    return EXIT.interrupted;
  }
  // Whoever read the output, such as `head`, has had enough.
  if ("code" in error && error.code === "EPIPE") return 0;
  const isExpected = error instanceof RevectorError || "syscall" in error;
  warn(`revector: ${isExpected ? error.message : error.stack}`);
  return EXIT.failed;
}

// Compose and systemd pass a variable that has no value as an empty one.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith("REVECTOR_") && value === "") delete process.env[name];
}
// Kubernetes sets this variable in every pod of a namespace that has a service named "revector".
if (process.env.REVECTOR_PORT?.startsWith("tcp://")) delete process.env.REVECTOR_PORT;

const program = new Command("revector")
  .description("Recommendations, rating predictions and item search, learned from a shop's reviews.")
  .version(createRequire(import.meta.url)("revector/package.json").version)
  .exitOverride()
  .addHelpText("after", "\nStart with `revector demo`. `revector help reindex` lists a command's flags.");
for (const command of [
  demoCommand,
  reindexCommand,
  serveCommand,
  evaluateCommand,
  statusCommand,
  rollbackCommand,
  migrateCommand,
  backupCommand,
  restoreCommand,
  exportCommand,
  kibanaCommand,
]) {
  program.addCommand(command.copyInheritedSettings(program));
}

await program.parseAsync().catch((error: Error) => {
  process.exitCode = exitCodeOf(error);
});

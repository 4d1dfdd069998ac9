import { createWriteStream } from "node:fs";
import { Argument, Command, Option } from "commander";
import type { ExportOptions } from "../../indexer/export/export.js";
import type { VectorKind } from "../../indexer/export/vectors.js";
import { LIMITS } from "../../plugin/common/limits.js";
import { addStoreFlags, jsonFlag, wholeFlag } from "../options/flags.js";

type ExportFlags = ExportOptions & { out?: string; kind: VectorKind[] };

const KINDS: VectorKind[] = ["user", "item", "review", "word"];

export const exportCommand: Command = addStoreFlags(new Command("export"))
  .description("write every user's top-N, or the vectors, as JSON Lines or CSV")
  .addArgument(new Argument("[what]").choices(["recommendations", "vectors"]).default("recommendations"))
  .option("-o, --out <file>", "write here instead of to standard output")
  .addOption(new Option("--format <format>", "(default: csv for a .csv file, else jsonl)").choices(["jsonl", "csv"]))
  .addOption(wholeFlag("--limit <n>", "recommendations: items for each user", 1, LIMITS.limit).default(10))
  .addOption(jsonFlag("--filter <json>", "recommendations: only items that pass this filter"))
  .option("--explain", "recommendations: add the reasons")
  .addOption(new Option("--kind <kinds...>", "vectors: which ones").choices(KINDS).default(KINDS))
  .action(async (what: string, { out, kind, ...flags }: ExportFlags) => {
    const { exportTo } = await import("../../indexer/export/export.js");
    const format = flags.format ?? (out?.toLowerCase().endsWith(".csv") ? "csv" : "jsonl");
    const vectors = what === "vectors" ? kind : undefined;
    await exportTo(() => (out ? createWriteStream(out) : process.stdout), { ...flags, format, vectors });
  });

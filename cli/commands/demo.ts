import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import type { Engine } from "../../plugin/engine.js";
import { flag, wholeFlag } from "../options/flags.js";
import { describeGeneration } from "../output/summaries.js";
import { interruption, print, progressLine } from "../output/terminal.js";
import { addServerFlags, type ServeFlags, serveUntilStopped } from "./serve.js";

type DemoFlags = ServeFlags & { seed: number; size: number; save?: string };

async function callsToTry(url: string, engine: Engine, key: string): Promise<string[]> {
  const user = "customer-1";
  const [{ id: item }] = (await engine.recommend({ user, includeSeen: true })).items;
  const get = (path: string): string => `  curl${key} '${url}/v1/${path}'`;
  const post = (path: string, body: object): string =>
    `${get(path)} -H 'content-type: application/json' -d '${JSON.stringify(body)}'`;
  return [
    "",
    `The synthetic shop is open. Look around at ${url}/ or try:`,
    get(`users/${user}/recommendations?limit=3`),
    get(`users/${user}/items/${item}/reviews?limit=3`),
    get("search?query=something+warm+for+camping&limit=3"),
    get(`items/${item}/similar?limit=3`),
    get("trending?limit=3"),
    post("recommendations", { cart: [item], limit: 3 }),
    post("predictions", { pairs: [{ user, item }] }),
    post("sentiment", { text: "not good at all" }),
    "Ctrl-C stops it.",
  ];
}

export const demoCommand: Command = addServerFlags(new Command("demo"))
  .description("generate a synthetic shop, index it and serve it")
  .addOption(wholeFlag("--seed <n>", "which shop to generate", 0).default(1))
  .addOption(wholeFlag("--size <reviews>", "how many reviews it has", 100, 5_000_000).default(6_000))
  .addOption(flag("--save <folder>", "only write the shop there, as four JSON Lines files"))
  .addHelpText(
    "after",
    "\nUnless a store is named, the demo uses a temporary one. It never replaces a shop's own generation.",
  )
  .action(async (flags: DemoFlags, command: Command) => {
    const { indexDemo, saveDemo } = await import("../demo/run.js");
    const shop = { seed: flags.seed, reviews: flags.size };
    if (flags.save) return print(["Wrote a synthetic shop:", ...(await saveDemo(shop, flags.save))]);
    const scratch = await mkdtemp(join(tmpdir(), "revector-demo-"));
    try {
      const settings = command.getOptionValueSource("dataDir") === "default" ? { ...flags, dataDir: scratch } : flags;
      const { generation } = await indexDemo(shop, { ...settings, signal: interruption(), onProgress: progressLine() });
      print(describeGeneration(generation));
      const key = flags.apiKey || flags.writeKey ? " -H 'x-api-key: YOUR_KEY'" : "";
      await serveUntilStopped(settings, (url, engine) => callsToTry(url, engine, key));
    } finally {
      await rm(scratch, { recursive: true, force: true });
    }
  });

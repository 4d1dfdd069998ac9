import { once } from "node:events";
import { Command } from "commander";
import type { Engine } from "../../plugin/engine.js";
import type { Migrate } from "../../plugin/serving/follower.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import type { ServeOptions } from "../../server/serve.js";
import { addFlags, addStoreFlags, flag, wholeFlag } from "../options/flags.js";
import { interruption, print, progressLine, warn } from "../output/terminal.js";

export type ServeFlags = StoreSettings & ServeOptions;

export function addServerFlags(command: Command): Command {
  return addFlags(addStoreFlags(command), "Server:", [
    wholeFlag("--port <port>", "0 picks a free one", 0, 65_535).default(3000),
    flag("--host <address>", "any address but a loopback one needs a key").default("127.0.0.1"),
    flag("--api-key <key>", "the key that callers need in order to read"),
    flag("--write-key <key>", "the key that callers need in order to write; it also reads"),
    flag("--log-level <level>", "what to log").choices(["debug", "info", "warn", "error", "silent"]),
  ]);
}

/** Serves until SIGINT or SIGTERM, and then lets the requests under way end. */
export async function serveUntilStopped(
  flags: ServeFlags,
  greeting: (url: string, engine: Engine) => Promise<string[]>,
): Promise<void> {
  const stop = interruption();
  const [{ Engine }, { serve }] = await Promise.all([
    import("../../plugin/engine.js"),
    import("../../server/serve.js"),
  ]);
  const migrate: Migrate = async (store) => {
    const { migrateStore } = await import("../../indexer/migrate/migrate.js");
    await migrateStore(store, { signal: stop, onProgress: progressLine() });
  };
  const engine = await Engine.open({ ...flags, onError: ({ message }) => warn(`revector: ${message}`) }, migrate);
  try {
    const server = await serve(engine, flags);
    try {
      print(await greeting(server.url, engine));
      if (!stop.aborted) await once(stop, "abort");
    } finally {
      await server.close();
    }
  } finally {
    await engine.close();
  }
}

export const serveCommand: Command = addServerFlags(new Command("serve"))
  .description("answer over HTTP, and take up each new generation without a restart")
  .action((flags: ServeFlags) =>
    serveUntilStopped(flags, async (url, { manifest }) => [
      manifest
        ? `Serving generation ${manifest.id} at ${url}`
        : `Listening at ${url}, and waiting for a generation to serve`,
    ]),
  );

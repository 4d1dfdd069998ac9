import type { AddressInfo } from "node:net";
import type { Express } from "express";

/** Serves on a free port, which it prints, until it is told to stop. */
export function listen(app: Express): void {
  const server = app.listen(0, "127.0.0.1", () =>
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
  process.on("SIGTERM", () => process.exit());
}

import { join } from "node:path";
import { type BackupResult, backup } from "#built/index.js";
import type { StoreJob } from "./engine.js";

export default async function timeBackup({ settings, scratch }: StoreJob): Promise<BackupResult & { seconds: number }> {
  const startedAt = performance.now();
  const result = await backup({ ...settings, out: join(scratch, "library.backup") });
  return { ...result, seconds: (performance.now() - startedAt) / 1000 };
}

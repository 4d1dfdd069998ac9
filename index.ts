import { migrateStore } from "./indexer/migrate/migrate.js";
import { type EngineSettings, Engine as ServingEngine } from "./plugin/engine.js";

export { generateShop, type Shop, type ShopOptions } from "./cli/demo/shop.js";
export { type BackupOptions, type BackupResult, backup } from "./indexer/backup/backup.js";
export { type RestoreOptions, type RestoreResult, restore } from "./indexer/backup/restore.js";
export { type EvaluateOptions, type Evaluation, evaluate } from "./indexer/evaluate/evaluate.js";
export { type ExportOptions, exportTo } from "./indexer/export/export.js";
export { type MigrateOptions, type MigrateResult, migrate } from "./indexer/migrate/migrate.js";
export { rollback } from "./indexer/publish/publish.js";
export { type ReindexOptions, type ReindexResult, reindex } from "./indexer/reindex.js";
export { type InputPreview, type PreviewOptions, previewInput } from "./indexer/sources/preview.js";
export type { ReadReport, Source } from "./indexer/sources/read.js";
export type { Filter } from "./plugin/api/filter.js";
export type { Answer, Input, Operation } from "./plugin/api/operations.js";
export { type ErrorCode, RevectorError } from "./plugin/common/errors.js";
export { LIMITS } from "./plugin/common/limits.js";
export type { EngineSettings } from "./plugin/engine.js";
export type { Manifest, Scale } from "./plugin/stores/contract/manifest.js";
export type { StoreSettings } from "./plugin/stores/contract/settings.js";
export { createRouter, type RouterOptions } from "./server/router.js";
export { type RunningServer, type ServeOptions, serve } from "./server/serve.js";

/** Answers from a store's current generation, and follows the store as it changes. */
export class Engine extends ServingEngine {
  /** Migrates an outdated store, and fails on a damaged one. One that is empty or out of reach is waited for. */
  static override open(settings?: EngineSettings): Promise<Engine> {
    return ServingEngine.open.call(Engine, settings, migrateStore);
  }
}

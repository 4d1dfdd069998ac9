import { Engine, type StoreSettings } from "#built/index.js";

/** What a job on a store is told. */
export interface StoreJob {
  settings: StoreSettings;
  /** Of the input. */
  folder: string;
  scratch: string;
  seconds: number;
}

export async function withEngine<Result>(
  settings: StoreSettings,
  use: (engine: Engine) => Promise<Result>,
): Promise<Result> {
  const engine = await Engine.open(settings);
  try {
    return await use(engine);
  } finally {
    await engine.close();
  }
}

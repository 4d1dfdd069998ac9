import type { Answer } from "../api/answers.js";
import { RevectorError } from "../errors.js";
import type { Manifest } from "../generation/manifest.js";
import type { Store } from "./store.js";

export function nothingPublished(store: Store): RevectorError {
  return new RevectorError("not-ready", `Nothing is published in ${store.description} yet. Run revector reindex.`);
}

/** The store around the generation that is being served. */
export async function statusOf(store: Store, current: Manifest): Promise<Omit<Answer<"status">, "generation">> {
  const [pointer, history] = await Promise.all([store.pointer(), store.history()]);
  return { store: store.description, current, previous: pointer?.previous, history };
}

/** Of the generation that the store points to. It is read from the history, so a damaged generation still has one. */
export async function currentManifest(store: Store): Promise<Manifest | undefined> {
  const pointer = await store.pointer();
  return pointer && (await store.history()).find(({ id }) => id === pointer.current);
}

import type { Sequence } from "../plugin/stores/store.js";

export async function* inBatches<Entry>(entries: Sequence<Entry>, size: number): AsyncIterable<Entry[]> {
  let batch: Entry[] = [];
  for await (const entry of entries) {
    if (batch.push(entry) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

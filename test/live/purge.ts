import { vi } from "vitest";
import { OnlyShard } from "../../plugin/stores/elasticsearch/shard.js";

/** A purge on Elasticsearch waits half a minute for its replicas, and changes no answer. */
export function skipPurges() {
  return vi.spyOn(OnlyShard.prototype, "expunge").mockResolvedValue();
}

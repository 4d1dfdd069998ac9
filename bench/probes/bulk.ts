// Copies each index layout and bulk body that a reindex sends into a folder, so that the same can be loaded bare.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";

if (isMainThread) {
  const { Transport } = await import("@elastic/elasticsearch");
  const { request } = Transport.prototype;
  const save = (name: string, content: string): void =>
    writeFileSync(join(String(process.env.BENCH_RECORDING), name), content);
  let count = 0;
  Transport.prototype.request = function (this: unknown, ...args: Parameters<typeof request>) {
    const [{ path, body, bulkBody }] = args;
    const part = /^\/[^./]+\.(reviews|items|tables|vectors)\./.exec(path)?.[1];
    if (part && Object.hasOwn(Object(body), "mappings")) save(`${part}.json`, JSON.stringify(body));
    if (part && bulkBody) save(`${part}.${String(count++).padStart(6, "0")}.ndjson`, bulkBody as string);
    return request.apply(this, args);
  } as typeof request;
}

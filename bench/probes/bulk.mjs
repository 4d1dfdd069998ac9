import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";

// Copies each index layout and bulk body that a reindex sends into a folder, so that the same can be loaded bare.
if (isMainThread) {
  const { Transport } = await import("@elastic/elasticsearch");
  const { request } = Transport.prototype;
  let count = 0;
  Transport.prototype.request = function (params, options) {
    const part = /^\/[^./]+\.(reviews|items|tables|vectors)\./.exec(params.path)?.[1];
    const save = (name, content) => writeFileSync(join(process.env.BENCH_RECORDING, name), content);
    if (part && params.body?.mappings) save(`${part}.json`, JSON.stringify(params.body));
    if (part && params.bulkBody) save(`${part}.${String(count++).padStart(6, "0")}.ndjson`, params.bulkBody);
    return request.call(this, params, options);
  };
}

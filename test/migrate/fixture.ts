import { cpSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { call } from "../elasticsearch/cluster.js";

const FOLDER = new URL("../fixtures/format-1/", import.meta.url);

/** The operations that write an index's documents, each under the `_seq_no` that it had. */
function operationsOf(documents) {
  const lines = [];
  let next = 0;
  for (const { id, seqNo, version, source } of documents) {
    // Deleting nothing uses up a number, as did the writes that were replaced since.
    for (; next < seqNo; next++) lines.push({ delete: { _id: "nothing" } });
    lines.push({ index: { _id: id, version, version_type: "external_gte" } }, source);
    next++;
  }
  return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
}

/** Fills an empty store with the shop that release 0.1.0 wrote. See shop.mjs in the fixture's folder. */
export async function loadFormat1(settings) {
  if (settings.dataDir) {
    cpSync(new URL("embedded", FOLDER), settings.dataDir, { recursive: true });
    return settings;
  }
  const dump = `${gunzipSync(readFileSync(new URL("elasticsearch.json.gz", FOLDER)))}`;
  for (const { name, documents, ...index } of JSON.parse(dump.replaceAll("format-one-fixture", settings.indexPrefix))) {
    await call("PUT", name, index);
    const { errors } = await call("POST", `${name}/_bulk?refresh=true`, operationsOf(documents));
    if (errors) throw new Error(`${name} did not load.`);
  }
  return settings;
}

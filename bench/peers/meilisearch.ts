import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CACHE, Child, withServer } from "../measure/children.js";
import { ask, type HttpCall } from "../measure/load.js";
import { FACET_VALUES, type PeerInput, type PeerResult, readItems, timeSearches } from "./peer.js";

const PACKAGE = "meilisearch=1.5.1";
const ENVIRONMENT = join(CACHE, "meilisearch");
const PROGRAM = join(ENVIRONMENT, "bin", "meilisearch");

async function install(): Promise<void> {
  if (existsSync(PROGRAM)) return;
  console.error(`Installing ${PACKAGE}`);
  await new Child("micromamba", ["create", "--quiet", "--yes", "-p", ENVIRONMENT, "-c", "conda-forge", PACKAGE]).ended;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Makes a change, and waits until it is applied. */
async function change(url: string, method: HttpCall["method"], path: string, body: object): Promise<void> {
  const { taskUid } = await ask<{ taskUid: number }>(url, { method, path, body: JSON.stringify(body) });
  for (;;) {
    const task = await ask<{ status: string; error?: Error }>(url, { method: "GET", path: `/tasks/${taskUid}` });
    if (task.status === "succeeded") return;
    if (task.error) throw new Error(task.error.message);
    await setTimeout(100);
  }
}

/** Its default ranking, typo tolerance and prefix search. */
export async function meilisearch({ folder, cases, scratch, seconds }: PeerInput): Promise<PeerResult> {
  await install();
  const flags = ["--no-analytics", "--log-level=WARN", "--http-payload-size-limit=1GB"];
  const server = new Child(PROGRAM, [...flags, `--http-addr=127.0.0.1:${await freePort()}`], { cwd: scratch });
  const { queries, facets } = cases;
  async function measure(url: string): Promise<PeerResult> {
    // It prints its address just before it listens.
    await setTimeout(500);
    await change(url, "PATCH", "/indexes/items/settings", {
      searchableAttributes: ["title", "description"],
      displayedAttributes: ["id", "title", "price", ...facets],
      filterableAttributes: facets,
      faceting: { maxValuesPerFacet: FACET_VALUES, sortFacetValuesBy: { "*": "count" } },
    });
    const documents = readItems(folder).map((item, number) => ({ ...item, number }));
    await change(url, "POST", "/indexes/items/documents?primaryKey=number", documents);
    return timeSearches(
      url,
      queries,
      (q) => ({ method: "POST", path: "/indexes/items/search", body: JSON.stringify({ q, facets, limit: 10 }) }),
      ({ hits }: { hits: { id: string }[] }) => hits.map(({ id }) => id),
      { seconds: 3 * seconds, warmUp: seconds },
    );
  }
  return withServer(server, measure, "stderr");
}

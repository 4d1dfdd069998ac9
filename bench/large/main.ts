// Reindexes the largest shop that Revector takes, and serves it from a plain Express app until the caches are full.

import { join } from "node:path";
import { parseArgs } from "node:util";
import { httpCall } from "../http-call.js";
import { CACHE, compiled, startNode, withServer } from "../measure/children.js";
import { type HttpCall, saturate } from "../measure/load.js";
import { FULL_SIZE, writeShop } from "./shop.js";

const WORDS = "warm light gift sturdy quiet kettle lamp steel walnut travel garden small soft fast cheap".split(" ");
/** A prime, by which turns step through the customers and the products. */
const STRIDE = 104_729;

const { values: flags } = parseArgs({
  options: {
    share: { type: "string", default: "1" },
    steps: { type: "string", default: "reindex,serve" },
    seconds: { type: "string", default: "120" },
    folder: { type: "string", default: CACHE },
    elasticsearch: { type: "string" },
  },
});
const share = Number(flags.share);
const folder = join(flags.folder, `large-${share}`);
const { elasticsearch } = flags;
const store = elasticsearch
  ? { elasticsearch, indexPrefix: "revector-bench-large" }
  : { dataDir: join(folder, "store") };

/** Every kind of read in turn, each about another customer, product and query. */
function callAt(turn: number): HttpCall {
  const pick = (count: number): number => 1 + ((turn * STRIDE) % Math.round(share * count));
  const [user, item] = [`customer-${pick(0.4 * FULL_SIZE.reviews)}`, `product-${pick(FULL_SIZE.items)}`];
  const query = [1, 16, 256].map((period) => WORDS[Math.floor(turn / 7 / period) % WORDS.length]).join(" ");
  const calls = [
    () => httpCall("recommend", { user }),
    () => httpCall("recommend", { user, filter: { price: { lt: 10 + (turn % 500) } } }),
    () => httpCall("recommend", { cart: [item] }),
    () => httpCall("similar", { item }),
    () => httpCall("search", { query, user, facets: ["category"] }),
    () => httpCall("nearestReviews", { user, item }),
    () => httpCall("predict", { pairs: [{ user, item }] }),
  ];
  return calls[turn % calls.length]();
}

async function serve(): Promise<void> {
  const server = startNode([compiled("jobs/mounted.js"), JSON.stringify(store)]);
  const { rate } = await withServer(server, async (url) => {
    console.log(`Ready after ${server.seconds.toFixed(1)} s`);
    return saturate(url, callAt, { seconds: Number(flags.seconds), warmUp: 0 });
  });
  const { peakMiB } = await server.ended;
  console.log(`${Math.round(rate)} mixed reads a second, in a server of ${Math.round(peakMiB)} MiB at its peak`);
}

const files = await writeShop(folder, share);
if (flags.steps.includes("reindex")) {
  const child = startNode([compiled("large/reindex.js"), JSON.stringify({ ...store, ...files })]);
  child.stdout.pipe(process.stdout);
  await child.ended;
}
if (flags.steps.includes("serve")) await serve();

import { MIB } from "../report.mjs";

const BATCH = 1000;
const VIEWS_PER_VISIT = 5;

/** Visits of five events, of which the last is a cart or a purchase. One visit in four is a known user's. */
function eventAt({ items, users }, turn) {
  const visit = Math.floor(turn / VIEWS_PER_VISIT);
  const pick = (list, seed) => list[(Math.imul(seed, 0x9e3779b1) >>> 0) % list.length];
  const isLast = turn % VIEWS_PER_VISIT === VIEWS_PER_VISIT - 1;
  return {
    item: pick(items, turn),
    type: isLast ? pick(["cart", "purchase"], visit) : "view",
    session: (Math.imul(visit, 0x85ebca6b) >>> 0).toString(36),
    user: visit % 4 === 0 ? pick(users, visit) : undefined,
  };
}

async function post(url, cases, count) {
  const start = performance.now();
  for (let first = 0; first < count; first += BATCH) {
    const events = Array.from({ length: BATCH }, (_, index) => eventAt(cases, first + index));
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${url}/v1/events`, { method: "POST", headers, body: JSON.stringify({ events }) });
    if ((await response.json()).accepted !== BATCH) throw new Error(`POST /v1/events answered ${response.status}`);
  }
  return { rate: (1000 * count) / (performance.now() - start) };
}

/** Posts events, and compares a server that starts afterwards with one that started before. */
export async function events({ subjects, input, eventCount }, report) {
  for (const subject of subjects) {
    const [count, least] = subject.isEmbedded ? [eventCount, 5000] : [Math.min(eventCount, 100_000), 1000];
    const peak = async () => (await subject.http(["top10"])).bytes / MIB;
    const before = await peak();
    const posted = `${count.toLocaleString("en")} live events`;
    await report.target({ work: `Posting ${posted}`, subject, goal: `${least} a second`, unit: "/s" }, async () => {
      const { rate } = await subject.serving((url) => post(url, input.cases, count));
      return { ours: rate, holds: rate >= least };
    });
    const memory = { work: `Server memory with ${posted}`, subject, against: "none", unit: "MiB", most: 1.2 };
    await report.target(memory, async () => ({ ours: await peak(), peer: before }));
  }
}

import { setTimeout } from "node:timers/promises";
import { LIMITS } from "../../dist/plugin/common/limits.js";
import { startNode } from "../children.mjs";
import { at, FEATURES, pairsFrom, post } from "../features.mjs";
import { p99During, sendOnce } from "../load.mjs";
import { figure, MIB } from "../report.mjs";
import { medianOf } from "../timing.mjs";

/** The steady load, as a share of what the server can take, and at most in requests a second. */
const LOAD = { share: 0.25, most: 1_000 };
const SWAP_TIMEOUT_MS = 120_000;

export async function memory(trial, report) {
  for (const subject of trial.subjects) {
    const row = { subject, against: "limit", unit: "MiB", most: 1 };
    await report.target({ ...row, work: "Peak memory of a reindex" }, async () => ({
      ours: (await subject.reindex()).bytes / MIB,
      peer: 2048,
    }));
    await report.target({ ...row, work: "Peak memory of a server" }, async () => ({
      ours: (await trial.http(subject)).bytes / MIB,
      peer: 1024,
      note: "after every kind of read",
    }));
  }
}

export async function ready(trial, report) {
  for (const subject of trial.subjects) {
    await report.target({ work: "Ready to serve", subject, against: "node -e 0", unit: "s", most: 10 }, async () => {
      let first;
      const untilReady = async (url, server) => {
        await sendOnce(url, { path: "/readyz" });
        const seconds = server.seconds();
        first = await sendOnce(url, subject.httpRequest("reasons", 0));
        return { seconds };
      };
      return {
        ours: await medianOf(3, async () => (await subject.serving(untilReady, [])).seconds),
        peer: await medianOf(5, async () => (await startNode(["-e", "0"]).ended).seconds),
        note: `the first top-10 then takes ${figure(first, "ms")}`,
      };
    });
  }
}

/** Serves a steady load of explained top-10s. `use` gets `during`, which gives their p99 while an event runs. */
function underLoad(subject, use) {
  return subject.serving(async (url) => {
    const rate = Math.min(LOAD.most, LOAD.share * (await subject.saturate(url, "reasons")).rate);
    // Backwards, to reach the users whom the warm-up asked about last of all.
    let turn = subject.input.cases.users.length * 1_000;
    const during = (event) =>
      p99During(
        url,
        () => subject.httpRequest("reasons", --turn),
        rate,
        () => Promise.all([event(), setTimeout(1500 * subject.seconds)]),
      );
    const peer = await during(() => undefined);
    const { ours, note } = await use(url, during);
    return { ours, peer, note: `${figure(rate)} requests a second; ${note}` };
  });
}

const DISTURBED = { against: "undisturbed", unit: "ms", most: 3 };

export async function swap(trial, report) {
  for (const subject of trial.subjects) {
    await report.target({ ...DISTURBED, work: "p99 during a generation swap", subject }, async () => {
      if (!subject.isEmbedded) trial.requireAffordable("swap");
      const next = await subject.job("copy");
      const { bytes, note, ...p99s } = await underLoad(subject, async (url, during) => {
        const ours = await during(async () => {
          await subject.cli(["rollback"]).ended;
          const signal = AbortSignal.timeout(SWAP_TIMEOUT_MS);
          const serving = async () => (await (await fetch(`${url}/v1/users?limit=1`, { signal })).json()).generation;
          while ((await serving()) !== next) await setTimeout(100);
          // The new generation starts with empty caches.
          await setTimeout(500);
        });
        return { ours, note: "`revector rollback` shares the cores" };
      });
      return { ...p99s, note: `${note}; server's peak ${figure(bytes / MIB, "MiB")}` };
    });
  }
}

function largestRequests(cases) {
  const items = (length) => Array.from({ length }, (_, place) => at(cases.items, place));
  const history = items(LIMITS.history);
  const hits = cases.items.slice(-LIMITS.hits).map((id) => ({ id }));
  const query = cases.queries.map(({ text }) => text).join(" ");
  const offset = Math.max(0, Math.min(LIMITS.offset, cases.items.length - LIMITS.limit));
  const review = (_, turn) => FEATURES.write.request(cases, cases.pairs.length - 1 - turn).reviews[0];
  return {
    predictions: post("/v1/predictions")({ pairs: pairsFrom(cases, 0, LIMITS.pairs) }),
    recommendations: post("/v1/recommendations")({ history, includeSeen: true, limit: LIMITS.limit, offset }),
    rerank: post("/v1/rerank")({ history, items: hits }),
    search: post("/v1/search")({ query: query.slice(0, LIMITS.queryLength), limit: LIMITS.limit }),
    reviews: post("/v1/reviews")({ reviews: Array.from({ length: LIMITS.reviewsPerBatch }, review) }),
  };
}

export async function largest(trial, report) {
  const requests = Object.entries(largestRequests(trial.input.cases));
  for (const subject of trial.subjects) {
    await report.target({ ...DISTURBED, work: "p99 beside the largest request", subject }, () =>
      underLoad(subject, async (url, during) => {
        const p99s = new Map();
        for (const [name, request] of requests) p99s.set(name, await during(() => sendOnce(url, request)));
        const each = [...p99s].map(([name, p99]) => `${name} ${figure(p99, "ms")}`);
        return { ours: Math.max(...p99s.values()), note: `the worst of ${each.join(", ")}` };
      }),
    );
  }
}

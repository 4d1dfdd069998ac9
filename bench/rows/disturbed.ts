// The p99 of a steady load of reads while something else happens, against the same load alone.

import { setTimeout } from "node:timers/promises";
import { LIMITS } from "#built/index.js";
import { anyItems, batchOf, changesAt, eventsAt, reviewsAt } from "../calls.js";
import { httpCall } from "../http-call.js";
import type { Cases } from "../inputs/cases.js";
import { job } from "../jobs/job.js";
import { ask, type HttpCall, p99During, saturate, sendOnce } from "../measure/load.js";
import { type Comparison, figure, joined, worstOf } from "../measure/report.js";
import { secondsOf } from "../measure/timing.js";
import type { Subject } from "../subject.js";
import type { Row } from "../trial.js";

/** The steady load, as a share of what the server can take, and at most in calls a second. */
const LOAD = { share: 0.25, most: 1_000 };
/** The shortest time that a p99 is taken over, in timings. */
const WINDOW = 2;
const SWAP_TIMEOUT_MS = 120_000;
/** Rows a second on the embedded store, and the calls a second that bring each kind. */
const WRITES = { items: 1_000, events: 5_000, calls: 10, elasticsearchShare: 0.2 };

interface Scene {
  url: string;
  subject: Subject;
  /** The seconds of a window. */
  seconds: number;
  /** Gives the p99 of the reads until the event is over, and for a window at least. */
  during(event: Promise<unknown>): Promise<number>;
  undisturbed(): Promise<number>;
}

function disturbed(work: string, play: (scene: Scene) => Promise<Comparison>): Row {
  return async (trial, report) => {
    const feature = (["reasons", "visit", "search"] as const).find((name) => trial.can(name));
    if (!feature) return;
    const seconds = WINDOW * trial.options.seconds;
    for (const subject of trial.subjects) {
      await report.target({ work: `p99 of reads ${work}`, subject, against: "undisturbed", unit: "ms", most: 3 }, () =>
        subject.serving(async (url) => {
          const callAt = subject.httpCalls(feature);
          let turn = 0;
          const nextCall = (): HttpCall => callAt(turn++);
          const rate = Math.min(LOAD.most, LOAD.share * (await saturate(url, nextCall, trial.options)).rate);
          const during: Scene["during"] = (event) =>
            p99During(url, nextCall, rate, Promise.all([event, setTimeout(1000 * seconds)]));
          const { note, ...result } = await play({
            url,
            subject,
            seconds,
            during,
            undisturbed: () => during(Promise.resolve()),
          });
          return { ...result, note: joined([figure(rate, "reads a second"), note]) };
        }),
      );
    }
  };
}

export const swap = disturbed("during a swap", async ({ url, subject, during, undisturbed }) => {
  const next = await job("copy", await subject.forJob());
  async function swapped(): Promise<void> {
    await subject.cli(["rollback"]).ended;
    const signal = AbortSignal.timeout(SWAP_TIMEOUT_MS);
    const probe = httpCall("attributes", {});
    while ((await ask<{ generation: string }>(url, probe)).generation !== next) await setTimeout(100, 0, { signal });
    // The new generation starts with empty caches.
    await setTimeout(500);
  }
  return { peer: await undisturbed(), ours: await during(swapped()), note: "`revector rollback` shares the cores" };
});

export const busy = disturbed(
  "during item changes and events",
  async ({ url, subject, seconds, during, undisturbed }) => {
    const { cases } = subject.input;
    const share = (subject.node ? WRITES.elasticsearchShare : 1) / WRITES.calls;
    const [items, events] = [Math.min(share * WRITES.items, cases.listed.length), share * WRITES.events];
    const calls = Math.ceil(2 * seconds * WRITES.calls);
    /** Each call waits for its time, and for the answer to the one before. */
    async function feed(callAt: (turn: number) => HttpCall): Promise<void> {
      const startedAt = performance.now();
      for (let turn = 0; turn < calls; turn++) {
        await sendOnce(url, callAt(turn));
        await setTimeout(Math.max(0, startedAt + (1000 * (turn + 1)) / WRITES.calls - performance.now()));
      }
    }
    const peer = await undisturbed();
    const writing = secondsOf(() =>
      Promise.all([
        items > 0 && feed((turn) => httpCall("putItems", changesAt(cases, turn, items))),
        feed((turn) => httpCall("addEvents", eventsAt(cases, turn, events))),
      ]),
    );
    const ours = await during(writing);
    const reached = calls / (await writing);
    const note = `${figure(items * reached)} item changes and ${figure(events * reached)} events a second`;
    return { ours, peer, note, holds: reached > 0.95 * WRITES.calls };
  },
);

/** The largest of each kind of call that the input can make. */
function largestCalls(cases: Cases): [string, HttpCall][] {
  const { pairs, listed, facets, queries, requests, ratings } = cases;
  const items = anyItems(cases);
  const history = batchOf(items, 0, LIMITS.history);
  const hits = items.slice(-LIMITS.hits).map((id) => ({ id }));
  const query = [...requests, ...queries]
    .map(({ text }) => text)
    .join(" ")
    .slice(0, LIMITS.queryLength);
  const { limit } = LIMITS;
  const offset = Math.max(0, Math.min(LIMITS.offset, items.length - limit));
  const calls = {
    predictions: pairs.length > 0 && httpCall("predict", { pairs: batchOf(pairs, 0, LIMITS.pairs) }),
    recommendations: httpCall("recommend", { history, includeSeen: true, limit, offset }),
    rerank: httpCall("rerank", { history, items: hits }),
    search: query !== "" && httpCall("search", { query, limit, facets }),
    reviews: ratings.length > 0 && httpCall("addReviews", reviewsAt(cases, 0, LIMITS.reviewsPerBatch)),
    events: httpCall("addEvents", eventsAt(cases, 0, LIMITS.eventsPerBatch)),
    items: listed.length > 0 && httpCall("putItems", changesAt(cases, 1, LIMITS.itemsPerBatch)),
  };
  return Object.entries(calls).flatMap(([name, call]) => (call ? [[name, call] as const] : []));
}

export const largest = disturbed("beside the largest call", async ({ url, subject, during, undisturbed }) => {
  const calls = largestCalls(subject.input.cases);
  const peer = await undisturbed();
  const p99s = new Map<string, number>();
  for (const [name, call] of calls) p99s.set(name, await during(sendOnce(url, call)));
  return { ...worstOf(p99s, "ms"), peer };
});

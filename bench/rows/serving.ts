// What a server costs: its start, its first second, and its memory.

import { eventsAt } from "../calls.js";
import { BATCH, type FeatureName, READS } from "../features.js";
import { httpCall } from "../http-call.js";
import { type Child, compiled, startNode, withServer } from "../measure/children.js";
import { saturate, sendOnce } from "../measure/load.js";
import { figure, listed } from "../measure/report.js";
import { at, medianOf, secondsOf } from "../measure/timing.js";
import type { Subject } from "../subject.js";
import type { Row } from "../trial.js";

const FIRST_SECOND = { seconds: 1, warmUp: 0 };
/** In timings. */
const MEMORY_LOAD = 5;
const SERVER_MIB = 1024;
const POSTED_EVENTS = 100_000;

export const ready: Row = async ({ subjects }, report) => {
  for (const subject of subjects) {
    await report.target({ work: "Ready to serve", subject, against: "node -e 0", unit: "s", most: 10 }, async () => {
      async function untilReady(url: string, server: Child): Promise<number> {
        await sendOnce(url, { method: "GET", path: "/readyz" });
        return server.seconds;
      }
      return {
        ours: await medianOf(3, () => subject.serving(untilReady)),
        peer: await medianOf(5, async () => (await startNode(["-e", "0"]).ended).seconds),
      };
    });
  }
};

/** The slower of a new server's first second and its later rate, against a bare route that has warmed up. */
export const express: Row = async (trial, report) => {
  if (!trial.can("reasons")) return;
  for (const subject of trial.subjects) {
    const work = "Top-10 with reasons over HTTP, from the first second";
    await report.target({ work, subject, against: "a bare Express route", unit: "/s", least: 0.25 }, async () => {
      const callAt = subject.httpCalls("reasons");
      async function rates(url: string): Promise<Record<string, number>> {
        let turn = 0;
        const first = await saturate(url, () => callAt(turn++), FIRST_SECOND);
        const later = await saturate(url, () => callAt(turn++), { seconds: 2 * trial.options.seconds });
        return { "first second": first.rate, later: later.rate };
      }
      // The bare route goes first, and warms up the load generator.
      const bare = await withServer(startNode([compiled("peers/express.js")]), rates);
      const ours = await subject.serving(rates);
      const note = `${listed(Object.entries(ours), "/s")}; the bare route's first second ${figure(bare["first second"], "/s")}`;
      return { ours: Math.min(...Object.values(ours)), peer: bare.later, note };
    });
  }
};

export const knn: Row = async (trial, report) => {
  for (const subject of trial.subjects) {
    const { node } = subject;
    if (!node || !trial.can("reasons") || !trial.can("vectors")) continue;
    const work = "p50 of a top-10 with reasons";
    await report.target({ work, subject, against: "one kNN query", unit: "ms", most: 4 }, async () => {
      const ours = await subject.library("reasons");
      const { p50, dims } = await node.knn(trial.options.seconds);
      return { ours: ours.p50, peer: p50, note: `kNN on ${dims} dimensions` };
    });
  }
};

/** The peak of a new server that answers these features in turn. */
function peakWith(subject: Subject, features: FeatureName[], seconds: number, start?: () => Child): Promise<number> {
  const calls = features.map((feature) => subject.httpCalls(feature));
  return subject.serving(async (url, server) => {
    await saturate(url, (turn) => at(calls, turn)(turn), { seconds, warmUp: 0 });
    return (await server.stop()).peakMiB;
  }, start);
}

export const memory: Row = async (trial, report) => {
  const reads = (Object.keys(READS) as FeatureName[]).filter((feature) => trial.can(feature));
  for (const subject of trial.subjects) {
    const mounted = (): Child => startNode([compiled("jobs/mounted.js"), JSON.stringify(subject.settings)]);
    for (const [what, start] of [["`revector serve`"], ["the router in a plain app", mounted]] as const) {
      await report.target(
        { work: `Peak memory of ${what}`, subject, against: "limit", unit: "MiB", most: 1 },
        async () => ({
          ours: await peakWith(subject, reads, MEMORY_LOAD * trial.options.seconds, start),
          peer: SERVER_MIB,
          note: `under ${reads.length} kinds of read`,
        }),
      );
    }
  }
};

/** Compares a server that starts after many live events with one that started before. */
export const eventMemory: Row = async (trial, report) => {
  if (!trial.can("top10")) return;
  for (const subject of trial.subjects) {
    const work = `Server memory with ${figure(POSTED_EVENTS, "live events")}`;
    await report.target({ work, subject, against: "before them", unit: "MiB", most: 1.2 }, async () => {
      const peak = (): Promise<number> => peakWith(subject, ["top10"], trial.options.seconds);
      async function post(url: string): Promise<void> {
        for (let turn = 0; turn < POSTED_EVENTS / BATCH; turn++) {
          await sendOnce(url, httpCall("addEvents", eventsAt(trial.input.cases, turn, BATCH)));
        }
      }
      const peer = await peak();
      const seconds = await subject.serving((url) => secondsOf(() => post(url)));
      return { ours: await peak(), peer, note: `posted at ${figure(POSTED_EVENTS / seconds, "a second")}` };
    });
  }
};

import { setTimeout } from "node:timers/promises";
import { Pool } from "undici";
import { interruption } from "./children.mjs";
import { quantile, timeCalls } from "./timing.mjs";

export const CONNECTIONS = 8;
const PACED_CONNECTIONS = 128;

/** Resolves at the end of a 2xx answer, whose body is dropped unread: the caller shares the server's cores. */
function send(pool, { path, body }) {
  const request = body ? { method: "POST", headers: ["content-type", "application/json"], body } : { method: "GET" };
  return new Promise((resolve, reject) => {
    pool.dispatch(
      { path, ...request },
      {
        onConnect() {},
        onHeaders(status) {
          if (status >= 300) reject(new Error(`${request.method} ${path.slice(0, 100)} answered ${status}`));
        },
        onData() {},
        onComplete: resolve,
        onError: reject,
      },
    );
  });
}

async function withPool(url, connections, use) {
  const pool = new Pool(url, { connections, headersTimeout: 60_000 });
  try {
    return await use((request) => send(pool, request));
  } finally {
    await pool.destroy();
  }
}

/** Sends one request, and gives its time in milliseconds. */
export async function sendOnce(url, request) {
  const sentAt = performance.now();
  await withPool(url, 1, (ask) => ask(request));
  return performance.now() - sentAt;
}

/** Throughput: each connection sends its next request as soon as it has an answer. */
export function saturate(url, requestAt, seconds) {
  return withPool(url, CONNECTIONS, (ask) => timeCalls((turn) => ask(requestAt(turn)), seconds, CONNECTIONS));
}

/**
 * The p99 of requests sent at a fixed rate while `event` runs. They do not wait for each other, so a stall delays
 * every request that falls into it, as it would a shop's customers.
 */
export function p99During(url, nextRequest, rate, event) {
  return withPool(url, PACED_CONNECTIONS, async (ask) => {
    const answers = [];
    let isOver = false;
    const over = event().finally(() => {
      isOver = true;
    });
    over.catch(() => undefined);
    for (const startedAt = performance.now(); !isOver; await setTimeout(1, undefined, interruption)) {
      const sentAt = performance.now();
      while (answers.length < ((sentAt - startedAt) / 1000) * rate) {
        const answer = ask(nextRequest()).then(() => performance.now() - sentAt);
        answer.catch(() => undefined);
        answers.push(answer);
      }
    }
    await over;
    return quantile(await Promise.all(answers), 0.99);
  });
}

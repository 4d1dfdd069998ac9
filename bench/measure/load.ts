import { setTimeout } from "node:timers/promises";
import { Pool } from "undici";
import { interruption } from "./children.js";
import { type Length, quantile, type Timing, timeCalls } from "./timing.js";

export const CONNECTIONS = 8;
const PACED_CONNECTIONS = 128;

export interface HttpCall {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  body?: string;
}

type Send = (call: HttpCall) => Promise<unknown>;

/** Resolves at the end of a 2xx answer, whose body is dropped unread: the caller shares the server's cores. */
function send(pool: Pool, { method, path, body }: HttpCall): Promise<unknown> {
  return new Promise((resolve, reject) => {
    pool.dispatch(
      { method, path, body, headers: body ? ["content-type", "application/json"] : undefined },
      {
        onConnect() {},
        onHeaders(status) {
          if (status >= 300) reject(new Error(`${method} ${path.slice(0, 100)} answered ${status}`));
          return true;
        },
        onData: () => true,
        onComplete: resolve,
        onError: reject,
      },
    );
  });
}

async function withPool<Result>(
  url: string,
  connections: number,
  use: (send: Send) => Promise<Result>,
): Promise<Result> {
  const pool = new Pool(url, { connections, headersTimeout: 60_000 });
  try {
    return await use((call) => send(pool, call));
  } finally {
    await pool.destroy();
  }
}

/** Makes one call, and gives its JSON. */
export async function ask<Answer>(url: string, { method, path, body }: HttpCall): Promise<Answer> {
  const response = await fetch(new URL(path, url), { method, body, headers: { "content-type": "application/json" } });
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** Makes one call, and drops its answer. */
export function sendOnce(url: string, call: HttpCall): Promise<unknown> {
  return withPool(url, 1, (send) => send(call));
}

/** Throughput: each connection sends its next call as soon as it has an answer. */
export function saturate(url: string, callAt: (turn: number) => HttpCall, length: Length): Promise<Timing> {
  return withPool(url, CONNECTIONS, (send) => timeCalls((turn) => send(callAt(turn)), length, CONNECTIONS));
}

/**
 * The p99 of calls sent at a fixed rate until `event` settles. They do not wait for each other, so a stall delays
 * every call that falls into it, as it would a shop's customers.
 */
export function p99During(
  url: string,
  nextCall: () => HttpCall,
  rate: number,
  event: Promise<unknown>,
): Promise<number> {
  return withPool(url, PACED_CONNECTIONS, async (send) => {
    const answers: Promise<number>[] = [];
    let isOver = false;
    const over = event.finally(() => {
      isOver = true;
    });
    over.catch(() => undefined);
    for (const startedAt = performance.now(); !isOver; await setTimeout(1, undefined, interruption)) {
      const sentAt = performance.now();
      while (answers.length < ((sentAt - startedAt) / 1000) * rate) {
        const answer = send(nextCall()).then(() => performance.now() - sentAt);
        answer.catch(() => undefined);
        answers.push(answer);
      }
    }
    await over;
    return quantile(await Promise.all(answers), 0.99);
  });
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
export const CLI = pathOf("../dist/cli/main.js");
export const CACHE = pathOf("../.cache/bench");

/** Aborted by Ctrl-C, which ends the children and leaves time to clean up. */
export const interruption = new AbortController();

// A REVECTOR_ variable could point a child at somebody's real store, and NODE_OPTIONS would change the defaults.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("REVECTOR_") && name !== "NODE_OPTIONS"),
);

/** Starts a process. `ended` gives its wall time, and its peak memory if it ran with the `peak` probe. */
export function start(command, args, { env, cwd, signal = interruption.signal } = {}) {
  const startedAt = performance.now();
  const seconds = () => (performance.now() - startedAt) / 1000;
  const child = spawn(command, args, {
    cwd,
    signal,
    env: { ...inherited, ...env },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const ended = Promise.all([once(child, "close"), text(child.stdio[3])]).then(([[code, killer], peak]) => {
    if (code !== 0) throw new Error(`${errors.trim().split("\n").slice(-3).join(" ")} (exit ${code ?? killer})`);
    return { seconds: seconds(), bytes: Number(peak) };
  });
  ended.catch(() => undefined);
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors = (errors + chunk).slice(-4000);
  });

  /** Waits for a pattern in the output, and says how long after the start it came. */
  const printed = (stream, pattern) =>
    new Promise((resolve, reject) => {
      child[stream].on("data", (chunk) => {
        const match = pattern.exec(chunk);
        if (match) resolve({ match: match[0], seconds: seconds() });
      });
      ended.then(() => reject(new Error(`It ended without printing ${pattern}`)), reject);
    });
  return { child, ended, printed, seconds };
}

export function startNode(args, { probes = [], ...options } = {}) {
  const imports = probes.flatMap((name) => ["--import", new URL(`probes/${name}.mjs`, import.meta.url).href]);
  return start(process.execPath, [...imports, ...args], options);
}

/** The JSON that a process prints. */
export async function resultOf({ child, ended }) {
  const [output] = await Promise.all([text(child.stdout), ended]);
  return JSON.parse(output);
}

/** Runs a module of jobs/ in a process of its own, so that no timing inherits another's heap or caches. */
export function job(name, input, options) {
  return resultOf(startNode([pathOf("jobs/run.mjs"), name, JSON.stringify(input)], options));
}

/** Calls `use` with the address that a server prints, and then stops the server. Gives the result and peak memory. */
export async function withServer(server, use, stream = "stdout") {
  let result;
  try {
    result = await use((await server.printed(stream, /http:\/\/127\.0\.0\.1:\d+/)).match);
  } finally {
    server.child.kill();
  }
  return { ...result, bytes: (await server.ended).bytes };
}

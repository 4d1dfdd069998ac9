import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

/** The path of a compiled module of the benchmark, such as "jobs/run.js". */
export const compiled = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
export const inProject = (path: string): string =>
  fileURLToPath(new URL(path, import.meta.resolve("revector/package.json")));
export const CLI = inProject("dist/cli/main.js");
export const CACHE = inProject(".cache/bench");
export const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;

/** Aborted by Ctrl-C, which ends the children and leaves time to clean up. */
export const interruption = new AbortController();

// A REVECTOR_ or MEILI_ variable could point a child at somebody's real data, and NODE_OPTIONS would change the defaults.
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(REVECTOR_|MEILI_|NODE_OPTIONS$)/.test(name)),
);

export interface ChildOptions {
  env?: Record<string, string>;
  cwd?: string;
  signal?: AbortSignal;
}

/** What a process used. Only Node processes report more than their wall time. */
export interface Usage {
  seconds: number;
  cpuSeconds: number;
  peakMiB: number;
}

export class Child {
  readonly usage: Promise<Usage>;
  /** The same, but rejects with the end of the error output if the exit code is not 0. */
  readonly ended: Promise<Usage>;
  readonly stdout: Readable;
  readonly stderr: Readable;
  private readonly process: ChildProcess;
  private readonly startedAt = performance.now();

  constructor(command: string, args: string[], { env, cwd, signal = interruption.signal }: ChildOptions = {}) {
    const stdio = ["ignore", "pipe", "pipe", "pipe"] as const;
    this.process = spawn(command, args, { cwd, signal, env: { ...inherited, ...env }, stdio: [...stdio] });
    const [, stdout, stderr, probe] = this.process.stdio as Readable[];
    [this.stdout, this.stderr] = [stdout, stderr];
    let errors = "";
    stderr.on("data", (chunk: Buffer) => {
      errors = (errors + chunk).slice(-4000);
    });
    this.usage = Promise.all([text(probe), once(this.process, "close")]).then(([usage]) => ({
      seconds: this.seconds,
      ...JSON.parse(usage || "{}"),
    }));
    this.ended = this.usage.then((usage) => {
      const { exitCode, signalCode } = this.process;
      if (exitCode === 0) return usage;
      throw new Error(`${errors.trim().split("\n").slice(-3).join(" ")} (exit ${exitCode ?? signalCode})`);
    });
    this.ended.catch(() => undefined);
  }

  /** Since the start. */
  get seconds(): number {
    return (performance.now() - this.startedAt) / 1000;
  }

  /** Waits for a pattern in the output, and gives its match. */
  printed(stream: "stdout" | "stderr", pattern: RegExp): Promise<string> {
    return new Promise((resolve, reject) => {
      this[stream].on("data", (chunk: Buffer) => {
        const match = pattern.exec(String(chunk));
        if (match) resolve(match[0]);
      });
      this.ended.then(() => reject(new Error(`It ended without printing ${pattern}`)), reject);
    });
  }

  /** The JSON that it prints. */
  async result<Result>(): Promise<Result> {
    const [output] = await Promise.all([text(this.stdout), this.ended]);
    return JSON.parse(output);
  }

  stop(): Promise<Usage> {
    this.process.kill();
    return this.usage;
  }
}

/** `probes` names further modules of probes/ to load first. */
export function startNode(
  args: string[],
  { probes = [], ...options }: ChildOptions & { probes?: string[] } = {},
): Child {
  const imports = ["usage", ...probes].flatMap((name) => ["--import", compiled(`probes/${name}.js`)]);
  return new Child(process.execPath, [...imports, ...args], options);
}

/** Calls `use` with the address that a server prints, and then stops the server. */
export async function withServer<Result>(
  server: Child,
  use: (url: string) => Promise<Result>,
  stream: "stdout" | "stderr" = "stdout",
): Promise<Result> {
  try {
    return await use(await server.printed(stream, ADDRESS));
  } finally {
    await server.stop();
  }
}

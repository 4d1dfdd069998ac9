import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { builtFile } from "../../plugin/common/built.js";
import { atEnd, scratchDirectory } from "./stores.js";

export const BIN = builtFile("cli/main.js");

/** `{ dataDir: "x" }` as `["--data-dir", "x"]`. */
export function toFlags(settings) {
  return Object.entries(settings).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`,
    `${value}`,
  ]);
}

export function writeLines(rows) {
  const path = join(scratchDirectory(), "rows.jsonl");
  writeFileSync(path, Array.from(rows, (row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

export function revector(words, env = {}): Promise<{ code: number; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    execFile(process.execPath, [BIN, ...words], options, (error, stdout, stderr) =>
      resolve({ code: error ? Number(error.code) : 0, stdout, stderr }),
    );
  });
}

/** Starts `serve` or `demo` on a free port. */
export function startServer(words, env = {}) {
  return startProgram([BIN, ...words], { REVECTOR_PORT: "0", ...env });
}

/** Resolves once the program has printed its address. */
export async function startProgram(words, env) {
  const child = spawn(process.execPath, words, { env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  const stop = (signal = "SIGTERM") => child.kill(signal) && exited;
  atEnd(() => stop("SIGKILL"));
  let output = "";
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const [, address] = /(?: at|^Try) (http:\/\/127\.0\.0\.1:\d+)/m.exec(chunk) ?? [];
        if (address && stream === child.stdout) resolve(address);
      });
    }
    exited.then(() => reject(new Error(output)));
  });
  return { url, stop, output: () => output };
}

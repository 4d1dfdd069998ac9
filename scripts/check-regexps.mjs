// Fails if a regular expression of the built source can take more than linear time. Two checkers judge it, since
// each misses some: scslre finds slow runs of one character, and recheck runs of longer strings.
//
// Literals are found by parsing. Those made with `new RegExp` are seen by importing their module, so they must be made
// at its top level. An expression that only meets short or trusted text is excused by a comment on the line above it,
// which starts with "Short input:" or "Trusted input:" and says why.

import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseSync } from "@swc/core";
import { check } from "recheck";
import { analyse } from "scslre";

const EXCUSE = /(?:Short|Trusted) input:/;
const files = ["plugin", "indexer", "server", "cli"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((file) => /(?<!\.kernel|\.as|\.d)\.tsx?$/.test(file));

function* nodesOf(node) {
  if (node?.type) yield node;
  for (const child of Object.values(node ?? {})) if (typeof child === "object") yield* nodesOf(child);
}

async function slowInput(source, flags) {
  const [report] = analyse({ source, flags }, { maxReports: 1 }).reports;
  if (report) return `slow on a run of ${JSON.stringify(report.character.pick)}`;
  const { status, attack, error } = await check(source, flags, { randomSeed: 1, timeout: 120_000 });
  return status === "safe" ? undefined : attack ? `slow on ${attack.pattern}` : `no verdict: ${error.kind}`;
}

/** By built module's URL: what it passed to `new RegExp` while it loaded. */
const constructed = new Map();
globalThis.RegExp = new Proxy(RegExp, {
  construct(Native, parts) {
    const made = new Native(...parts);
    const url = /file:[^:]+/.exec(new Error().stack.split("\n")[2])?.[0];
    constructed.set(url, [...(constructed.get(url) ?? []), made]);
    return made;
  },
});

const expressions = [];
const faults = [];
for (const file of files) {
  const bytes = readFileSync(file);
  const lines = bytes.toString().split("\n");
  // The parser counts bytes on from the file before. A first statement at byte 0 gives this file's origin.
  const tree = parseSync(`;${bytes.toString().replace(/^#!/, "//")}`, {
    syntax: "typescript",
    tsx: file.endsWith("x"),
  });
  const constructors = [];
  for (const { type, span, callee, pattern, flags } of nodesOf(tree)) {
    if (type !== "RegExpLiteral" && callee?.value !== "RegExp") continue;
    const line = bytes.toString("utf8", 0, span.start - tree.span.start).split("\n").length;
    const isExcused = lines.slice(Math.max(0, line - 3), line).some((text) => EXCUSE.test(text));
    if (isExcused) continue;
    if (callee) constructors.push(line);
    else expressions.push({ place: `${file}:${line}`, source: pattern, flags });
  }
  if (constructors.length === 0) continue;
  const url = pathToFileURL(`dist/${file.replace(/ts$/, "js")}`).href;
  await import(url);
  const made = constructed.get(url) ?? [];
  if (made.length < constructors.length)
    faults.push(`${file}: make each RegExp at the top level, so that it is checked`);
  expressions.push(...made.map(({ source, flags }) => ({ place: file, source, flags })));
}

// Without an unbounded repetition, the work at each position is bounded.
const isUnbounded = ({ source }) => /[*+]|,\}/.test(source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, ""));
for (const { place, source, flags } of expressions.filter(isUnbounded)) {
  const why = await slowInput(source, flags);
  if (why) faults.push(`${place}: /${source.slice(0, 100)}/${flags}\n    ${why.slice(0, 200)}`);
}
for (const fault of faults) console.error(fault);
console.log(`${expressions.length} regular expressions, ${faults.length} not shown to take linear time`);
process.exit(faults.length > 0 ? 1 : 0);

import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { CLI, job, resultOf, startNode, withServer } from "./children.mjs";
import { FEATURES } from "./features.mjs";
import { saturate } from "./load.mjs";

/** Quality is asked one case at a time, which on Elasticsearch takes round trips. */
const ELASTICSEARCH_CASES = 300;
/** Far from the turns that the library takes, so that HTTP writes other reviews. */
const FIRST_HTTP_TURN = 25_000;

/** Makes a function run once for each argument, so that rows can share a measurement. */
export function shared(measure) {
  const results = new Map();
  return (key) => results.get(key) ?? results.set(key, measure(key)).get(key);
}

/** Revector on one input and one store. It is indexed when a measurement first needs that. */
export class Subject {
  constructor({ input, scratch, seconds, elasticsearch }) {
    Object.assign(this, { input, seconds, isEmbedded: !elasticsearch });
    const indexPrefix = `revector-bench-${randomBytes(4).toString("hex")}`;
    const dataDir = join(scratch, "store");
    this.store = elasticsearch ? "Elasticsearch" : "embedded";
    this.settings = elasticsearch ? { elasticsearch, indexPrefix } : { dataDir };
    this.flags = elasticsearch
      ? ["--elasticsearch", elasticsearch, "--index-prefix", indexPrefix]
      : ["--data-dir", dataDir];
    this.recording = join(scratch, "recording");
  }

  cli(args, options) {
    return startNode([CLI, ...args, ...this.flags], options);
  }

  /** One run gives both times: the command's, and that of the library call inside it. */
  reindex = shared(() => this.runReindex(this.isEmbedded ? ["peak"] : ["peak", "bulk"]));

  async runReindex(probes) {
    const files = ["reviews", "items", "documents"].flatMap((kind) => {
      const file = join(this.input.folder, `${kind}.jsonl`);
      return existsSync(file) ? [`--${kind}`, file] : [];
    });
    mkdirSync(this.recording, { recursive: true });
    const command = this.cli(["reindex", "--json", ...files], {
      probes,
      env: { BENCH_RECORDING: this.recording },
    });
    const [result, publishing, ended] = await Promise.all([
      resultOf(command),
      command.printed("stderr", /Publishing to/),
      command.ended,
    ]);
    return { ...ended, library: result.seconds, publishing: ended.seconds - publishing.seconds };
  }

  async job(name, input) {
    await this.reindex();
    return job(name, { settings: this.settings, folder: this.input.folder, seconds: this.seconds, ...input });
  }

  library = shared((feature) =>
    this.job("library", { feature, mostCases: this.isEmbedded ? undefined : ELASTICSEARCH_CASES }),
  );

  async serving(use, probes = ["peak"]) {
    await this.reindex();
    const server = this.cli(["serve", "--port", "0"], { probes });
    return withServer(server, (url) => use(url, server));
  }

  httpRequest(feature, turn) {
    const { http, request } = FEATURES[feature];
    return http(request(this.input.cases, FIRST_HTTP_TURN + turn));
  }

  saturate(url, feature) {
    return saturate(url, (turn) => this.httpRequest(feature, turn), this.seconds);
  }

  /** Times features one after another on one server. */
  http(features) {
    return this.serving(async (url) => {
      const timings = {};
      for (const feature of features) timings[feature] = await this.saturate(url, feature);
      return timings;
    });
  }

  /** Runs after an interruption too. */
  async remove() {
    if (this.isEmbedded) return;
    await job("elasticsearch", { settings: this.settings, task: "remove" }, { signal: new AbortController().signal });
  }
}

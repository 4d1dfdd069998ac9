import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { ReindexResult, StoreSettings } from "#built/index.js";
import { callsOf, FEATURES, type FeatureName, WRITES } from "./features.js";
import { httpCall } from "./http-call.js";
import type { Input } from "./inputs/input.js";
import { FILE_KINDS } from "./inputs/origin.js";
import type { StoreJob } from "./jobs/engine.js";
import { job } from "./jobs/job.js";
import { ADDRESS, type Child, CLI, startNode, type Usage, withServer } from "./measure/children.js";
import { type HttpCall, saturate } from "./measure/load.js";
import type { BareElasticsearch } from "./peers/elasticsearch.js";

/** Quality is asked one case at a time, which on Elasticsearch takes round trips. */
const MOST_JUDGED = { embedded: 5_000, Elasticsearch: 200 };
/** Far from the turns that the library takes, so that HTTP writes other rows. */
const FIRST_HTTP_TURN = 25_000;

/** Makes a function run once for each argument, so that rows can share a measurement. */
export function shared<Result, Key = void>(measure: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => results.get(key) ?? (results.set(key, measure(key)).get(key) as Result);
}

export interface Reindexed extends Usage {
  /** The seconds of the library call inside the command, and of publishing. */
  library: number;
  publishing: number;
}

/** Revector on one input and one store. It is indexed when a measurement first needs that. */
export class Subject {
  readonly store: keyof typeof MOST_JUDGED;
  readonly settings: StoreSettings;
  /** The folder of what a reindex sent to Elasticsearch. */
  readonly recording: string;
  private readonly flags: string[];
  private running?: { server: Child; url: Promise<string> };

  constructor(
    readonly input: Input,
    private readonly scratch: string,
    private readonly seconds: number,
    readonly node?: BareElasticsearch,
  ) {
    const dataDir = join(scratch, "store");
    this.store = node ? "Elasticsearch" : "embedded";
    this.settings = node ? { elasticsearch: node.url, indexPrefix: node.prefix } : { dataDir };
    this.flags = node ? ["--elasticsearch", node.url, "--index-prefix", node.prefix] : ["--data-dir", dataDir];
    this.recording = join(scratch, "recording");
  }

  cli(args: string[], options?: Parameters<typeof startNode>[1]): Child {
    return startNode([CLI, ...args, ...this.flags], options);
  }

  readonly reindexed = shared(() => this.reindex(this.node ? ["bulk"] : []));

  async reindex(probes: string[] = []): Promise<Reindexed> {
    const files = FILE_KINDS.flatMap((kind) => {
      const file = join(this.input.folder, `${kind}.jsonl`);
      return existsSync(file) ? [`--${kind}`, file] : [];
    });
    mkdirSync(this.recording, { recursive: true });
    const command = this.cli(["reindex", "--json", ...files], { probes, env: { BENCH_RECORDING: this.recording } });
    const [result, trained, usage] = await Promise.all([
      command.result<ReindexResult>(),
      command.printed("stderr", /Publishing to/).then(() => command.seconds),
      command.ended,
    ]);
    return { ...usage, library: result.seconds, publishing: usage.seconds - trained };
  }

  /** What a job needs to open the store, once that is indexed. */
  async forJob(): Promise<StoreJob> {
    await this.reindexed();
    return { settings: this.settings, folder: this.input.folder, scratch: this.scratch, seconds: this.seconds };
  }

  readonly library = shared(async (feature: FeatureName) => {
    // A running server would follow these writes, and take a core.
    if (feature in WRITES) await this.stopServer();
    return job("library", { ...(await this.forJob()), feature, mostJudged: MOST_JUDGED[this.store] });
  });

  httpCalls(feature: FeatureName): (turn: number) => HttpCall {
    const callAt = callsOf(feature, this.input.cases);
    return (turn) => httpCall(FEATURES[feature].operation, callAt(FIRST_HTTP_TURN + turn));
  }

  /** One server answers all features in turn. */
  readonly http = shared(async (feature: FeatureName) => {
    await this.reindexed();
    if (!this.running) {
      const server = this.startServer();
      this.running = { server, url: server.printed("stdout", ADDRESS) };
    }
    return saturate(await this.running.url, this.httpCalls(feature), { seconds: this.seconds });
  });

  /** Starts a server for this use alone. */
  async serving<Result>(
    use: (url: string, server: Child) => Promise<Result>,
    start = () => this.startServer(),
  ): Promise<Result> {
    await Promise.all([this.reindexed(), this.stopServer()]);
    const server = start();
    return withServer(server, (url) => use(url, server));
  }

  async stopServer(): Promise<void> {
    await this.running?.server.stop();
    this.running = undefined;
  }

  private startServer(): Child {
    return this.cli(["serve", "--port", "0"]);
  }
}

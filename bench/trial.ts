import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BATCH, FEATURES, type FeatureName } from "./features.js";
import type { Input } from "./inputs/input.js";
import { CACHE } from "./measure/children.js";
import { NotMeasured, type Report } from "./measure/report.js";
import { BareElasticsearch } from "./peers/elasticsearch.js";
import type { PeerInput } from "./peers/peer.js";
import { runScript, type Script, type ScriptResult } from "./peers/python.js";
import { Subject, shared } from "./subject.js";

export interface TrialOptions {
  seconds: number;
  elasticsearch?: string;
  stores: string[];
  wants(row: string): boolean;
}

/** Adds the lines of one piece of work to the report, or none if the input lacks what it needs. */
export type Row = (trial: Trial, report: Report) => Promise<void>;

/** A peer's failure is none of Revector's. */
export function ofPeer<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((cause: Error) => {
    throw cause instanceof NotMeasured ? cause : new NotMeasured(`the peer did not install or run: ${cause.message}`);
  });
}

/** Revector's stores and its peers on one input. */
export class Trial {
  readonly peerInput: PeerInput;
  readonly node?: BareElasticsearch;
  readonly subjects: Subject[];
  /** The one that peers are compared with. */
  readonly embedded?: Subject;

  constructor(
    readonly input: Input,
    readonly options: TrialOptions,
    /** The same kind of shop at a tenth of the size, if this run had one. */
    readonly tenth?: Trial,
  ) {
    const { seconds, elasticsearch, stores } = options;
    // Not the temporary folder, which may be held in memory: durable writes must reach a disk.
    const scratch = mkdtempSync(join(CACHE, "run-"));
    this.peerInput = { folder: input.folder, cases: input.cases, scratch, seconds };
    if (elasticsearch)
      this.node = new BareElasticsearch(elasticsearch, `revector-bench-${randomBytes(4).toString("hex")}`);
    if (stores.includes("embedded")) this.embedded = new Subject(input, scratch, seconds);
    const onNode = this.node && stores.includes("elasticsearch") && new Subject(input, scratch, seconds, this.node);
    this.subjects = [this.embedded, onNode].filter((subject) => !!subject);
  }

  can(feature: FeatureName): boolean {
    return FEATURES[feature].over(this.input.cases).length > 0;
  }

  /** Runs a Python peer, once for each set of parameters. */
  python<Name extends Script>(name: Name, parameters: object = {}): Promise<ScriptResult<Name>> {
    return this.script(JSON.stringify([name, parameters])) as Promise<ScriptResult<Name>>;
  }

  private readonly script = shared((key: string) => {
    const [name, parameters]: [Script, object] = JSON.parse(key);
    const { cases: _, ...input } = this.peerInput;
    return ofPeer(runScript(name, { ...input, batch: BATCH, tune: this.options.wants("stack"), ...parameters }));
  });

  async remove(): Promise<void> {
    for (const subject of this.subjects) await subject.stopServer();
    rmSync(this.peerInput.scratch, { recursive: true, force: true });
    await this.node?.remove();
  }
}

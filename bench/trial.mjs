import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "./children.mjs";
import { BATCH, FEATURES } from "./features.mjs";
import { NotMeasured, runPeer } from "./peers.mjs";
import { Subject, shared } from "./subject.mjs";

/** Past this many reviews, comparisons that take many minutes run only when --only names them. */
const LARGE = 200_000;

/** Revector's stores and its peers on one input. */
export class Trial {
  constructor(input, { only, seconds, elasticsearch, events: eventCount }) {
    // Not the temporary folder, which may be held in memory: durable writes must reach a disk.
    const scratch = mkdtempSync(join(CACHE, "run-"));
    Object.assign(this, { input, only, seconds, scratch, eventCount });
    this.embedded = new Subject({ input, scratch, seconds });
    this.elasticsearch = elasticsearch && new Subject({ input, scratch, seconds, elasticsearch });
    this.subjects = [this.embedded, this.elasticsearch].filter(Boolean);
    const isAsked = (name) => this.wants(name) || this.wants("memory");
    this.reads = Object.keys(FEATURES).filter((name) => name !== "write" && isAsked(name) && this.can(name));
  }

  wants(name) {
    return this.only?.includes(name) ?? true;
  }

  /** Whether the input has what a feature needs. */
  can(name) {
    return name !== "search" || this.input.cases.queries.length > 0;
  }

  affords(name) {
    return this.wants(name) && (this.only !== undefined || this.input.cases.reviews <= LARGE);
  }

  requireAffordable(name) {
    if (!this.affords(name)) throw new NotMeasured(`at this size it runs only with --only ${name}`);
  }

  peer = shared((name) => {
    const { input, seconds, scratch } = this;
    return runPeer(name, { folder: input.folder, seconds, scratch, batch: BATCH, tune: this.affords("stack") });
  });

  /** The timings of every read over HTTP, and the peak memory of the one server that answered them all. */
  http = shared((subject) => subject.http(this.reads));

  async remove() {
    rmSync(this.scratch, { recursive: true, force: true });
    for (const subject of this.subjects) await subject.remove();
  }
}

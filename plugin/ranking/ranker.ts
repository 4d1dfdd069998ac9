import { Candidates } from "./candidates.js";
import type { Evidence } from "./evidence.js";
import { PORTRAIT, type RankingModel, TRAIT } from "./model.js";
import { MOST_ROWS, Network } from "./network.js";
import { askerSignals, LINKED, SIGNALS, TRENDING } from "./signals.js";

const ONCE = [1];

/** Picks and scores candidates. Training and serving both go through it. It keeps nothing between calls. */
export class Ranker {
  readonly model: RankingModel;
  readonly itemCount: number;
  readonly candidates: Candidates;
  private readonly network: Network;

  constructor(model: RankingModel) {
    this.itemCount = model.bestsellers.length;
    this.candidates = new Candidates(model);
    this.network = new Network(model.portraits);
    this.network.weights.set(model.weights);
    // The kernel's copy of the portraits is the only one kept.
    this.model = { ...model, portraits: this.network.portraits };
  }

  /** A row of signals for each of up to `MOST_ROWS` distinct items. The next call overwrites them. */
  signals(evidence: Evidence, items: Int32Array): Float32Array {
    const { network } = this;
    const { anchors, links, trend } = evidence;
    network.open(items, evidence.day, askerSignals(this.model, evidence));
    for (let place = 0; place < anchors.length; place++) network.gather(links[place], LINKED, anchors[place].weights);
    network.gather(trend, TRENDING, ONCE);
    network.close(items);
    return network.rows.subarray(0, items.length * SIGNALS);
  }

  /** The logarithm, up to a constant, of the chance that each of these distinct items is the asker's next. */
  score(evidence: Evidence, items: Int32Array): Float32Array {
    // The network learned from askers with a history, and has nothing to say of others.
    if (evidence.anchors.length === 0) {
      return Float32Array.from(items, (item) => Math.log1p(this.model.portraits[item * PORTRAIT + TRAIT.demand]));
    }
    const scores = new Float32Array(items.length);
    for (let start = 0; start < items.length; start += MOST_ROWS) {
      const batch = items.length > MOST_ROWS ? items.subarray(start, start + MOST_ROWS) : items;
      this.signals(evidence, batch);
      scores.set(this.network.forward(batch.length), start);
    }
    return scores;
  }
}

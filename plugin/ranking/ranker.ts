import { Candidates } from "./candidates.js";
import type { Evidence } from "./evidence.js";
import { type RankingModel, TRAIT, TRAITS } from "./model.js";
import { MOST_ROWS, Network } from "./network.js";
import { describe, LINKED, SIGNALS, TRENDING } from "./signals.js";

const ONCE = [1];

/** Picks and scores candidates. Training and serving both go through it. It keeps nothing between calls. */
export class Ranker {
  readonly itemCount: number;
  readonly candidates: Candidates;
  private readonly network: Network;

  constructor(readonly model: RankingModel) {
    this.itemCount = model.bestsellers.length;
    this.candidates = new Candidates(model);
    this.network = new Network(this.itemCount);
    this.network.weights.set(model.weights);
  }

  /** A row of signals for each of up to `MOST_ROWS` distinct items. The next call overwrites them. */
  signals(evidence: Evidence, items: Int32Array): Float32Array {
    const { network } = this;
    const { anchors, links, trend } = evidence;
    network.open(items);
    for (let place = 0; place < anchors.length; place++) network.gather(links[place], LINKED, anchors[place].weights);
    network.gather(trend, TRENDING, ONCE);
    describe(this.model, evidence, items, network.rows);
    network.close(items);
    return network.rows.subarray(0, items.length * SIGNALS);
  }

  /** The logarithm, up to a constant, of the chance that each of these distinct items is the asker's next. */
  score(evidence: Evidence, items: Int32Array): Float32Array {
    // The network learned from askers with a history, and has nothing to say of others.
    if (evidence.anchors.length === 0) {
      return Float32Array.from(items, (item) => Math.log1p(this.model.traits[item * TRAITS + TRAIT.demand]));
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

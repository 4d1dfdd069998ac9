// The peers that each feature's rate is held against.

import { mean } from "#built/indexer/numeric/statistics.js";
import type { FeatureName } from "../features.js";
import { job } from "../jobs/job.js";
import { withServer } from "../measure/children.js";
import { saturate } from "../measure/load.js";
import { NotMeasured } from "../measure/report.js";
import { at } from "../measure/timing.js";
import { meilisearch } from "../peers/meilisearch.js";
import type { PeerResult } from "../peers/peer.js";
import { startCornac } from "../peers/python.js";
import type { Subject } from "../subject.js";
import { ofPeer, type Trial } from "../trial.js";

/** A score this far below the tenth-best cosine still counts as reaching it. */
const TIE = 1e-5;

interface Peer {
  /** For `--only` and `--skip`. */
  name: string;
  against: string;
  through: "library" | "http";
  /** Revector's rate over the peer's should be at least this. */
  least: number;
  mustBeBetter?: boolean;
  /** The feature whose cases the peer answers, if not the timed one. */
  scoredAs?: FeatureName;
  measure(trial: Trial, ours: Subject): Promise<PeerResult>;
}

function implicit(feature: FeatureName): Peer[] {
  return (["als", "knn"] as const).map((model) => ({
    name: "implicit",
    against: `implicit's ${model === "als" ? "ALS" : "item kNN"}`,
    through: "library",
    least: 2,
    mustBeBetter: true,
    measure: async (trial) => (await trial.python("lists", { feature }))[model],
  }));
}

function minisearch(feature: "facets" | "suggest"): Peer {
  const measure = ({ peerInput: { folder, seconds } }: Trial): Promise<PeerResult> =>
    ofPeer(job("minisearch", { folder, seconds, feature }));
  return { name: "minisearch", against: "MiniSearch", through: "library", least: 10, measure };
}

async function elasticsearch({ node, peerInput }: Trial): Promise<PeerResult> {
  if (!node) throw new NotMeasured("it needs --elasticsearch");
  return ofPeer(node.search(peerInput));
}

/** Behaviour only raises a score above its cosine, so an exact list has no score below the tenth-best cosine. */
async function hnswlib(trial: Trial, ours: Subject): Promise<PeerResult> {
  if (!trial.can("vectors")) throw new NotMeasured("it needs a catalogue");
  const { scores, ...saved } = await job("vectors", await ours.forJob());
  const { rate, recall, ef, tenth } = await trial.python("neighbours", { ...saved, queries: scores.length });
  const found = scores.map((list, query) => list.filter((score) => score >= tenth[query] - TIE).length / 10);
  return { rate, note: `recall ${mean(found).toFixed(3)} against ${recall.toFixed(3)}, at an ef of ${ef}` };
}

async function cornac(trial: Trial): Promise<PeerResult> {
  if (!trial.can("prediction") || trial.input.cases.counts.events > 0) throw new NotMeasured("it takes reviews alone");
  const { cases, scratch, seconds } = trial.peerInput;
  const { model, lists } = await trial.python("bpr");
  const pathAt = (turn: number): string =>
    `/recommend?k=10&remove_seen=true&uid=${encodeURIComponent(String(at(cases.top10, turn).call.user))}`;
  const load = (url: string): Promise<PeerResult> =>
    saturate(url, (turn) => ({ method: "GET", path: pathAt(turn) }), { seconds });
  return { ...(await ofPeer(withServer(startCornac(model, scratch), load, "stderr"))), lists };
}

export const PEERS: Partial<Record<FeatureName, Peer[]>> = {
  top10: implicit("top10"),
  visit: implicit("visit"),
  cart: implicit("cart"),
  customer: implicit("customer"),
  reasons: [{ name: "cornac", against: "Cornac's server", through: "http", least: 2, measure: cornac }],
  similar: [{ name: "hnswlib", against: "a bare hnswlib query", through: "library", least: 0.5, measure: hnswlib }],
  facets: [
    {
      name: "meilisearch",
      against: "Meilisearch",
      through: "http",
      least: 2,
      mustBeBetter: true,
      measure: ({ peerInput }) => ofPeer(meilisearch(peerInput)),
    },
    {
      name: "elasticsearch",
      against: "Elasticsearch",
      through: "http",
      least: 2,
      mustBeBetter: true,
      measure: elasticsearch,
    },
    minisearch("facets"),
  ],
  suggest: [minisearch("suggest")],
  requests: [
    { name: "bm25s", against: "bm25s", through: "library", least: 1, measure: (trial) => trial.python("bm25") },
  ],
  predictions: [
    {
      name: "surprise",
      against: "Surprise",
      through: "library",
      least: 5,
      scoredAs: "prediction",
      measure: (trial) => trial.python("svd"),
    },
  ],
};

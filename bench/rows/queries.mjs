import { pathOf, startNode, withServer } from "../children.mjs";
import { at, BATCH, FEATURES } from "../features.mjs";
import { CONNECTIONS, saturate } from "../load.mjs";
import { NotMeasured, startCornac } from "../peers.mjs";
import { mse, ndcg } from "../quality.mjs";
import { timeLines } from "../timing.mjs";

const QUALITY = {
  predictions: ({ hidden }, answers) => mse(hidden, ...answers.map(({ ratings }) => ratings)),
  top10: ({ hidden }, answers) => ndcg(hidden, ...answers.map(({ lists }) => lists)),
  search: ({ queries }, answers) => ndcg(queries, ...answers.map(({ lists }) => lists)),
};

const generatorLoad = ({ callerCores }) => `the load generator used ${callerCores.toFixed(2)} of a core`;

/** Elasticsearch answers fewer cases, so the embedded store's figure on the same ones stands beside it. */
async function qualityOf({ embedded, input }, subject, feature) {
  if (!QUALITY[feature]) return undefined;
  const answers = [await subject.library(feature), ...(subject.isEmbedded ? [] : [await embedded.library(feature)])];
  return QUALITY[feature](input.cases, answers).text + (subject.isEmbedded ? "" : ", the latter embedded");
}

/** Times a feature through the library and HTTP, on each store. */
export async function timeFeature(trial, report, feature) {
  for (const subject of trial.subjects) {
    const row = { work: FEATURES[feature].label, subject };
    await report.timing({ ...row, through: "library" }, async () => ({
      ...(await subject.library(feature)),
      note: await qualityOf(trial, subject, feature),
    }));
    await report.timing({ ...row, through: `HTTP, ${CONNECTIONS} at once` }, async () => {
      const timings = await (trial.reads.includes(feature) ? trial.http(subject) : subject.http([feature]));
      return { ...timings[feature], note: generatorLoad(timings[feature]) };
    });
  }
}

/** A feature's timings, and its rate in-process against a peer's. */
function against(peer, feature, row, { each = 1, needsQuality = false } = {}) {
  return async (trial, report) => {
    const { embedded: subject, input } = trial;
    await timeFeature(trial, report, feature);
    await report.target({ ...row, subject }, async () => {
      const [ours, theirs] = [await subject.library(feature), await trial.peer(peer)];
      const { values, text } = QUALITY[feature](input.cases, [ours, theirs]);
      const holds = !needsQuality || values[0] > values[1];
      return { ours: each * ours.rate, peer: each * theirs.rate, note: text, holds };
    });
  };
}

export const predictions = against(
  "svd",
  "predictions",
  { work: "Batch predictions, in-process", against: "Surprise", unit: "pairs/s", least: 5 },
  { each: BATCH },
);

export const top10 = against(
  "als",
  "top10",
  { work: "Top-10, in-process", against: "implicit", unit: "/s", least: 2, goal: "≥ 2x, at a higher NDCG" },
  { needsQuality: true },
);

export const search = against("bm25", "search", {
  work: "Fused search, in-process",
  against: "bm25s",
  unit: "/s",
  least: 1,
});

export async function reasons(trial, report) {
  const { embedded: subject, elasticsearch, input, seconds } = trial;
  await timeFeature(trial, report, "reasons");
  const row = { work: "Top-10 with reasons over HTTP", subject, unit: "/s" };
  const ours = async () => (await trial.http(subject)).reasons.rate;
  const load = (path) => (url) =>
    saturate(url, (turn) => ({ path: path + encodeURIComponent(at(input.cases.users, turn)) }), seconds);

  await report.target({ ...row, against: "bare Express", least: 0.25 }, async () => {
    const bare = await withServer(startNode([pathOf("peers/express.mjs")]), load("/users/"));
    return { ours: await ours(), peer: bare.rate, note: `on Express, ${generatorLoad(bare)}` };
  });
  await report.target({ ...row, against: "Cornac's server", least: 2 }, async () => {
    const { model, lists } = await trial.peer("bpr");
    const recommend = load("/recommend?k=10&remove_seen=true&uid=");
    const { rate } = await withServer(startCornac(model, trial.scratch), recommend, "stderr").catch((cause) => {
      throw new NotMeasured(`Cornac's server did not run: ${cause.message}`, { cause });
    });
    const quality = ndcg(input.cases.hidden, (await subject.library("top10")).lists, lists);
    return { ours: await ours(), peer: rate, note: quality.text };
  });
  if (!elasticsearch) return;
  const knn = { work: "p50 of a top-10 with reasons", subject: elasticsearch, against: "one kNN query", unit: "ms" };
  await report.target({ ...knn, most: 4 }, async () => {
    const { p50, dims } = await elasticsearch.job("elasticsearch", { task: "knn" });
    const note = `${await qualityOf(trial, elasticsearch, "top10")}; kNN on ${dims} dimensions`;
    return { ours: (await elasticsearch.library("reasons")).p50, peer: p50, note };
  });
}

export async function exportLists(trial, report) {
  for (const subject of trial.subjects) {
    const row = { work: "Export, users' top-10s", subject };
    await report.timing({ ...row, through: "library" }, () => subject.job("export"));
    await report.timing({ ...row, through: "CLI" }, async () => {
      await subject.reindex();
      const command = subject.cli(["export"]);
      const [timing] = await Promise.all([timeLines(command.child.stdout, trial.seconds), command.ended]);
      return timing;
    });
  }
}

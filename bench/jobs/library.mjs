import { Engine } from "../../dist/index.js";
import { at, BATCH, FEATURES } from "../features.mjs";
import { readCases } from "../inputs.mjs";
import { timeCalls } from "../timing.mjs";

async function listsFor(cases, ask) {
  const lists = [];
  for (const asked of cases) lists.push((await ask(asked)).items.map(({ id }) => id));
  return lists;
}

/** What the engine says on the hidden cases, for the features whose quality can be scored. */
const ANSWERS = {
  async predictions(engine, { hidden }) {
    const pairs = hidden.map(({ user, item }) => ({ user, item }));
    const ratings = async (model) => (await engine.predict({ pairs, model })).predictions.map(({ rating }) => rating);
    return { ratings: await ratings("blend"), transrev: await ratings("transrev") };
  },
  top10: async (engine, { hidden }, most) => ({
    lists: await listsFor(hidden.slice(0, most), ({ user }) => engine.recommend({ user, explain: false })),
  }),
  search: async (engine, { queries }, most) => ({
    lists: await listsFor(queries.slice(0, most), ({ text }) => engine.search({ query: text, explain: false })),
  }),
};

/** Times one feature in-process, one call at a time. Quality comes after, so that it fills no cache for the timing. */
export default async function library({ settings, folder, feature, seconds, mostCases }) {
  const cases = readCases(folder);
  const { method, request } = FEATURES[feature];
  const engine = await Engine.open(settings);
  try {
    // A batch is made beforehand, as the peer's is.
    const batches =
      feature === "predictions" &&
      Array.from({ length: cases.pairs.length / BATCH }, (_, turn) => request(cases, turn));
    const timing = await timeCalls(
      (turn) => engine[method](batches ? at(batches, turn) : request(cases, turn)),
      seconds,
    );
    return { ...timing, ...(await ANSWERS[feature]?.(engine, cases, mostCases)) };
  } finally {
    await engine.close();
  }
}

import type { Result } from "../../plugin/api/operations.js";
import { domains } from "../../plugin/domains/spaces.js";
import { withCurrentView } from "../../plugin/serving/current.js";
import type { StoreSettings } from "../../plugin/stores/contract/settings.js";
import type { Corpus } from "../corpus/corpus.js";
import { seededRandom } from "../numeric/random.js";
import { type Inputs, type ReadReport, readCorpus } from "../sources/read.js";
import { BASELINE } from "../train/ratings/baseline/biases.js";
import { paperProtocol } from "../train/ratings/transrev/protocol.js";
import { DEFAULT_SEED, type TrainingOptions, withTraining } from "../train/train.js";
import { hideLatestEvents } from "./events.js";
import { compareLists } from "./lists.js";
import { type Comparison, estimate, interval } from "./measures.js";
import { compareQuotes } from "./quotes.js";
import { compareRankings, hideFuture, hideLastReviews } from "./ranking.js";
import { compareNearestReviews, compareRatings, hideTenth } from "./ratings.js";
import { storedInputs } from "./stored.js";
import { storedEvents } from "./stored-events.js";
import { trial } from "./trial.js";

/** Without inputs, the store's current generation is evaluated. No store is ever changed. */
export interface EvaluateOptions extends StoreSettings, Inputs, TrainingOptions {
  /** Also run the TransRev paper's own experiment. */
  paper?: boolean;
}

export interface Evaluation {
  input: ReadReport;
  comparisons: Comparison[];
  /** How far the text domains agree. */
  agreement: Result<"domains">["agreement"];
  /** The tests that this data allows no cases for. */
  notes: string[];
}

const NEEDS = {
  reviews: {
    ratings: "users and items with several reviews each",
    "nearest review": "reviews with text, by users with several",
    quotes: "reviews with text, by users with several, of items with three or more",
    "last review": "users with several reviews",
    "date cut-off": "dated reviews, and users who came back in the last tenth of them",
  },
  events: {
    "next in a visit": "events with a session, several to a visit",
    cart: "orders of several items",
    "next order": "customers who order more than once",
    "new items": "customers who come back and buy something new to them",
  },
  search: { search: "more documents in the domain request" },
  paper: { "paper's protocol": "more reviews" },
} satisfies Record<string, Partial<Record<Comparison["test"], string>>>;

/** `text` is present where the input comes from a store. */
type Dataset = { corpus: Corpus; report: ReadReport; text?: Result<"domains"> };

function readDataset(options: EvaluateOptions): Promise<Dataset> {
  const reading = { signal: options.signal, progress: options.onProgress };
  if (options.reviews || options.items || options.documents || options.events) return readCorpus(options, reading);
  // Requests are never stored, so the search figures are those that the reindex measured.
  return withCurrentView(options, async (view) => {
    const events = await storedEvents(view);
    return { ...(await readCorpus({ ...storedInputs(view), events }, reading)), text: await domains(view) };
  });
}

function searchComparison({ retrieval }: Result<"domains">): Comparison {
  return {
    test: "search",
    cases: retrieval[0]?.cases ?? 0,
    methods: retrieval.map(({ method, ndcg, standardError }) => ({
      method,
      metrics: { "NDCG@10": interval(ndcg, standardError, 1) },
    })),
  };
}

async function paperComparison(corpus: Corpus, options: TrainingOptions): Promise<Comparison> {
  const { baseline = [], models = [] } =
    (await withTraining(options, (training) => paperProtocol(corpus, training))) ?? {};
  const methods = [
    ...models.map(({ dimensions, errors }) => ({ method: `k = ${dimensions}`, errors })),
    { method: BASELINE, errors: baseline },
  ];
  return {
    test: "paper's protocol",
    cases: baseline.length,
    methods: methods.map(({ method, errors }) => ({ method, metrics: { MSE: estimate(errors) } })),
  };
}

/** Hides part of the data, trains on the rest, and measures the answers beside simple baselines. */
export async function evaluate(options: EvaluateOptions): Promise<Evaluation> {
  const { seed = DEFAULT_SEED, onProgress } = options;
  const random = seededRandom(seed);
  const { corpus, report, text: storedText } = await readDataset(options);
  const comparisons: Comparison[] = [];
  let text = storedText;

  const tenth = hideTenth(corpus, random);
  if (tenth.cases.length > 0) {
    onProgress?.("Training without a random tenth of the reviews");
    await trial(tenth.training, options, async (engine) => {
      comparisons.push(await compareRatings(engine, tenth, seed), await compareNearestReviews(engine, tenth, random));
      comparisons.push({ test: "quotes", ...(await compareQuotes(engine, tenth, random)) });
      text ??= await engine.domains();
    });
  }

  for (const hide of corpus.reviews.count > 0 ? [hideLastReviews, hideFuture] : []) {
    const split = hide(corpus, random);
    if (split.cases.length === 0) continue;
    onProgress?.(`Training for the test by ${split.test}`);
    comparisons.push(await trial(split.training, options, (engine) => compareRankings(engine, split)));
  }

  const latest = corpus.events.count > 0 ? hideLatestEvents(corpus, random) : undefined;
  if (latest?.tests.length) {
    onProgress?.("Training without the latest events");
    await trial(latest.training, options, async (engine) => {
      for (const test of latest.tests) comparisons.push(await compareLists(engine, latest.training, test));
      text ??= await engine.domains();
    });
  }

  text ??= await trial(corpus, options, (engine) => engine.domains());
  if (options.paper) comparisons.push(await paperComparison(corpus, options));

  const measured = [...comparisons, searchComparison(text)].filter(({ cases }) => cases > 0);
  // A shop without events, or with nothing else, is not told of each test that it could not have.
  const { reviews, events } = corpus;
  const expected = {
    ...((reviews.count > 0 || events.count === 0) && NEEDS.reviews),
    ...(events.count > 0 && NEEDS.events),
    ...NEEDS.search,
    ...(options.paper && NEEDS.paper),
  };
  const missing = Object.entries(expected).filter(([test]) => !measured.some((done) => done.test === test));
  return {
    input: report,
    comparisons: measured,
    agreement: text.agreement,
    notes: missing.map(([test, need]) => `The test of ${test} was left out: it needs ${need}.`),
  };
}

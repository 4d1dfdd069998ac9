// Trains every model on a corpus. The models run side by side, and share one pool of worker threads.

import type { Snapshot } from "../../plugin/stores/contract/store.js";
import { parseLanguage } from "../../plugin/text/language.js";
import type { Corpus } from "../corpus/corpus.js";
import { corpusLanguage } from "../corpus/language.js";
import { Workers } from "../workers/pool.js";
import { collectGarbage } from "../workers/task.js";
import { type EncodedCorpus, encodeCorpus } from "./encoder/encode.js";
import { type TrainedExplanations, trainExplanations } from "./explain/train.js";
import { type TrainedRatings, trainRatings } from "./ratings/train.js";
import type { TransRevOptions } from "./ratings/transrev/options.js";
import { trainRanking } from "./recommend/train.js";
import { type TrainedSearch, trainSearch } from "./search/train.js";
import type { TextTraining, Trained, Training } from "./shared/training.js";
import { type Identities, identifyTask } from "./users/users.js";

export const DEFAULT_SEED = 1;

export interface TrainingOptions {
  /** The same input and seed give the same models. */
  seed?: number;
  /** TransRev settings to use as they are. Those left out are tuned. */
  transrev?: TransRevOptions;
  /** Of the shop's text, such as "de" or "German". The default is to detect it. */
  language?: string;
  /** A sentence encoder, by its name on a model hub or its folder. */
  encoder?: string;
  /** At most this many worker threads. The default is one a core, up to 8. */
  threads?: number;
  signal?: AbortSignal;
  onProgress?(message: string): void;
}

/** Runs a job with worker threads, which end with it. */
export async function withTraining<Value>(
  options: TrainingOptions,
  job: (training: Training) => Promise<Value>,
): Promise<Value> {
  const { seed = DEFAULT_SEED, signal, threads, onProgress = () => undefined } = options;
  collectGarbage();
  const workers = new Workers(signal, threads);
  try {
    return await job({ seed, workers, progress: onProgress });
  } finally {
    await workers.close();
    collectGarbage();
  }
}

/** All that is learned from a corpus. */
export interface Models {
  seed: number;
  language: string;
  encoded?: EncodedCorpus;
  /** Absent without reviews. */
  ratings?: TrainedRatings;
  ranking: Trained;
  search: TrainedSearch;
  explanations: TrainedExplanations;
  identities: Identities;
}

/** `secret` is the store's key for hashing user ids. The encoder reuses the vectors of a `previous` generation. */
export async function trainModels(
  corpus: Corpus,
  secret: string,
  options: TrainingOptions,
  previous?: Snapshot,
): Promise<Models> {
  const { encoder: name, threads, signal, onProgress: progress } = options;
  const named = options.language ? parseLanguage(options.language) : undefined;
  const encoded = name ? await encodeCorpus(corpus, { name, previous, threads, signal, progress }) : undefined;
  return withTraining(options, async (training) => {
    const { workers, seed } = training;
    const reviews = { users: corpus.users, reviews: corpus.reviews, items: corpus.items.map(({ id }) => ({ id })) };
    const rating = corpus.reviews.count > 0 ? trainRatings(corpus, training, options.transrev) : undefined;
    const others = Promise.all([rating, workers.run(identifyTask, { corpus: reviews, secret })]);
    // What needs no language starts while that is detected.
    const withText = Promise.resolve(named ?? corpusLanguage(corpus)).then(
      (language): TextTraining => ({ ...training, language, encoded }),
    );
    const searching = withText.then((text) => trainSearch(corpus, text));
    const textNeighbours = searching.then((search) => search.textNeighbours);
    const [{ language }, search, [ratings, identities], ranking, explanations] = await Promise.all([
      withText,
      searching.then(({ trained }) => trained),
      others,
      trainRanking(corpus, training, textNeighbours),
      withText.then((text) => trainExplanations(corpus, text, others)),
    ]);
    return {
      seed,
      language,
      encoded,
      search,
      ratings,
      ranking,
      identities,
      explanations,
    };
  });
}

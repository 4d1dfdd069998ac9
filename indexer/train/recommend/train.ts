import { SINGLE_ROW } from "../../../plugin/generation/table.js";
import { type ItemLinks, LINKS, RANKING, TRENDS } from "../../../plugin/recommend/model.js";
import { midScale } from "../../../plugin/recommend/seeds.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import type { Trained, Training } from "../shared/training.js";
import { fitFeaturesTask, fitWeightsTask } from "./fit.js";
import type { InteractionLog } from "./interactions.js";
import { type LinkRows, rowAt } from "./link-rows.js";

/** Below this many examples, the weights hardly leave their prior. */
const FEW_EXAMPLES = 100;

function logOf({ users, items, reviews, documents, scale }: Corpus): InteractionLog {
  const { user, item, rating, time } = reviews;
  const mentions = new Int32Array(items.length);
  for (const named of documents.items) for (const mentioned of named) mentions[mentioned]++;
  const reach = scale && scale.max > scale.min ? (scale.max - scale.min) / 2 : 1;
  const shop = { userCount: users.length, itemCount: items.length, middle: midScale(scale), reach, mentions };
  return { ...shop, user, item, rating, time };
}

function* filled(rows: LinkRows, keys: Iterable<[key: number, row: number]>): Generator<[number, ItemLinks]> {
  for (const [key, row] of keys) if (rows.sizes[row] > 0) yield [key, rowAt(rows, row)];
}

export async function trainRanking(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  text: TextNeighbours,
): Promise<Trained> {
  const listed = Uint8Array.from(corpus.items, ({ inCatalogue, deleted }) => Number(inCatalogue && !deleted));
  const input = { log: logOf(corpus), listed, text, seed };
  progress("Learning what to recommend");
  const [{ network, quality, examples }, { items, links, trends }] = await Promise.all([
    workers.run(fitWeightsTask, input),
    workers.run(fitFeaturesTask, input),
  ]);
  const notes: string[] = [];
  if (examples < FEW_EXAMPLES)
    notes.push("Few users have several reviews, so recommendations mix their features by default weights.");
  if (corpus.reviews.count > 0 && trends.rowOfDay.size === 0)
    notes.push("No review has a time, so recommendations take each user's later rows as the more recent.");
  return {
    tables: {
      ...LINKS.fill(filled(links, links.sizes.map((_, item) => item).entries())),
      ...TRENDS.fill(filled(trends.rows, trends.rowOfDay)),
      ...RANKING.fill([[SINGLE_ROW, { ...items, network }]]),
    },
    spaces: [],
    quality,
    settings: { ranking: { examples } },
    notes,
  };
}

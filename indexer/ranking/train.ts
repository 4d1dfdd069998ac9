import { WHOLE } from "../../plugin/generation/tables.js";
import { midScale } from "../../plugin/ranking/evidence.js";
import { LINKS, RANKING, TRENDS } from "../../plugin/ranking/model.js";
import type { Corpus } from "../corpus.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import type { Trained, Training } from "../training.js";
import { fitLinks, fitWeights } from "./fit.js";

const TASKS = "indexer/ranking/fit.js";

export async function trainRanking(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  inputs: { textNeighbours: Promise<TextNeighbours> },
): Promise<Trained> {
  const { user, item, rating, time } = corpus.reviews;
  const { scale } = corpus;
  const reach = scale && scale.max > scale.min ? (scale.max - scale.min) / 2 : 1;
  const log = {
    userCount: corpus.users.length,
    itemCount: corpus.items.length,
    middle: midScale(scale),
    reach,
    user,
    item,
    rating,
    time,
  };
  const material = { log, text: await inputs.textNeighbours, seed };
  progress("Learning what to recommend");
  const [{ weights, quality, lessons }, { items, links, trends }] = await Promise.all([
    workers.run(TASKS, fitWeights, material),
    workers.run(TASKS, fitLinks, material),
  ]);
  return {
    tables: {
      ...RANKING.fill([[WHOLE, { ...items, weights }]]),
      ...LINKS.fill(links.entries()),
      ...TRENDS.fill(trends),
    },
    spaces: [],
    quality,
    settings: { ranking: { lessons } },
    notes: lessons
      ? []
      : ["Too few users have several reviews to learn how to mix recommendation signals, so a fixed mix is used."],
  };
}

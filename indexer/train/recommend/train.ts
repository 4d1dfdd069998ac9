import pMap from "p-map";
import { MOST_TRENDING_DAYS } from "../../../plugin/api/recommend.js";
import { type ItemLinks, LINKS, type ListName, RANKING, SALES, TRENDS } from "../../../plugin/recommend/model.js";
import { DESCRIPTION, OWN_FIELDS, ownTexts } from "../../../plugin/search/fields.js";
import type { Corpus } from "../../corpus/corpus.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import type { Trained, Training } from "../shared/training.js";
import { collectExamplesTask, joinDatasets, planDatasetTask } from "./dataset.js";
import { fitNetworkTask, fitTablesTask } from "./fit.js";
import { type LinkRows, rowAt } from "./link-rows.js";
import { logSourceOf, MOST_LOG_ROWS } from "./log.js";
import { titleNeighboursTask } from "./titles.js";

/** Below this many examples, the weights hardly leave their prior, and a cart is ranked as the end of a history. */
const FEW_EXAMPLES = 100;
/** Each holdout that is being built has a copy of the rows. No more are built at once than hold about this many. */
const ROWS_AT_ONCE = 8_000_000;

/** Each item's title, and the words of its searched attributes. */
function titlesOf({ items, publicAttributes }: Corpus): string[] {
  return items.map((item) =>
    ownTexts(item, publicAttributes)
      .filter((_, index) => OWN_FIELDS[index] !== DESCRIPTION)
      .join(" "),
  );
}

function* filled(rows: LinkRows, keys: Iterable<[key: number, row: number]>): Generator<[number, ItemLinks]> {
  for (const [key, row] of keys) if (rows.sizes[row] > 0) yield [key, rowAt(rows, row)];
}

/** `textNeighbours` come from the search's trainer, and are needed only once the rows are laid out. */
export async function trainRanking(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  textNeighbours: Promise<TextNeighbours>,
): Promise<Trained> {
  const [{ interactions, items, batches }, title, text] = await Promise.all([
    workers.run(planDatasetTask, { source: logSourceOf(corpus), seed }),
    workers.run(titleNeighboursTask, titlesOf(corpus)),
    textNeighbours,
  ]);
  progress("Learning what to recommend");
  const [alike, rows] = [{ text, title }, interactions.item.length];
  const { training, validation } = joinDatasets(
    await pMap(batches, (batch) => workers.run(collectExamplesTask, { ...batch, interactions, alike }), {
      concurrency: Math.max(1, Math.floor(ROWS_AT_ONCE / (rows + 1))),
    }),
  );
  const fit = (list: ListName) =>
    workers.run(fitNetworkTask, { list, items, training: training[list], validation, seed });
  const listed = Uint8Array.from(corpus.items, ({ inCatalogue, deleted }) => Number(inCatalogue && !deleted));
  const [next, cart, { links, trends, sales }] = await Promise.all([
    fit("next"),
    training.cart.length >= FEW_EXAMPLES ? fit("cart") : undefined,
    workers.run(fitTablesTask, { interactions, items, alike, listed, salesDays: MOST_TRENDING_DAYS }),
  ]);
  const networks = { next: next.weights, ...(cart && { cart: cart.weights }) };
  const examples = { next: training.next.length, cart: training.cart.length };
  const notes: string[] = [];
  if (examples.next < FEW_EXAMPLES)
    notes.push(
      "Few customers have several reviews or events, so recommendations mix their features by default weights.",
    );
  if (rows > 0 && items.now === 0)
    notes.push("No review or event has a time, so recommendations take later rows as the more recent.");
  if (corpus.events.count + corpus.reviews.count > MOST_LOG_ROWS)
    notes.push(`Recommendations were learned from the latest ${rows.toLocaleString("en")} reviews and events.`);
  return {
    tables: {
      ...LINKS.fill(filled(links, links.sizes.map((_, item) => item).entries())),
      ...TRENDS.fill(filled(trends.rows, trends.rowOfDay)),
      ...SALES.fill(sales),
      ...RANKING.single({ ...items, networks }),
    },
    spaces: [],
    quality: [...next.quality, ...(cart?.quality ?? [])],
    settings: { ranking: { examples } },
    notes,
  };
}

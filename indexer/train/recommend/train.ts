import { SINGLE_ROW } from "../../../plugin/generation/table.js";
import { type ItemLinks, LINKS, RANKING, SALES, TRENDS } from "../../../plugin/recommend/model.js";
import { DESCRIPTION, OWN_FIELDS, ownTexts } from "../../../plugin/search/fields.js";
import { INTERACTION } from "../../../plugin/users/history.js";
import type { Corpus } from "../../corpus/corpus.js";
import { sharedArray } from "../../numeric/shared-arrays.js";
import type { TextNeighbours } from "../domains/neighbours.js";
import type { Trained, Training } from "../shared/training.js";
import { fitNetworksTask, fitTablesTask } from "./fit.js";
import type { InteractionLog } from "./interactions.js";
import { type LinkRows, rowAt } from "./link-rows.js";
import { titleNeighboursTask } from "./titles.js";

/** Below this many examples, the weights hardly leave their prior. */
const FEW_EXAMPLES = 100;

function logOf({ users, items, reviews, events, documents, scale }: Corpus): InteractionLog {
  /** The events' values and then the reviews'. A number stands for all of its kind. */
  function join<Column extends Uint8Array | Int32Array | Float64Array>(
    kind: Parameters<typeof sharedArray<Column>>[0],
    ...parts: (Column | number)[]
  ): Column {
    const column = sharedArray(kind, events.count + reviews.count);
    for (const [index, part] of parts.entries()) {
      if (typeof part === "number") column.fill(part, index * events.count);
      else column.set(part, index * events.count);
    }
    return column;
  }
  const mentions = new Int32Array(items.length);
  for (const named of documents.items) for (const mentioned of named) mentions[mentioned]++;
  return {
    userCount: users.length,
    sessionCount: events.sessions,
    orderCount: events.orders,
    itemCount: items.length,
    middle: scale ? (scale.min + scale.max) / 2 : Number.NEGATIVE_INFINITY,
    reach: scale && scale.max > scale.min ? (scale.max - scale.min) / 2 : 1,
    mentions,
    user: join<Int32Array>(Int32Array, events.user, reviews.user),
    session: join<Int32Array>(Int32Array, events.session, -1),
    order: join<Int32Array>(Int32Array, events.order, -1),
    item: join<Int32Array>(Int32Array, events.item, reviews.item),
    type: join<Uint8Array>(Uint8Array, events.type, INTERACTION.review),
    rating: join<Float64Array>(Float64Array, Number.NaN, reviews.rating),
    time: join<Float64Array>(Float64Array, events.time, reviews.time),
  };
}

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

export async function trainRanking(
  corpus: Corpus,
  { workers, seed, progress }: Training,
  text: TextNeighbours,
): Promise<Trained> {
  progress("Learning what to recommend");
  const listed = Uint8Array.from(corpus.items, ({ inCatalogue, deleted }) => Number(inCatalogue && !deleted));
  const alike = { text, title: await workers.run(titleNeighboursTask, titlesOf(corpus)) };
  const input = { log: logOf(corpus), listed, alike, seed };
  const [{ networks, quality, examples }, { items, links, trends, sales }] = await Promise.all([
    workers.run(fitNetworksTask, input),
    workers.run(fitTablesTask, input),
  ]);
  const notes: string[] = [];
  if (examples.next < FEW_EXAMPLES)
    notes.push(
      "Few customers have several reviews or events, so recommendations mix their features by default weights.",
    );
  if (input.log.item.length > 0 && items.now === 0)
    notes.push("No review or event has a time, so recommendations take later rows as the more recent.");
  return {
    tables: {
      ...LINKS.fill(filled(links, links.sizes.map((_, item) => item).entries())),
      ...TRENDS.fill(filled(trends.rows, trends.rowOfDay)),
      ...SALES.fill(sales),
      ...RANKING.fill([[SINGLE_ROW, { ...items, networks }]]),
    },
    spaces: [],
    quality,
    settings: { ranking: { examples } },
    notes,
  };
}

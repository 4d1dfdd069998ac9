// An item's passages as they stand now: those that the reindex chose, and those of its live reviews.
import { mapYielding } from "../common/async.js";
import type { LiveReview } from "../journal/changes.js";
import type { View } from "../live/view.js";
import { type PassageList, packPassages, toListed, unpackPassages } from "./passage-list.js";
import type { Passage, PassageReader } from "./reader.js";
import { type ExplainModel, ITEM_PASSAGES, ITEM_TOPICS } from "./tables.js";
import type { SparseVector } from "./term-sum.js";
import { NO_TERMS } from "./term-vectors.js";

/** Of an item's live reviews, only so many of the latest are quoted before the next reindex. */
const LATEST_LIVE = 30;
/** What a passage that praises nothing loses, as a cosine. It is not quoted at all unless its score stays positive. */
const NEUTRAL_PENALTY = 0.02;

export interface ItemPassages {
  list: PassageList;
  /** The review with index i here has the number ~i in the list. */
  live: readonly LiveReview[];
}

const NO_PASSAGES = packPassages([]);
const NO_REVIEWS: readonly LiveReview[] = [];

/** A passage's score before the user is known. `centrality` is its dot product with the mean of the item's reviews. */
export function priorOf({ weights }: ExplainModel, centrality: number, { praises }: Passage): number {
  return weights.item * Math.max(0, centrality) - (praises ? 0 : NEUTRAL_PENALTY);
}

/** By an item's live reviews, whose array is replaced whenever they change. */
const withLive = new WeakMap<readonly LiveReview[], ItemPassages>();

function addLive(
  reader: PassageReader,
  stored: PassageList,
  written: readonly LiveReview[],
  topics: SparseVector,
): ItemPassages {
  const live = written.slice(-LATEST_LIVE);
  const mean = reader.space.sumOf([[topics, 1]]);
  const added = live.flatMap((review, index) =>
    reader
      .passagesOf(review)
      .map((passage) => toListed(passage, ~index, priorOf(reader.model, mean.dotText(passage), passage))),
  );
  return { list: packPassages([...unpackPassages(stored), ...added]), live };
}

export async function passagesOfItems(
  { generation, live, catalogue }: View,
  reader: PassageReader,
  items: readonly number[],
): Promise<ItemPassages[]> {
  const stored = (await generation.read(ITEM_PASSAGES, items)).map((list = NO_PASSAGES) => ({
    list,
    live: NO_REVIEWS,
  }));
  if (live.isEmpty) return stored;
  const written = items.map((item) => live.ofItem(catalogue.idOf(item)));
  const unread = [...items.keys()].filter((at) => written[at].length > 0 && !withLive.has(written[at]));
  if (unread.length > 0) {
    const topics = await generation.read(
      ITEM_TOPICS,
      unread.map((at) => items[at]),
    );
    await mapYielding(unread, (at, index) =>
      withLive.set(written[at], addLive(reader, stored[at].list, written[at], topics[index] ?? NO_TERMS)),
    );
  }
  return stored.map((own, at) => withLive.get(written[at]) ?? own);
}

import { RevectorError } from "../../plugin/common/errors.js";
import type { Corpus } from "../corpus/corpus.js";
import { readCatalogue } from "./catalogue/catalogue.js";
import { ITEMS } from "./catalogue/schema.js";
import { checkColumnKeys } from "./columns/fields.js";
import type { Inputs, ReadOptions } from "./columns/inputs.js";
import { type ReadReport, summarise } from "./columns/report.js";
import type { ReadContext } from "./columns/source-reader.js";
import { DOCUMENTS, readDocuments } from "./documents.js";
import { readEvents } from "./events/events.js";
import { EVENTS } from "./events/schema.js";
import { readReviews } from "./reviews/reviews.js";
import { REVIEWS } from "./reviews/schema.js";

export type { Inputs, ReadOptions, Source } from "./columns/inputs.js";
export type { BadRow, ReadReport, SourceReport } from "./columns/report.js";

function checkInputs({ columns = {}, scale, dateOrder }: Inputs): void {
  checkColumnKeys(columns, [REVIEWS, ITEMS, DOCUMENTS, EVENTS]);
  if (scale && !(scale.min < scale.max && Number.isFinite(scale.max - scale.min))) {
    throw new RevectorError(
      "invalid",
      `The scale ${scale.min}:${scale.max} must run from a lower number to a higher one`,
    );
  }
  if (dateOrder !== undefined && dateOrder !== "day-first" && dateOrder !== "month-first") {
    throw new RevectorError("invalid", "The date order must be day-first or month-first");
  }
}

/** Turns a shop's exports into a corpus, and accounts for every row. */
export async function readCorpus(
  inputs: Inputs,
  options: ReadOptions = {},
): Promise<{ corpus: Corpus; report: ReadReport }> {
  checkInputs(inputs);
  const context: ReadContext = { inputs, options, counters: [] };
  const catalogue = await readCatalogue(context);
  const rated = await readReviews(context, catalogue);
  const { events, users, titles, requests } = await readEvents(context, catalogue, rated.users);
  const documents = await readDocuments(context, catalogue, requests);
  if (context.counters.every(({ read }) => read === 0)) {
    throw new RevectorError(
      "invalid",
      "There is nothing to learn from. Give rows with --reviews, --events or --documents",
    );
  }
  if (!inputs.force) for (const counter of context.counters) counter.checkRepeats();
  const countOutside = (items: ArrayLike<number>): number => {
    let count = 0;
    for (let row = 0; row < items.length; row++) if (catalogue.isOutside(items[row])) count++;
    return count;
  };
  return {
    corpus: {
      ...rated,
      users,
      events,
      items: catalogue.allItems(titles),
      documents,
      publicAttributes: catalogue.publicAttributes,
    },
    report: {
      ...summarise(context.counters),
      outsideCatalogue: {
        reviews: countOutside(rated.reviews.item),
        events: countOutside(events.item),
        documentReferences: countOutside(documents.items.flat()),
      },
      ...(rated.scale && { scale: { ...rated.scale, origin: inputs.scale ? "given" : "inferred" } }),
    },
  };
}

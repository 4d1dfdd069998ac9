import type { View } from "../../plugin/live/view.js";
import type { Inputs } from "../sources/read.js";

async function* reviewRows({ generation, live }: View): AsyncIterable<object> {
  for await (const [, review] of generation.snapshot.scanRecords("reviews")) {
    if (live.hides(review)) continue;
    const { author: user = "", item, rating, title, text, time } = review;
    yield { user, item, rating, title, text, time: time === undefined ? "" : new Date(time).toISOString() };
  }
}

async function* itemRows(view: View): AsyncIterable<object> {
  for await (const [item, { id, title = "", description = "" }] of view.generation.snapshot.scanRecords("items")) {
    if (view.catalogue.listed.has(item)) yield { id, title, description };
  }
}

/** The reviews and items that a generation holds, as inputs. Users stand under their keyed hashes. */
export function storedInputs(view: View): Inputs {
  const { scale } = view.generation.manifest;
  return {
    reviews: scale && [{ name: "stored reviews", rows: reviewRows(view) }],
    items: [{ name: "stored items", rows: itemRows(view) }],
    scale,
  };
}

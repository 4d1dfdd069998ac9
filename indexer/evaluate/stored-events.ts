import type { View } from "../../plugin/live/view.js";
import { INTERACTION, interactionsOf, USERS } from "../../plugin/users/history.js";
import type { Source } from "../sources/read.js";

/** The usual end of a visit in web analytics. */
const VISIT_GAP_MS = 30 * 60_000;
const TYPE_NAMES = new Map<number, string>(Object.entries(INTERACTION).map(([name, type]) => [type, name]));

/**
 * The events in a generation's stored histories, as input rows, with users under their keyed hashes. Histories hold no
 * orders or visits, so purchases at one time stand for an order, and events without a long pause for a visit.
 */
async function* eventRows({ generation, catalogue, live }: View): AsyncGenerator<object> {
  for await (const [, bytes] of generation.snapshot.scanRows(USERS.name)) {
    const stored = USERS.decode(bytes);
    if (live.isErased(stored.author)) continue;
    let [visit, latest] = [0, Number.NaN];
    for (const [index, { item, type, time }] of interactionsOf(stored).entries()) {
      if (type === INTERACTION.review || catalogue.isDeleted(item)) continue;
      if (time - latest > VISIT_GAP_MS) visit++;
      latest = time;
      const isDated = !Number.isNaN(time);
      yield {
        id: index + 1,
        user: stored.author,
        item: catalogue.idOf(item),
        type: TYPE_NAMES.get(type),
        session: isDated ? `${stored.author} ${visit}` : "",
        order: isDated ? `${stored.author} ${time}` : "",
        time: isDated ? new Date(time) : "",
      };
    }
  }
}

/** No source where the histories hold no event, as when every visitor was anonymous. */
export async function storedEvents(view: View): Promise<Source[]> {
  if (!view.generation.manifest.counts.events) return [];
  for await (const _ of eventRows(view)) return [{ name: "stored events", rows: eventRows(view), verbatim: true }];
  return [];
}

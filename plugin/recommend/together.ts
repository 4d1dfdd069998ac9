import type { Call, Result } from "../api/operations.js";
import type { View } from "../live/view.js";
import { pageOf } from "../merchandising/page.js";
import { EMPTY_PROFILE } from "../users/history.js";
import { knownItem, loadContext } from "./context.js";
import { strengthOf } from "./model.js";
import { softmax } from "./network.js";
import { type Entry, pinnedEntry, present } from "./present.js";

/**
 * The items that have shared an order with this one, ranked as for a cart that holds it alone. In a shop without
 * orders, a visit or else a history stands in for one. Nothing else fills the list.
 */
export async function together(view: View, call: Call<"together">): Promise<Result<"together">> {
  const { catalogue } = view;
  const item = knownItem(catalogue, call.item);
  const [allowed, context] = await Promise.all([catalogue.passing(call), loadContext(view, EMPTY_PROFILE, [item])]);
  const { ranker, user, rate } = context;
  const channel = ranker.model.togetherBy;
  const companions = user.links.flatMap((links) =>
    links ? [...links.items.filter((other, link) => allowed.has(other) && strengthOf(links, link, channel) > 0)] : [],
  );
  const items = [...new Set(companions)];
  const chances = softmax(Float32Array.from(ranker.score(user, items)));
  const entries = items.map((other, index) => ({ item: other, score: chances[index], rating: rate(other) }));
  entries.sort((a, b) => b.score - a.score);
  const page = await pageOf<Entry>(catalogue, entries, call, (other) =>
    other === item ? undefined : pinnedEntry(context, other),
  );
  return { items: await present(view, call, context, page) };
}

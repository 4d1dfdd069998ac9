import type { Call, Result } from "../api/operations.js";
import type { View } from "../live/view.js";
import { pageOf } from "../merchandising/page.js";
import { basisOf, cartOf, loadContext } from "./context.js";
import { fullOrder } from "./order.js";
import { pinnedEntry, present } from "./present.js";

/** For you, next in this visit, buy again and complete this cart: they differ only in what the call tells. */
export async function recommend(view: View, call: Call<"recommend">): Promise<Result<"recommend">> {
  const { catalogue } = view;
  const allowed = await catalogue.passing(call);
  const cart = cartOf(view, call);
  const context = await loadContext(view, await view.profileOf(call), cart);
  const rules = { allowed, excluded: call.includeSeen ? cart : context.profile.items };
  const pool = context.ranker.rank(context.user, rules);
  const page = await pageOf(catalogue, fullOrder(context, pool, rules), call, (item) =>
    Array.from(rules.excluded).includes(item) ? undefined : pinnedEntry(context, item),
  );
  return { basis: basisOf(view, call, context, pool.items), items: await present(view, call, context, page) };
}

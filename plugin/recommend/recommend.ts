import type { Call, Result } from "../api/operations.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { TimeSlice, yieldToEventLoop } from "../common/async.js";
import type { View } from "../live/view.js";
import type { AttributeValue } from "../rows/attributes.js";
import { basisOf, loadContext } from "./context.js";
import { type Entry, Order } from "./order.js";
import { present } from "./present.js";

/**
 * The `maxPer` rule, as a function that admits items one by one while each of their values has room. An item
 * without the attribute always has room.
 */
export async function quota(catalogue: Catalogue, maxPer: Record<string, number>): Promise<(item: number) => boolean> {
  const rules = await Promise.all(
    Object.entries(maxPer).map(async ([attribute, most]) => ({
      most,
      valuesOf: await catalogue.valuesOf(attribute),
      used: new Map<AttributeValue, number>(),
    })),
  );
  return (item) => {
    if (rules.some(({ most, valuesOf, used }) => valuesOf(item).some((value) => used.get(value) === most)))
      return false;
    for (const { valuesOf, used } of rules) {
      for (const value of new Set(valuesOf(item))) used.set(value, (used.get(value) ?? 0) + 1);
    }
    return true;
  };
}

export async function recommend(view: View, call: Call<"recommend">): Promise<Result<"recommend">> {
  const { catalogue } = view;
  const allowed = await catalogue.allowed(call);
  const admits = call.maxPer && (await quota(catalogue, call.maxPer));
  const context = await loadContext(view, await view.profileOf(call));
  const { user } = context;
  const order = new Order(context, { allowed, excluded: call.includeSeen ? [] : user.seen });

  const page: Entry[] = [];
  let skipped = 0;
  const pace = new TimeSlice();
  for (let entry = order.next(); entry; entry = order.next()) {
    if (pace.isDue()) await yieldToEventLoop();
    if ((admits && !admits(entry.item)) || skipped++ < call.offset) continue;
    if (page.push(entry) === call.limit) break;
  }
  const basis = basisOf(view, call, user, order.pool.items);
  return { basis, items: await present(view, context, page, call.explain) };
}

import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { giveWay, Pace } from "../slices.js";
import type { View } from "../view.js";
import { basisOf, consult } from "./consult.js";
import { type Entry, Order } from "./order.js";
import { present } from "./present.js";
import { quota } from "./quota.js";

export async function recommend(view: View, request: Request<"recommend">): Promise<Result<"recommend">> {
  const { catalogue } = view;
  const allowed = await catalogue.allowed(request);
  const admits = request.maxPer && (await quota(catalogue, request.maxPer));
  const consultation = await consult(view, await view.profileOf(request));
  const { evidence } = consultation;
  const order = new Order(consultation, { allowed, excluded: request.includeSeen ? [] : evidence.seen });

  const page: Entry[] = [];
  let skipped = 0;
  const pace = new Pace();
  for (let entry = order.next(); entry; entry = order.next()) {
    if (pace.isDue()) await giveWay();
    if ((admits && !admits(entry.item)) || skipped++ < request.offset) continue;
    if (page.push(entry) === request.limit) break;
  }
  const basis = basisOf(view, request, evidence, order.pool.items);
  return { basis, items: await present(view, consultation, page, request.explain) };
}

import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { giveWay, Pace } from "../slices.js";
import type { View } from "../view.js";
import { basisOf, consult } from "./consult.js";
import { inOrder } from "./order.js";
import { present, type Ranked } from "./present.js";
import { quota } from "./quota.js";

export async function recommend(view: View, request: Request<"recommend">): Promise<Result<"recommend">> {
  const { catalogue } = view;
  const [consultation, allowed, admits] = await Promise.all([
    view.profileOf(request).then(({ profile }) => consult(view, profile)),
    catalogue.allowed(request),
    request.maxPer && quota(catalogue, request.maxPer),
  ]);
  const { ranker, evidence } = consultation;
  const rules = { allowed, excluded: request.includeSeen ? [] : evidence.seen };
  const pool = ranker.candidates.pool(evidence, rules);

  const page: Ranked = { items: [], scores: [] };
  let skipped = 0;
  const pace = new Pace();
  for (const [item, score] of inOrder(consultation, pool, rules)) {
    if (pace.isDue()) await giveWay();
    if ((admits && !admits(item)) || skipped++ < request.offset) continue;
    page.scores.push(score);
    if (page.items.push(item) === request.limit) break;
  }
  const basis = basisOf(view, request, evidence, pool);
  return { basis, items: await present(view, consultation, page, request.explain) };
}

import type { Request } from "../../plugin/api/requests.js";
import type { LiveView } from "../../plugin/live/view.js";
import { recommend } from "../../plugin/ranking/recommend.js";
import { userIds } from "../../plugin/users/describe.js";
import { inBatches } from "../batches.js";
import type { ExportFormat } from "./write.js";

const USERS_AT_ONCE = 16;

/** Every user's list: a row for each user in JSON Lines, and for each listed item in CSV. */
export async function* recommendationRows(
  view: LiveView,
  request: Request<"recommend">,
  format: ExportFormat,
): AsyncIterable<object> {
  for await (const users of inBatches(userIds(view), USERS_AT_ONCE)) {
    const lists = await Promise.all(users.map((user) => recommend(view, { ...request, user })));
    for (const [place, { basis, items }] of lists.entries()) {
      const user = users[place];
      if (format === "jsonl") {
        yield { user, basis, items };
        continue;
      }
      yield* items.map(({ id, title, score, rating, reason }, rank) => ({
        user,
        rank: rank + 1,
        item: id,
        title,
        score,
        rating,
        basis,
        ...(request.explain && {
          because: reason?.items.map((item) => item.id).join("|"),
          review: reason?.review?.text || reason?.review?.title,
        }),
      }));
    }
  }
}

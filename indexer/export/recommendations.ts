import type { Call } from "../../plugin/api/operations.js";
import { inBatches } from "../../plugin/common/async.js";
import { userIds } from "../../plugin/live/profiles.js";
import type { View } from "../../plugin/live/view.js";
import { recommend } from "../../plugin/recommend/recommend.js";
import type { ExportFormat } from "./write.js";

const USERS_AT_ONCE = 16;

/** Every user's list: a row for each user in JSON Lines, and for each listed item in CSV. */
export async function* recommendationRows(
  view: View,
  call: Call<"recommend">,
  format: ExportFormat,
): AsyncIterable<object> {
  for await (const users of inBatches(userIds(view), USERS_AT_ONCE)) {
    const lists = await Promise.all(users.map((user) => recommend(view, { ...call, user })));
    for (const [index, { basis, items }] of lists.entries()) {
      const user = users[index];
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
        ...(call.explain && {
          because: reason?.items.map((item) => item.id).join("|"),
          review: reason?.review?.text || reason?.review?.title,
          quote: reason?.quote?.text,
        }),
      }));
    }
  }
}

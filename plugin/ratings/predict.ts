import type { Call, Result } from "../api/operations.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { inSlices } from "../common/async.js";
import type { Profile } from "../users/history.js";
import { BATCH } from "./predictor.js";
import { type Rater, raterOf } from "./rater.js";

/** The part of a `View` that ratings read. */
interface RatingView {
  catalogue: Catalogue;
  rater: Rater | undefined;
  profiles(users: readonly string[]): Promise<(Profile | undefined)[]>;
}

export async function predict(view: RatingView, call: Call<"predict">): Promise<Result<"predict">> {
  const predictions = await inSlices(call.pairs.length, BATCH, (start, end) => {
    const [rater, pairs] = [raterOf(view), call.pairs.slice(start, end)];
    const items = pairs.map(({ item }) => view.catalogue.numberOf(item));
    return rater.rateAll({ source: view, pairs }, items, call.model, (index, rating, isKnown) => ({
      user: pairs[index].user,
      item: pairs[index].item,
      rating,
      known: { user: isKnown, item: rater.knowsItem(items[index]) },
    }));
  });
  return { predictions };
}

export async function sentiment(view: RatingView, { text }: Call<"sentiment">): Promise<Result<"sentiment">> {
  const [{ rating }] = await raterOf(view).read([{ title: "", text }]);
  return { rating };
}

import type { Call, Result } from "../api/operations.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { inSlices } from "../common/async.js";
import { EMPTY_PROFILE, type Profile } from "../users/history.js";
import { type Rater, raterOf } from "./rater.js";

/** How many pairs are rated before other calls get a turn. */
const PAIRS_AT_ONCE = 1_000;

/** The part of a `View` that ratings read. */
interface RatingView {
  catalogue: Catalogue;
  rater: Rater | undefined;
  profiles(users: readonly string[]): Promise<(Profile | undefined)[]>;
}

export async function predict(view: RatingView, call: Call<"predict">): Promise<Result<"predict">> {
  const predictions = await inSlices(call.pairs.length, PAIRS_AT_ONCE, async (start, end) => {
    const [rater, pairs] = [raterOf(view), call.pairs.slice(start, end)];
    const profiles = await view.profiles(pairs.map(({ user }) => user));
    return pairs.map(({ user, item }, index) => {
      const [profile, number] = [profiles[index], view.catalogue.numberOf(item)];
      const known = { user: profile !== undefined, item: rater.knowsItem(number) };
      return { user, item, rating: rater.rate(profile ?? EMPTY_PROFILE, number, call.model), known };
    });
  });
  return { predictions };
}

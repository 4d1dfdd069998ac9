import type { Call, Result } from "../api/operations.js";
import type { Catalogue } from "../catalogue/catalogue.js";
import { inSlices } from "../common/async.js";
import { EMPTY_PROFILE, type Profile } from "../users/history.js";
import { type Rater, raterOf } from "./rater.js";

/** How many pairs are rated before other calls get a turn. */
const PAIRS_AT_ONCE = 1_000;

const prefetched = new Float64Array(1);

type Prediction = Result<"predict">["predictions"][number];

/** The part of a `View` that ratings read. */
interface RatingView {
  catalogue: Catalogue;
  rater: Rater | undefined;
  profiles(users: readonly string[]): Promise<(Profile | undefined)[]>;
}

/**
 * Reads both ends of each profile's arrays, to bring them into the processor's cache. It fetches many at once in this
 * loop, and would wait for each in turn while predicting. The sum only keeps the reads from being optimised away.
 */
function prefetch(profiles: (Profile | undefined)[]): number {
  let sum = 0;
  for (const profile of profiles) {
    if (!profile?.taste) continue;
    const { items, ratings, taste } = profile;
    const last = items.length - 1;
    sum += items[0] + items[last] + ratings[0] + ratings[last] + taste[0] + taste[taste.length - 1];
  }
  return sum;
}

async function predictSlice(view: RatingView, { pairs, model }: Call<"predict">): Promise<Prediction[]> {
  const rater = raterOf(view);
  const profiles = await view.profiles(pairs.map(({ user }) => user));
  const numbers = pairs.map(({ item }) => view.catalogue.numberOf(item));
  prefetched[0] = prefetch(profiles);
  return pairs.map(({ user, item }, index) => {
    const known = { user: profiles[index] !== undefined, item: rater.knowsItem(numbers[index]) };
    return { user, item, rating: rater.rate(profiles[index] ?? EMPTY_PROFILE, numbers[index], model), known };
  });
}

export async function predict(view: RatingView, { pairs, model }: Call<"predict">): Promise<Result<"predict">> {
  const predictions = await inSlices(pairs.length, PAIRS_AT_ONCE, (start, end) =>
    predictSlice(view, { pairs: pairs.slice(start, end), model }),
  );
  return { predictions };
}

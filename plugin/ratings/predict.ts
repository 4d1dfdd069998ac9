import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { inSlices } from "../slices.js";
import { NOBODY, type Profile } from "../users/profile.js";
import type { View } from "../view.js";
import { raterOf } from "./checks.js";

const PAIRS_AT_ONCE = 1_000;
/** For a call with more pairs than that. Its users are still read in the larger slices, as each is a round trip. */
const RATED_AT_ONCE_IF_LARGE = 250;

async function predictAll(
  view: View,
  { pairs, model }: Request<"predict">,
  found: (Profile | undefined)[],
): Promise<Result<"predict">["predictions"]> {
  const rater = raterOf(view);
  const items = pairs.map(({ item }) => view.catalogue.numberOf(item));
  const profiles = found.map((profile) => profile ?? NOBODY);
  const ratings = await rater.ratePairs(profiles, items, model);
  return pairs.map(({ user, item }, place) => ({
    user,
    item,
    rating: ratings[place],
    known: { user: found[place] !== undefined, item: rater.knowsItem(items[place]) },
  }));
}

export async function predict(view: View, { pairs, model }: Request<"predict">): Promise<Result<"predict">> {
  const users = pairs.map(({ user }) => user);
  const found = await inSlices(users.length, PAIRS_AT_ONCE, (start, end) => view.profiles(users.slice(start, end)));
  const size = pairs.length > PAIRS_AT_ONCE ? RATED_AT_ONCE_IF_LARGE : PAIRS_AT_ONCE;
  const predictions = await inSlices(pairs.length, size, (start, end) =>
    predictAll(view, { pairs: pairs.slice(start, end), model }, found.slice(start, end)),
  );
  return { predictions };
}

export async function sentiment(view: View, { text }: Request<"sentiment">): Promise<Result<"sentiment">> {
  const [{ rating }] = await raterOf(view).read([{ title: "", text }]);
  return { rating };
}

import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { NOBODY } from "../users/profile.js";
import type { View } from "../view.js";
import { raterOf } from "./checks.js";

export async function predict(view: View, { pairs, model }: Request<"predict">): Promise<Result<"predict">> {
  const rater = raterOf(view);
  const profiles = await view.profiles(pairs.map(({ user }) => user));
  const items = pairs.map(({ item }) => view.catalogue.numberOf(item));
  const ratings = await rater.ratePairs(
    profiles.map((profile) => profile ?? NOBODY),
    items,
    model,
  );
  return {
    predictions: pairs.map(({ user, item }, place) => ({
      user,
      item,
      rating: ratings[place],
      known: { user: profiles[place] !== undefined, item: rater.knowsItem(items[place]) },
    })),
  };
}

export async function sentiment(view: View, { text }: Request<"sentiment">): Promise<Result<"sentiment">> {
  const [{ rating }] = await raterOf(view).read([{ title: "", text }]);
  return { rating };
}

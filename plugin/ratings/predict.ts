import type { Result } from "../api/answers.js";
import type { Request } from "../api/requests.js";
import { inSlices } from "../slices.js";
import type { View } from "../view.js";
import { raterOf } from "./checks.js";
import { BATCH } from "./predictor.js";

export async function predict(view: View, request: Request<"predict">): Promise<Result<"predict">> {
  const predictions = await inSlices(request.pairs.length, BATCH, (start, end) => {
    const [rater, pairs] = [raterOf(view), request.pairs.slice(start, end)];
    const items = pairs.map(({ item }) => view.catalogue.numberOf(item));
    return rater.rateAll({ source: view, pairs }, items, request.model, (place, rating, isKnown) => ({
      user: pairs[place].user,
      item: pairs[place].item,
      rating,
      known: { user: isKnown, item: rater.knowsItem(items[place]) },
    }));
  });
  return { predictions };
}

export async function sentiment(view: View, { text }: Request<"sentiment">): Promise<Result<"sentiment">> {
  const [{ rating }] = await raterOf(view).read([{ title: "", text }]);
  return { rating };
}

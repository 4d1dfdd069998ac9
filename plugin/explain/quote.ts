import type { QuotedReview } from "../api/explain.js";
import type { View } from "../live/view.js";
import type { Profile } from "../users/history.js";
import { quoteItems } from "./quotes.js";

export async function quote(
  view: View,
  profile: Profile,
  items: number[],
  _?: unknown,
): Promise<(QuotedReview | undefined)[]> {
  return (await quoteItems(view, { profile }, items)).map((quoted) => quoted?.review);
}

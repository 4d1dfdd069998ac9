import { z } from "zod";
import { id, known, limit, operation } from "./fields.js";

export const quotedReview = z.object({
  id: z.string(),
  item: z.string(),
  title: z.string(),
  text: z.string(),
  rating: z.number(),
  distance: z.number().describe("From the review that this user is expected to write"),
});
export type QuotedReview = z.infer<typeof quotedReview>;

export const explainOperations = {
  nearestReviews: operation(
    { user: id, item: id, scope: z.enum(["item", "all"]).default("item"), limit },
    { rating: z.number(), known, reviews: z.array(quotedReview) },
  ),
};

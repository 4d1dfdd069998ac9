import { z } from "zod";
import { parseLanguage } from "../text/language.js";
import { id, known, limit, operation, optionalId, text } from "./fields.js";

const rating = z.number().optional().describe("Absent for a review without one");

export const quotedReview = z.object({
  id: z.string(),
  item: z.string(),
  title: z.string(),
  text: z.string(),
  rating,
  distance: z.number().describe("From the review that this user is expected to write"),
});
export type QuotedReview = z.infer<typeof quotedReview>;

const quote = z.object({
  text: z.string().describe("Whole sentences of one review, in at most 280 characters"),
  rating,
});
export type Quote = z.infer<typeof quote>;

/** The part of a reason that comes from reviews. Both are absent where the item has no passage worth showing. */
export const quoteFields = { review: quotedReview.optional(), quote: quote.optional() };

export const language = z
  .string()
  .regex(/^[a-z]{2}(?:[-_]\w{1,8}){0,2}$/i, "must be a two-letter language code, such as de")
  .transform((code) => parseLanguage(code))
  .optional()
  .describe("Quote only reviews in this language, such as de");

const highlights = z.array(
  z.object({ phrase: z.string(), reviews: z.int().describe("How many reviews say so"), quote }),
);

export const explainOperations = {
  nearestReviews: operation(
    {
      user: id,
      item: id,
      scope: z.enum(["item", "all"]).default("item"),
      model: z.enum(["content", "transrev"]).default("content").describe("`transrev` is the paper's lookup"),
      limit,
    },
    { rating: z.number(), known, reviews: z.array(quotedReview) },
  ),
  highlights: operation({ item: id, user: optionalId, language }, { praised: highlights, criticised: highlights }),
  sentiment: operation(
    { text },
    {
      rating: z.number(),
      coverage: z.number().describe("The share of the text's words that the model knows, from 0 to 1"),
    },
  ),
};

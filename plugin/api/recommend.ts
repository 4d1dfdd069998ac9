import { z } from "zod";
import { quotedReview } from "./explain.js";
import { explain, id, limit, offset, operation, optionalId, scoredItem, shownItem, within } from "./fields.js";
import { rules } from "./filter.js";

const userParameters = {
  user: optionalId,
  history: z
    .array(
      z.union([
        id.transform((item) => ({ item, rating: undefined })),
        z.strictObject({ item: id, rating: z.number().optional() }),
      ]),
    )
    .max(...within("history"))
    .optional()
    .describe("A cart or viewed items, oldest first"),
};

const personalList = z.object({
  basis: z
    .enum(["user", "history", "popular"])
    .describe("What the list rests on: the user's reviews, the call's history, or nothing personal"),
  items: z.array(
    scoredItem.extend({
      rating: z.number().optional().describe("Absent when there is no rating model"),
      reason: z
        .object({
          items: z.array(shownItem.omit({ attributes: true })).describe("The history items that contributed most"),
          review: quotedReview.optional(),
        })
        .optional(),
    }),
  ),
});

export const recommendOperations = {
  recommend: operation(
    {
      ...userParameters,
      ...rules,
      maxPer: z
        .record(z.string(), z.int().min(1))
        .optional()
        .describe("At most this many items per value of an attribute"),
      includeSeen: z.boolean().default(false),
      limit,
      offset,
      explain,
    },
    personalList.shape,
  ),
  rerank: operation(
    {
      ...userParameters,
      items: z.array(z.strictObject({ id, score: z.number().nullish() })).max(...within("hits")),
      weight: z.number().min(0).max(1).default(0.5).describe("How much the caller's scores count: 1 keeps their order"),
      explain,
    },
    personalList.shape,
  ),
  similar: operation(
    { item: id, domain: z.string().optional(), ...rules, limit },
    { items: z.array(scoredItem), note: z.string().optional() },
  ),
};

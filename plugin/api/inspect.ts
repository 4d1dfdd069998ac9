import { z } from "zod";
import { manifestSchema } from "../stores/contract/manifest.js";
import { id, limit, offset, operation, optionalId, shownItem } from "./fields.js";

export const inspectOperations = {
  item: operation(
    { item: id },
    {
      ...shownItem.shape,
      description: z.string().optional(),
      listed: z.boolean(),
      rating: z.number().optional().describe("The mean of its ratings. Absent without any"),
      reviews: z.int(),
    },
  ),
  history: operation(
    { user: id, item: optionalId.describe("List only what the user did with this item"), limit, offset },
    {
      total: z.int(),
      items: z
        .array(
          shownItem.extend({
            type: z.enum(["review", "view", "cart", "purchase"]),
            rating: z.number().optional(),
            time: z.iso.datetime().optional(),
          }),
        )
        .describe("Newest first"),
    },
  ),
  users: operation(
    { limit, offset },
    { users: z.array(z.object({ id: z.string(), reviews: z.int(), events: z.int() })) },
  ),
  words: operation(
    { limit: z.int().min(1).max(2_000).default(500) },
    {
      words: z
        .array(z.object({ word: z.string(), reviews: z.int(), rating: z.number(), vector: z.array(z.number()) }))
        .describe(
          "TransRev's most frequent words, with the mean rating of the reviews that hold each in their title, or in their text if they have no title",
        ),
    },
  ),
  status: operation(
    {},
    {
      store: z.string(),
      current: manifestSchema,
      previous: z.string().optional().describe("The generation that a rollback returns to"),
      history: z.array(manifestSchema),
    },
  ),
};

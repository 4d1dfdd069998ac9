import { z } from "zod";
import { id, operation, optionalId, text, within } from "./fields.js";

const itemFields = { title: text.nullish(), description: text.nullish(), hidden: z.boolean().nullish() };
const FIELDS = "Fields left out stay as they are, and null removes one. Any other field is an attribute";

export const writeOperations = {
  addReviews: operation(
    {
      reviews: z
        .array(
          z.strictObject({
            id: optionalId,
            user: optionalId,
            item: id,
            rating: z.number(),
            title: text.nullish(),
            text: text.nullish(),
            time: z.union([z.number(), z.string().max(100)]).nullish(),
            status: z.union([z.string().max(100), z.boolean()]).nullish(),
          }),
        )
        .max(...within("reviewsPerBatch")),
    },
    {
      accepted: z.int(),
      dropped: z.int(),
      ids: z.array(z.string()).describe("The id of each row, by which it can be deleted"),
      reasons: z
        .array(z.object({ row: z.int().describe("From 0"), reason: z.string() }))
        .describe("Why each dropped row was: unpublished by its status, or older than the user's review of that item"),
    },
  ),
  putItem: operation(
    {
      item: id,
      fields: z.looseObject({ id: id.optional(), ...itemFields }).describe(FIELDS),
    },
    {},
  ),
  putItems: operation(
    { items: z.array(z.looseObject({ id, ...itemFields }).describe(FIELDS)).max(...within("itemsPerBatch")) },
    {},
  ),
  deleteUser: operation({ user: id }, {}),
  deleteItem: operation({ item: id }, {}),
  deleteReview: operation({ id }, {}),
};

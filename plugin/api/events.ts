import { z } from "zod";
import { id, operation, optionalId, within } from "./fields.js";

export const eventOperations = {
  addEvents: operation(
    {
      events: z
        .array(
          z.strictObject({
            item: id,
            type: z
              .string()
              .max(100)
              .nullish()
              .describe("`view`, `cart`, `purchase` (the default) or `return`, or a usual name for one"),
            user: optionalId,
            session: optionalId,
            order: optionalId,
            time: z
              .union([z.number(), z.string().max(100)])
              .nullish()
              .describe("The default is now"),
            id: optionalId,
            quantity: z.number().nullish(),
            query: z
              .string()
              .max(...within("queryLength"))
              .nullish()
              .describe("The search that led to the event"),
          }),
        )
        .max(...within("eventsPerBatch")),
    },
    {
      accepted: z.int(),
      ignored: z.int().describe("Rows of a type that says nothing about what sells, such as `scroll`"),
      ignoredTypes: z
        .array(z.string())
        .optional()
        .describe("The first 20 unknown types among them, so that a typo shows"),
    },
  ),
};

import { z } from "zod";
import { id, known, operation, within } from "./fields.js";

export const ratingsOperations = {
  predict: operation(
    {
      pairs: z.array(z.strictObject({ user: id, item: id })).max(...within("pairs")),
      model: z.enum(["blend", "transrev"]).default("blend").describe("`transrev` is the paper's model alone"),
    },
    {
      predictions: z.array(z.object({ user: z.string(), item: z.string(), rating: z.number(), known })),
    },
  ),
};

// The calls that serve a shop's own Elasticsearch queries.

import { z } from "zod";
import { id, limit, operation, queryText, within } from "./fields.js";
import { rules } from "./filter.js";
import { recommendOperations, userParameters } from "./recommend.js";

const { cart } = recommendOperations.recommend.input.shape;
const { basis } = recommendOperations.recommend.answer.shape;

export const vectorOperations = {
  vectors: operation(
    {
      query: queryText.optional(),
      item: id.optional().describe("With a user, session or history, asks for the review that they would write of it"),
      ...userParameters,
      cart,
      domain: z.string().optional().describe("Without it, the space of all text"),
    },
    {
      index: z.string().optional().describe("Of this answer's generation. Absent on the embedded store"),
      field: z.string().optional().describe("The index's `dense_vector` field. Absent on the embedded store"),
      vector: z.array(z.number()),
    },
  ),
  boosts: operation(
    {
      ...userParameters,
      cart,
      ...rules,
      field: z
        .string()
        .min(1)
        .max(...within("idLength"))
        .default("_id")
        .describe("Your index's field of item ids"),
      weight: z.number().positive().max(1e6).default(1).describe("What the best-suited items add to your score"),
      limit: limit.unwrap().default(200),
    },
    {
      basis,
      items: z.array(z.object({ id: z.string(), boost: z.number() })).describe("Empty when nothing is personal"),
      clause: z.record(z.string(), z.unknown()).describe("For the `should` of a `bool` query whose `must` is yours"),
    },
  ),
};

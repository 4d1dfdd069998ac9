import { z } from "zod";
import { manifestSchema } from "../stores/contract/manifest.js";
import { explain, limit, offset, operation, optionalId, scoredItem, within } from "./fields.js";
import { rules } from "./filter.js";

export const searchOperations = {
  search: operation(
    {
      query: z.string().max(...within("queryLength")),
      domain: z.string().optional().describe("Rank in this domain's space alone"),
      user: optionalId,
      ...rules,
      limit,
      offset,
      explain,
    },
    {
      items: z.array(
        scoredItem.extend({
          reason: z
            .object({
              domain: z.string(),
              words: z.array(z.string()).describe("The words of the query that matched"),
              quote: z.string().optional().describe("From a review or a description, never from a request"),
            })
            .optional(),
        }),
      ),
      note: z.string().optional().describe("Why the list is empty"),
    },
  ),
  domains: operation(
    {},
    {
      domains: manifestSchema.shape.domains,
      agreement: z
        .array(
          z.object({
            a: z.string(),
            b: z.string(),
            items: z.int().describe("How many items the two domains share"),
            same: z.number(),
            different: z.number(),
            differentWithinA: z.number(),
            differentWithinB: z.number(),
          }),
        )
        .describe("Mean overlap of the ten nearest items, for the same item and for different ones"),
      retrieval: z
        .array(z.object({ method: z.string(), ndcg: z.number(), standardError: z.number(), cases: z.int() }))
        .describe("NDCG@10 of held-out requests against each domain, the fusion and BM25"),
    },
  ),
};
